#pragma once

#include <jni.h>

#include "yarn/relay/host.hpp"

namespace faro::yarn {

/// Attaches this thread to the JVM if need be, until the thread ends. Null if that fails.
JNIEnv* environment(JavaVM& machine);

/// A faro.yarn.Host in the JVM that has loaded this library. A native thread that calls it is attached to the
/// JVM until the thread ends.
class JavaHost final : public Host {
 public:
  JavaHost(JNIEnv& java, jobject host);
  JavaHost(const JavaHost&) = delete;
  JavaHost& operator=(const JavaHost&) = delete;
  ~JavaHost() override;

 private:
  Message exchange(const Message& request) override;

  JavaVM* machine_ = nullptr;
  jobject host_;
  jmethodID call_;
};

}  // namespace faro::yarn
