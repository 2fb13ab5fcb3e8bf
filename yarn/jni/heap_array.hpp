#pragma once

#include <jni.h>

#include "task_runner/engine/map/run_store.hpp"

namespace faro::yarn {

/// A Java byte array, which this object keeps alive. It is reached only by copying: an address would be wrong
/// once the garbage collector had moved the array, and a critical section would keep the collector from
/// running, which can fail another thread's allocation.
class HeapArray final : public task_runner::RunStore {
 public:
  HeapArray(JNIEnv& java, jbyteArray array);
  HeapArray(const HeapArray&) = delete;
  HeapArray& operator=(const HeapArray&) = delete;
  ~HeapArray() override;

  void write_at(std::uint64_t offset, std::string_view bytes) override;
  std::size_t read_at(std::uint64_t offset, std::span<char> into) const override;
  [[nodiscard]] std::uint64_t size() const override { return size_; }
  [[nodiscard]] std::string_view name() const override { return "a sorted run in the Java heap"; }

 private:
  /// Throws unless the bytes lie within the array.
  [[nodiscard]] JNIEnv& java_for(std::uint64_t offset, std::size_t size) const;

  JavaVM* machine_ = nullptr;
  jbyteArray array_;
  std::uint64_t size_;
};

}  // namespace faro::yarn
