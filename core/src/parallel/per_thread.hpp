#pragma once

#ifdef CAROM_SERIAL
#include "parallel/serial.hpp"
#else

#include <tbb/enumerable_thread_specific.h>

namespace carom {

/// One value for each thread that asks: working memory, or a partial sum. A copy starts empty.
template <class Value>
class PerThread {
 public:
  PerThread() = default;
  PerThread(const PerThread& /*other*/) {}
  PerThread& operator=(const PerThread& other) {
    if (this != &other) values_.clear();
    return *this;
  }

  Value& local() { return values_.local(); }
  /// In no set order, and only while no thread calls local().
  auto begin() { return values_.begin(); }
  auto end() { return values_.end(); }

 private:
  tbb::enumerable_thread_specific<Value> values_;
};

}  // namespace carom

#endif
