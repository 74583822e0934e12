// How many threads this process can put to use.
#include <pthread.h>
#include <sys/resource.h>

#include <cmath>
#include <mutex>
#include <vector>

#include "parallel/arena.hpp"
#include "system/control_group.hpp"

namespace carom {
namespace {

/// Threads that share a core spin while they wait for each other. A few cost little, and hundreds a factor of fifty.
constexpr int kMostThreadsPerCore = 4;
constexpr int kThreadsAlwaysAllowed = 8;
/// Of a limited address space. The rest is for the bodies.
constexpr double kShareForStacks = 0.25;
/// Small, because glibc keeps the stacks of threads that have ended.
constexpr std::size_t kTrialStackBytes = std::size_t{256} << 10U;

int threads_with_room_for_stacks(int wanted) {
  const auto stack = static_cast<double>(worker_stack_bytes());
  double most = wanted;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) {
      most = std::min(most, 1 + kShareForStacks * static_cast<double>(limit.rlim_cur) / stack);
    }
  }
  return static_cast<int>(most);
}

/// Starts up to `count` threads at once, and returns how many it could.
int try_threads(int count) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kTrialStackBytes);
  const auto pass = [](void* gate) -> void* {
    const std::lock_guard passed(*static_cast<std::mutex*>(gate));
    return nullptr;
  };
  std::vector<pthread_t> threads(count);
  std::mutex gate;
  int started = 0;
  gate.lock();
  while (started < count && pthread_create(&threads[started], &attributes, pass, &gate) == 0) ++started;
  gate.unlock();
  for (int thread = 0; thread < started; ++thread) pthread_join(threads[thread], nullptr);
  pthread_attr_destroy(&attributes);
  return started;
}

/// oneTBB ends the process if it cannot start a worker, so this finds out beforehand, once for each number.
int startable_threads(int wanted) {
  static std::mutex mutex;
  static int proven = 1;
  static bool is_limit = false;
  const std::lock_guard lock(mutex);
  if (wanted > proven && !is_limit) {
    const int started = try_threads(wanted - proven);
    is_limit = started < wanted - proven;
    proven += is_limit ? started / 2 : started;  // At a limit, others need threads too.
  }
  return std::min(wanted, proven);
}

}  // namespace

int usable_threads(int wanted) {
  const auto cores = static_cast<int>(std::min<double>(hardware_threads(), std::ceil(group_limits().processors)));
  const int most = std::max(kMostThreadsPerCore * cores, kThreadsAlwaysAllowed);
  return startable_threads(threads_with_room_for_stacks(wanted == 0 ? cores : std::min(wanted, most)));
}

}  // namespace carom
