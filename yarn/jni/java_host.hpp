#pragma once

#include <jni.h>

#include "yarn/relay/host.hpp"

namespace faro::yarn {

/// A faro.yarn.Host of the JVM that has loaded this library. A thread of faro's that calls it joins the JVM
/// until it ends.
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
