// The native methods of faro.yarn.NativeEngine. No C++ exception leaves them.

#include <jni.h>

#include "conf/secrets.hpp"
#include "os/error.hpp"
#include "yarn/jni/heap_array.hpp"
#include "yarn/jni/java_comparator.hpp"
#include "yarn/jni/java_host.hpp"
#include "yarn/jni/java_tasks.hpp"

namespace faro::yarn {
namespace {

void throw_in_java(JNIEnv* java, const char* method, std::string_view message) {
  if (java->ExceptionCheck() == JNI_TRUE) return;
  // Pass the message as a byte array, since JNI strings are modified UTF-8, and a message may hold any bytes.
  const auto size = static_cast<jsize>(message.size());
  jbyteArray bytes = java->NewByteArray(size);
  if (bytes == nullptr) return;
  java->SetByteArrayRegion(bytes, 0, size, reinterpret_cast<const jbyte*>(message.data()));
  jclass engine = java->FindClass("faro/yarn/NativeEngine");
  jmethodID thrower = engine == nullptr ? nullptr : java->GetStaticMethodID(engine, method, "([B)V");
  if (thrower != nullptr) java->CallStaticVoidMethod(engine, thrower, bytes);
}

template <class Body>
auto guarded(JNIEnv* java, Body body) noexcept -> decltype(body()) {
  try {
    return body();
  } catch (const os::BadSettings& error) {
    throw_in_java(java, "refuse", conf::without_secrets(error.what()));
  } catch (const std::exception& error) {
    throw_in_java(java, "fail", conf::without_secrets(error.what()));
  } catch (...) {
    throw_in_java(java, "fail", "an unknown C++ exception");
  }
  return decltype(body())();
}

template <class Object>
Object* pointer_to(jlong handle) {
  return reinterpret_cast<Object*>(handle);  // NOLINT(performance-no-int-to-ptr): Java holds it as a long.
}

template <class Object>
Object& object_at(jlong handle) {
  if (handle == 0) throw os::Error("the task has closed faro's part in it");
  return *pointer_to<Object>(handle);
}

/// Call it before any other argument is used: a jar of another version may not have passed that one.
JavaParts checked_parts(JNIEnv* java, jobject host, jobject comparator, jboolean combines) {
  auto checked = std::make_unique<JavaHost>(*java, host);
  checked->check_version();
  return {std::move(checked), java_comparator(*java, comparator), combines == JNI_TRUE};
}

template <class Task, class... Arguments>
jlong open(Arguments... arguments) {
  return reinterpret_cast<jlong>(std::make_unique<Task>(std::move(arguments)...).release());
}

std::string_view bytes_of(JNIEnv* java, jobject buffer, jint length) {
  const auto* const bytes = static_cast<const char*>(java->GetDirectBufferAddress(buffer));
  if (bytes == nullptr || length < 0 || length > java->GetDirectBufferCapacity(buffer))
    throw os::Error("records must come in a direct buffer");
  return {bytes, static_cast<std::size_t>(length)};
}

jobject buffer_of(JNIEnv* java, std::span<char> bytes) {
  return bytes.empty() ? nullptr : java->NewDirectByteBuffer(bytes.data(), static_cast<jlong>(bytes.size()));
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): JNI sets these names.
extern "C" {

JNIEXPORT jlong Java_faro_yarn_NativeEngine_openCollector(JNIEnv* java, jclass /*engine*/, jobject host,
                                                          jobject comparator, jboolean combines,
                                                          jbyteArray runs) {
  return guarded(java, [&] {
    auto checked = checked_parts(java, host, comparator, combines);
    return open<JavaCollector>(std::move(checked),
                               runs == nullptr ? nullptr : std::make_shared<HeapArray>(*java, runs));
  });
}

JNIEXPORT void Java_faro_yarn_NativeEngine_collect(JNIEnv* java, jclass /*engine*/, jlong collector,
                                                   jobject frames, jint length) {
  guarded(java, [&] { object_at<JavaCollector>(collector).collect(bytes_of(java, frames, length)); });
}

JNIEXPORT void Java_faro_yarn_NativeEngine_flush(JNIEnv* java, jclass /*engine*/, jlong collector) {
  guarded(java, [&] { object_at<JavaCollector>(collector).flush(); });
}

JNIEXPORT void Java_faro_yarn_NativeEngine_closeCollector(JNIEnv* /*java*/, jclass /*engine*/,
                                                          jlong collector) {
  const std::unique_ptr<JavaCollector> owner(pointer_to<JavaCollector>(collector));
}

JNIEXPORT jlong Java_faro_yarn_NativeEngine_openShuffle(JNIEnv* java, jclass /*engine*/, jobject host,
                                                        jobject comparator, jboolean combines) {
  return guarded(java, [&] { return open<JavaShuffle>(checked_parts(java, host, comparator, combines)); });
}

JNIEXPORT void Java_faro_yarn_NativeEngine_fetch(JNIEnv* java, jclass /*engine*/, jlong shuffle) {
  guarded(java, [&] { object_at<JavaShuffle>(shuffle).fetch(); });
}

JNIEXPORT jobject Java_faro_yarn_NativeEngine_nextMerged(JNIEnv* java, jclass /*engine*/, jlong shuffle) {
  return guarded(java, [&] { return buffer_of(java, object_at<JavaShuffle>(shuffle).next()); });
}

JNIEXPORT void Java_faro_yarn_NativeEngine_closeShuffle(JNIEnv* java, jclass /*engine*/, jlong shuffle) {
  guarded(java, [&] {
    const std::unique_ptr<JavaShuffle> owner(pointer_to<JavaShuffle>(shuffle));
    if (owner) owner->close();
  });
}

JNIEXPORT jobject Java_faro_yarn_NativeEngine_nextToCombine(JNIEnv* java, jclass /*engine*/, jlong run) {
  return guarded(java, [&] { return buffer_of(java, object_at<CombinerRun>(run).next_input()); });
}

JNIEXPORT void Java_faro_yarn_NativeEngine_writeCombined(JNIEnv* java, jclass /*engine*/, jlong run,
                                                         jobject frames, jint length) {
  guarded(java, [&] { object_at<CombinerRun>(run).write_output(bytes_of(java, frames, length)); });
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)

}  // namespace faro::yarn
