#pragma once

#include <exception>
#include <vector>

#include "model/flight.hpp"

namespace carom {

/// Thrown by a solver whose motion has no continuation. The solver is left whole, at `time`. The world, which knows
/// the parties' names, words the message.
struct Halt : std::exception {
  enum class Cause : std::uint8_t { jam, lasting_contact, precision };

  Halt(Cause why, double when, std::vector<Party> who) : cause(why), time(when), parties(std::move(who)) {}
  [[nodiscard]] const char* what() const noexcept override { return "the motion has no continuation"; }

  Cause cause;
  double time;
  std::vector<Party> parties;
};

}  // namespace carom
