#include "yarn/jni/java_comparator.hpp"

#include <limits>
#include <string>
#include <vector>

#include "faro/detail/fields.hpp"
#include "os/error.hpp"
#include "yarn/jni/java_host.hpp"

namespace faro::yarn {
namespace {

using task_runner::ExternalComparator;
using task_runner::Keys;

/// A Java object that any thread may use.
class GlobalObject {
 public:
  GlobalObject(JNIEnv& java, jobject object) : object_(java.NewGlobalRef(object)) {
    if (java.GetJavaVM(&machine_) != JNI_OK || object_ == nullptr)
      throw os::Error("the JVM will not take calls from faro");
  }
  GlobalObject(const GlobalObject&) = delete;
  GlobalObject& operator=(const GlobalObject&) = delete;
  ~GlobalObject() {
    if (JNIEnv* java = environment(*machine_)) java->DeleteGlobalRef(object_);
  }

  [[nodiscard]] jobject get() const { return object_; }
  [[nodiscard]] JavaVM& machine() const { return *machine_; }

 private:
  JavaVM* machine_ = nullptr;
  jobject object_;
};

/// One call on the JobComparator. It frees its local references, which the JVM would keep on faro's threads.
class Call {
 public:
  explicit Call(const GlobalObject& comparator)
      : java_(environment(comparator.machine())), comparator_(comparator.get()) {
    if (java_ == nullptr) throw os::Error("the JVM will not take another thread");
    java_->PushLocalFrame(8);
    throw_if_failed();
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() { java_->PopLocalFrame(nullptr); }

  [[nodiscard]] JNIEnv& java() const { return *java_; }

  jmethodID method(const char* name, const char* signature) {
    return checked(java_->GetMethodID(java_->GetObjectClass(comparator_), name, signature));
  }

  /// A ByteBuffer over the memory.
  template <class Item>
  jobject buffer(std::span<Item> memory) {
    return checked(java_->NewDirectByteBuffer(memory.data(), static_cast<jlong>(memory.size_bytes())));
  }

  bool boolean(jmethodID method, auto... arguments) {
    return checked(java_->CallBooleanMethod(comparator_, method, arguments...)) == JNI_TRUE;
  }
  jint integer(jmethodID method, auto... arguments) {
    return checked(java_->CallIntMethod(comparator_, method, arguments...));
  }
  jobject object(jmethodID method, auto... arguments) {
    return checked(java_->CallObjectMethod(comparator_, method, arguments...));
  }

 private:
  template <class Result>
  Result checked(Result result) {
    throw_if_failed();
    return result;
  }

  void throw_if_failed() {
    if (java_->ExceptionCheck() == JNI_FALSE) return;
    jthrowable failure = java_->ExceptionOccurred();
    java_->ExceptionClear();
    jmethodID describe = java_->GetMethodID(java_->GetObjectClass(comparator_), "stackTraceOf",
                                            "(Ljava/lang/Throwable;)Ljava/lang/String;");
    auto* const trace = describe == nullptr
                            ? nullptr
                            : static_cast<jstring>(java_->CallObjectMethod(comparator_, describe, failure));
    if (java_->ExceptionCheck() == JNI_TRUE) {
      java_->ExceptionDescribe();
      throw os::Error("the job's comparator failed: see the container's stderr");
    }
    std::string text(static_cast<std::size_t>(java_->GetStringUTFLength(trace)), '\0');
    java_->GetStringUTFRegion(trace, 0, java_->GetStringLength(trace), text.data());
    throw os::Error("the job's comparator failed: " + text);
  }

  JNIEnv* java_;
  jobject comparator_;
};

/// Keys as KeyBatch.java loads them: one after another, and an int for the end of each.
class PackedKeys {
 public:
  void pack(Keys keys) {
    size_ = 0;
    count_ = keys.size();
    for (const std::string_view key : keys) size_ += key.size();
    if (size_ > std::numeric_limits<std::int32_t>::max() / 2)
      throw os::Error("the keys to compare are larger than the 1 GiB that the job's comparator can be given");
    // Never empty, since a direct buffer needs an address.
    if (bytes_.size() <= size_) bytes_.resize(size_ + 1);
    if (ends_.size() <= count_) ends_.resize(count_ + 1);
    char* out = bytes_.data();
    std::int32_t* end = ends_.data();
    for (const std::string_view key : keys) {
      out = record::copy_bytes(out, key);
      *end++ = static_cast<std::int32_t>(out - bytes_.data());
    }
  }

  std::span<char> bytes() { return {bytes_.data(), size_}; }
  std::span<std::int32_t> ends() { return {ends_.data(), count_}; }

 private:
  std::string bytes_;
  std::vector<std::int32_t> ends_;
  std::size_t size_ = 0;
  std::size_t count_ = 0;
};

class JavaMerge final : public ExternalComparator::Merge {
 public:
  /// `comparator` and `packed` must outlive the merge.
  JavaMerge(const GlobalObject& comparator, jmethodID refill, PackedKeys& packed, JNIEnv& java, jobject merge)
      : comparator_(comparator), refill_(refill), packed_(packed), merge_(java, merge) {}

  std::span<const std::int32_t> refill(std::size_t input, Keys keys) override {
    packed_.pack(keys);
    waiting_keys_ += keys.size();
    if (picks_.size() <= waiting_keys_) picks_.resize(waiting_keys_ + 1);
    Call call(comparator_);
    const auto count = static_cast<std::size_t>(
        call.integer(refill_, merge_.get(), static_cast<jint>(input), call.buffer(packed_.bytes()),
                     call.buffer(packed_.ends()), call.buffer(std::span(picks_))));
    waiting_keys_ -= count;
    return {picks_.data(), count};
  }

 private:
  const GlobalObject& comparator_;
  jmethodID refill_;
  PackedKeys& packed_;
  GlobalObject merge_;
  /// The keys that Java holds and has not picked.
  std::size_t waiting_keys_ = 0;
  std::vector<std::int32_t> picks_;
};

class JavaComparator final : public ExternalComparator {
 public:
  JavaComparator(JNIEnv& java, jobject comparator) : object_(java, comparator) {
    Call call(object_);
    accepts_ = call.method("accepts", "(Ljava/nio/ByteBuffer;Ljava/nio/ByteBuffer;I)Z");
    sort_ = call.method("sort", "(Ljava/nio/ByteBuffer;Ljava/nio/ByteBuffer;)Z");
    start_merge_ = call.method("startMerge", "(I)Lfaro/yarn/KeyMerge;");
    refill_ = call.method(
        "refill", "(Lfaro/yarn/KeyMerge;ILjava/nio/ByteBuffer;Ljava/nio/ByteBuffer;Ljava/nio/ByteBuffer;)I");
  }

  bool accepts(Keys keys, std::size_t ordered) override {
    packed_.pack(keys);
    Call call(object_);
    return call.boolean(accepts_, call.buffer(packed_.bytes()), call.buffer(packed_.ends()),
                        static_cast<jint>(ordered));
  }

  std::span<const std::int32_t> sort(Keys keys) override {
    packed_.pack(keys);
    Call call(object_);
    if (!call.boolean(sort_, call.buffer(packed_.bytes()), call.buffer(packed_.ends()))) return {};
    return packed_.ends();
  }

  std::unique_ptr<Merge> start_merge(std::size_t inputs) override {
    Call call(object_);
    return std::make_unique<JavaMerge>(object_, refill_, packed_, call.java(),
                                       call.object(start_merge_, static_cast<jint>(inputs)));
  }

 private:
  GlobalObject object_;
  jmethodID accepts_;
  jmethodID sort_;
  jmethodID start_merge_;
  jmethodID refill_;
  PackedKeys packed_;
};

}  // namespace

std::unique_ptr<ExternalComparator> java_comparator(JNIEnv& java, jobject comparator) {
  return std::make_unique<JavaComparator>(java, comparator);
}

}  // namespace faro::yarn
