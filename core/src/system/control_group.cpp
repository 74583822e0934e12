#include "system/control_group.hpp"

#include <fstream>
#include <map>
#include <sstream>
#include <vector>

namespace carom {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> parts_of(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

/// This process's group, by controller. That of version 2 is under "". A line is "4:cpu,cpuacct:/slurm/job_7".
std::map<std::string, fs::path> own_groups(const fs::path& root) {
  std::map<std::string, fs::path> groups;
  std::ifstream file(root / "proc/self/cgroup");
  for (std::string number, controllers, group;
       std::getline(file, number, ':') && std::getline(file, controllers, ':') && std::getline(file, group);) {
    for (const std::string& controller : parts_of(controllers + ',', ',')) groups[controller] = group;
  }
  return groups;
}

/// Where there is no limit, a file is missing, or holds "max" or -1.
double limit_in(std::istream&& file) {
  double limit = 0;
  return file >> limit && limit > 0 ? limit : kInfinity;
}

void include_group(GroupLimits& limits, const fs::path& group) {
  for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
    limits.bytes = std::min(limits.bytes, limit_in(std::ifstream(group / name)));
  }
  double quota = 0;
  double period = 0;
  const bool has_quota =
      std::ifstream(group / "cpu.max") >> quota >> period ||
      (std::ifstream(group / "cpu.cfs_quota_us") >> quota && std::ifstream(group / "cpu.cfs_period_us") >> period);
  if (has_quota && quota > 0 && period > 0) limits.processors = std::min(limits.processors, quota / period);
}

/// A mount shows the groups from `top` down, and a container's shows only its own.
void include_ancestry(GroupLimits& limits, fs::path folder, const fs::path& top, const fs::path& group) {
  const fs::path below = group.lexically_relative(top);
  if (below.empty() || *below.begin() == "..") return;
  include_group(limits, folder);
  for (const fs::path& name : below) include_group(limits, folder /= name);
}

}  // namespace

GroupLimits read_group_limits(const fs::path& root) {
  const std::map<std::string, fs::path> groups = own_groups(root);
  GroupLimits limits;
  std::ifstream mounts(root / "proc/self/mountinfo");
  // A line is "40 36 0:36 TOP FOLDER rw,relatime shared:9 - cgroup cgroup rw,memory", with any number of tags.
  for (std::string line; std::getline(mounts, line);) {
    const std::vector<std::string> fields = parts_of(line, ' ');
    const auto dash = std::ranges::find(fields, "-");
    if (dash - fields.begin() < 6 || fields.end() - dash < 4 || !dash[1].starts_with("cgroup")) continue;
    for (const std::string& controller : dash[1] == "cgroup2" ? std::vector<std::string>(1) : parts_of(dash[3], ',')) {
      if (const auto group = groups.find(controller); group != groups.end()) {
        include_ancestry(limits, root / fs::path(fields[4]).relative_path(), fields[3], group->second);
      }
    }
  }
  return limits;
}

const GroupLimits& group_limits() {
  static const GroupLimits kLimits = read_group_limits("/");
  return kLimits;
}

}  // namespace carom
