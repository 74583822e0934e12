#include "model/limits.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "system/control_group.hpp"

namespace carom {

std::int64_t memory_limit() {
  auto least = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) least = std::min<std::uint64_t>(least, limit.rlim_cur);
  }
  if (group_limits().bytes < static_cast<double>(least)) least = static_cast<std::uint64_t>(group_limits().bytes);
  return static_cast<std::int64_t>(least);
}

}  // namespace carom
