// What --profile prints and --trace writes.
#pragma once

#include <string>

#include "parallel/profile.hpp"
#include "world/engine.hpp"

namespace carom::cli {

struct ProfileReport {
  struct Count {
    std::string name;
    double value;
  };

  std::array<double, kStageCount> stage_seconds{};  ///< Summed over the threads.
  std::vector<double> idle_seconds;                 ///< For each thread.
  double serial_share = 0;                          ///< Of the time spent in stepping.
  std::vector<Count> counts;
};

/// `profile` has been stopped.
ProfileReport report_profile(const Profile& profile, const Engine& engine);

std::string as_text(const ProfileReport& report);

/// In the JSON trace format that Perfetto and Chrome read.
void write_trace(const Profile& profile, const ProfileReport& report, const std::string& path);

}  // namespace carom::cli
