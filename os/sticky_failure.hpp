#pragma once

#include <exception>

namespace faro::os {

/// For an object that a failure leaves unusable, and whose caller may swallow the exception and go on. Once a
/// step has thrown, no later step runs: each throws the same exception. One thread calls it at a time.
class StickyFailure {
 public:
  template <class Step>
  auto run(Step step) {
    rethrow();
    try {
      return step();
    } catch (...) {
      failure_ = std::current_exception();
      throw;
    }
  }

  /// Does nothing unless a step has thrown.
  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::exception_ptr failure_;
};

}  // namespace faro::os
