// The limits of Linux's control groups, as containers, Slurm and systemd set them.
#pragma once

#include <filesystem>

#include "base/plane.hpp"

namespace carom {

/// Infinite where there is no limit.
struct GroupLimits {
  double bytes = kInfinity;
  double processors = kInfinity;  ///< Processor time for each unit of real time.
};

/// The least limits on this process's group and on all the groups above it, in versions 1 and 2. `root` is where
/// /proc and /sys are.
GroupLimits read_group_limits(const std::filesystem::path& root);

/// Those of this process, as they were at the first call.
const GroupLimits& group_limits();

}  // namespace carom
