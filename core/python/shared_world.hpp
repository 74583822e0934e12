#pragma once

#include <mutex>
#include <set>

#include <carom/errors.hpp>

#include "interpreter.hpp"
#include "world/world_state.hpp"

namespace carom::python {

/// A world that Python's threads take turns with. All but the tasks of use() need the GIL.
class SharedWorld {
 public:
  explicit SharedWorld(World world) : world_(std::make_unique<World>(std::move(world))) {
    WorldState::of(*world_).poll = std::make_unique<SignalPoll>();
    all().insert(this);
  }
  SharedWorld(const SharedWorld&) = delete;
  SharedWorld& operator=(const SharedWorld&) = delete;
  ~SharedWorld() { all().erase(this); }

  /// Calls `task` with the world, and without the GIL.
  template <class Task>
  auto use(const Task& task) {
    if (!world_) throw Error("another thread was using this world when the process was forked");
    const WithoutGil released;
    const std::lock_guard lock(mutex_);
    return task(*world_);
  }

  /// A child has none of its parent's threads, and oneTBB would wait for them instead of starting new ones.
  static void before_fork() {
    if (WithoutGil::is_anywhere()) return;
    for (const SharedWorld* shared : all()) {
      if (shared->world_) Engine::of(*shared->world_).release_threads();
    }
    stop_workers();
  }

  /// A world that was in use is half changed for ever, and cannot even be destroyed.
  static void in_child() {
    for (SharedWorld* shared : all()) {
      if (!std::unique_lock(shared->mutex_, std::try_to_lock)) std::ignore = shared->world_.release();
    }
  }

 private:
  /// Never destroyed, since worlds may outlive the program's statics.
  static std::set<SharedWorld*>& all() {
    static auto* const kAll = new std::set<SharedWorld*>;
    return *kAll;
  }

  std::unique_ptr<World> world_;
  std::recursive_mutex mutex_;  ///< A signal handler may look at the world that it interrupts.
};

}  // namespace carom::python
