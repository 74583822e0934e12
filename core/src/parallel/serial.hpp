// Arena and PerThread for a target that has one thread and no oneTBB, as WebAssembly. CAROM_SERIAL selects them.
#pragma once

#include <list>

namespace carom {

class Arena {
 public:
  explicit Arena(int /*threads*/ = 0) {}

  template <class Task>
  decltype(auto) execute(const Task& task) const {
    return task();
  }
  [[nodiscard]] int threads() const { return 1; }
  void release() const {}
};

inline int thread_count() { return 1; }

template <class Value>
class PerThread {
 public:
  PerThread() = default;
  PerThread(const PerThread& /*other*/) {}
  PerThread& operator=(const PerThread& other) {
    if (this != &other) values_.clear();
    return *this;
  }

  Value& local() { return values_.empty() ? values_.emplace_back() : values_.front(); }
  auto begin() { return values_.begin(); }
  auto end() { return values_.end(); }

 private:
  std::list<Value> values_;  ///< At most one, made when it is first asked for.
};

}  // namespace carom
