#pragma once

#include "os/error.hpp"

namespace faro::task_runner {

/// A stage has failed in a way that skipping records must not hide, although fewer records might pass.
class BlamelessFailure : public os::Error {
 public:
  using Error::Error;
};

}  // namespace faro::task_runner
