// What `carom stress` prints at its end.
#pragma once

#include "stress/stress.hpp"

namespace carom::cli {

struct StressReport {
  stress::Settings settings;
  stress::Results results;
  std::vector<std::string> files;  ///< The scenes of the first failures.
  double seconds = 0;
};

std::string as_json(const StressReport& report);
std::string as_text(const StressReport& report);

}  // namespace carom::cli
