#include "yarn/jni/heap_array.hpp"

#include <stdexcept>

#include "os/error.hpp"
#include "yarn/jni/java_host.hpp"

namespace faro::yarn {

HeapArray::HeapArray(JNIEnv& java, jbyteArray array)
    : array_(static_cast<jbyteArray>(java.NewGlobalRef(array))),
      size_(static_cast<std::uint64_t>(java.GetArrayLength(array))) {
  if (java.GetJavaVM(&machine_) != JNI_OK || array_ == nullptr)
    throw os::Error("the JVM will not lend faro an array");
}

HeapArray::~HeapArray() {
  if (JNIEnv* java = environment(*machine_)) java->DeleteGlobalRef(array_);
}

void HeapArray::write_at(std::uint64_t offset, std::string_view bytes) {
  java_for(offset, bytes.size())
      .SetByteArrayRegion(array_, static_cast<jsize>(offset), static_cast<jsize>(bytes.size()),
                          reinterpret_cast<const jbyte*>(bytes.data()));
}

std::size_t HeapArray::read_at(std::uint64_t offset, std::span<char> into) const {
  java_for(offset, into.size())
      .GetByteArrayRegion(array_, static_cast<jsize>(offset), static_cast<jsize>(into.size()),
                          reinterpret_cast<jbyte*>(into.data()));
  return into.size();
}

JNIEnv& HeapArray::java_for(std::uint64_t offset, std::size_t size) const {
  if (offset + size > size_) throw std::logic_error("a sorted run lies past the end of its array");
  JNIEnv* const java = environment(*machine_);
  if (java == nullptr) throw os::Error("the JVM will not take another thread");
  return *java;
}

}  // namespace faro::yarn
