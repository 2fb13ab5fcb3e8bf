#pragma once

#include <jni.h>

#include <memory>

#include "task_runner/engine/merge/external_order.hpp"

namespace faro::yarn {

/// A faro.yarn.JobComparator. An exception from the job's comparator becomes an Error with its stack trace.
std::unique_ptr<task_runner::ExternalComparator> java_comparator(JNIEnv& java, jobject comparator);

}  // namespace faro::yarn
