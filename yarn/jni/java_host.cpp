#include "yarn/jni/java_host.hpp"

#include <memory>

#include "os/error.hpp"
#include "os/memory_stream.hpp"

namespace faro::yarn {

JNIEnv* environment(JavaVM& machine) {
  struct Detach {
    void operator()(JavaVM* joined) const { joined->DetachCurrentThread(); }
  };
  thread_local std::unique_ptr<JavaVM, Detach> joined;

  void* java = nullptr;
  if (machine.GetEnv(&java, JNI_VERSION_1_8) == JNI_EDETACHED &&
      machine.AttachCurrentThreadAsDaemon(&java, nullptr) == JNI_OK) {
    joined.reset(&machine);
  }
  return static_cast<JNIEnv*>(java);
}

namespace {

/// Owns a JNI local reference. The JVM frees those only on return to Java, and faro's own threads never
/// return there.
class JavaBytes {
 public:
  JavaBytes(JNIEnv& java, jobject array) : java_(java), array_(static_cast<jbyteArray>(array)) {
    if (java.ExceptionCheck() == JNI_FALSE) return;
    // Host.call() turns its handlers' exceptions into answers, so a pending exception comes from the JVM
    // itself.
    java.ExceptionDescribe();
    throw os::Error("the JVM could not answer faro: see the container's stderr");
  }
  JavaBytes(const JavaBytes&) = delete;
  JavaBytes& operator=(const JavaBytes&) = delete;
  ~JavaBytes() { java_.DeleteLocalRef(array_); }

  [[nodiscard]] jbyteArray get() const { return array_; }

 private:
  JNIEnv& java_;
  jbyteArray array_;
};

}  // namespace

JavaHost::JavaHost(JNIEnv& java, jobject host)
    : host_(java.NewGlobalRef(host)), call_(java.GetMethodID(java.GetObjectClass(host), "call", "([B)[B")) {
  if (java.GetJavaVM(&machine_) != JNI_OK || host_ == nullptr || call_ == nullptr)
    throw os::Error("the JVM will not take calls from faro");
}

JavaHost::~JavaHost() {
  if (JNIEnv* java = environment(*machine_)) java->DeleteGlobalRef(host_);
}

Message JavaHost::exchange(const Message& request) {
  JNIEnv* const java = environment(*machine_);
  if (java == nullptr) throw os::Error("the JVM will not take another thread");
  std::string bytes = request.encode();
  const auto size = static_cast<jsize>(bytes.size());
  const JavaBytes asked(*java, java->NewByteArray(size));
  java->SetByteArrayRegion(asked.get(), 0, size, reinterpret_cast<const jbyte*>(bytes.data()));

  const JavaBytes answered(*java, java->CallObjectMethod(host_, call_, asked.get()));
  const jsize answer_size = java->GetArrayLength(answered.get());
  bytes.resize(static_cast<std::size_t>(answer_size));
  java->GetByteArrayRegion(answered.get(), 0, answer_size, reinterpret_cast<jbyte*>(bytes.data()));
  os::MemorySource source(bytes);
  return Message::decode(source);
}

}  // namespace faro::yarn
