// Control groups, in copies of /proc and /sys as other machines have them.
#include "system/control_group.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

namespace carom {
namespace {

namespace fs = std::filesystem;

class ControlGroups : public testing::Test {
 protected:
  void TearDown() override { fs::remove_all(root_); }

  void write(const std::string& name, const std::string& text) const {
    fs::create_directories((root_ / name).parent_path());
    std::ofstream(root_ / name) << text << '\n';
  }
  [[nodiscard]] std::pair<double, double> limits() const {
    const GroupLimits found = read_group_limits(root_);
    return {found.bytes, found.processors};
  }

 private:
  fs::path root_ = testing::TempDir() + "carom-groups-" + std::to_string(getpid());
};

TEST_F(ControlGroups, TheLeastLimitAboveAJobHolds) {
  EXPECT_EQ(limits(), std::pair(kInfinity, kInfinity));
  write("proc/self/cgroup", "0::/system.slice/job_7/step_0");
  write("proc/self/mountinfo",
        "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n30 23 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw");
  write("sys/fs/cgroup/system.slice/memory.max", "9000");
  write("sys/fs/cgroup/system.slice/cpu.max", "250000 100000");
  write("sys/fs/cgroup/system.slice/job_7/memory.max", "4000");
  write("sys/fs/cgroup/system.slice/job_7/step_0/memory.max", "max");
  write("sys/fs/cgroup/system.slice/job_7/step_0/cpu.max", "max 100000");
  write("sys/fs/cgroup/system.slice/job_8/memory.max", "1");
  EXPECT_EQ(limits(), std::pair(4000.0, 2.5));
}

TEST_F(ControlGroups, VersionOneInAContainerThatSeesOnlyItsOwnGroup) {
  write("proc/self/cgroup", "4:memory:/docker/abc/inner\n2:cpu,cpuacct:/docker/abc\n0::/");
  write("proc/self/mountinfo",
        "40 36 0:36 /docker/abc /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n"
        "41 36 0:37 /docker/abc /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712");
  write("sys/fs/cgroup/memory/inner/memory.limit_in_bytes", "5000");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000");
  EXPECT_EQ(limits(), std::pair(5000.0, kInfinity));
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000");
  EXPECT_EQ(limits(), std::pair(5000.0, 0.5));
}

}  // namespace
}  // namespace carom
