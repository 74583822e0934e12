#include "model/limits.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <utility>

#include "system/control_group.hpp"

namespace carom {
namespace {

/// In bytes, by each of the measures that can be limited.
struct MemoryUse {
  std::int64_t mapped = 0;
  std::int64_t resident = 0;
  std::int64_t data = 0;
};

std::atomic<int> sharers = 1;

std::int64_t room_beyond(const MemoryUse& used) {
  const auto machine = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  std::int64_t least = static_cast<std::int64_t>(std::min(machine, group_limits().bytes)) / sharers - used.resident;
  for (const auto& [resource, taken] : {std::pair(RLIMIT_AS, used.mapped), std::pair(RLIMIT_DATA, used.data)}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && std::cmp_less(limit.rlim_cur, least + taken)) {
      least = static_cast<std::int64_t>(limit.rlim_cur) - taken;
    }
  }
  return least;
}

}  // namespace

void share_memory_among(int processes) { sharers = processes; }

std::int64_t memory_limit() { return room_beyond({}); }

std::int64_t memory_left() {
  MemoryUse pages;
  std::int64_t other = 0;
  std::ifstream("/proc/self/statm") >> pages.mapped >> pages.resident >> other >> other >> other >> pages.data;
  const std::int64_t page = sysconf(_SC_PAGESIZE);
  return room_beyond({pages.mapped * page, pages.resident * page, pages.data * page});
}

}  // namespace carom
