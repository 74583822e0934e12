// What the judge has found.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

namespace carom::verify {

/// A party to a finding. A body goes by its id, and a wall, peg or ring by its place among those of its kind.
struct Who {
  enum class Kind : std::uint8_t { nobody, body, box, wall, peg, ring };

  Kind kind = Kind::nobody;
  std::int32_t index = 0;

  friend auto operator<=>(const Who&, const Who&) = default;  // NOLINT(modernize-use-nullptr)
};

/// The gravest first.
enum class Offence : std::uint8_t {
  escape,        ///< A body's centre is outside a walled side.
  pass_through,  ///< An overlap past the allowance that is flown through, with no hit.
  overlap,       ///< Any other overlap past the allowance.
  jump,          ///< A body is not where its last flight leads.
  phantom_hit,   ///< A hit between parties that do not touch.
  energy,        ///< Energy from nowhere, or lost where nothing is lossy.
};
inline constexpr std::size_t kOffenceCount = 6;

struct Finding {
  double from = 0;  ///< It happened between these times.
  double until = 0;
  Offence offence = Offence::overlap;
  Who first;
  Who second;
  double size = 0;  ///< In widths of the smaller body, or as a share of the energy.

  friend auto operator<=>(const Finding&, const Finding&) = default;  // NOLINT(modernize-use-nullptr)
};

/// Nothing in it depends on the order in which it was gathered.
struct Verdict {
  std::array<std::optional<Finding>, kOffenceCount> earliest;  ///< Of each offence.
  double worst_overlap = 0;                                    ///< In widths of the smaller body, and at most 1.
  double energy_error = 0;  ///< As a share of the greatest kinetic energy. Where hits are lossy, only gains count.

  [[nodiscard]] bool has(Offence offence) const { return earliest[static_cast<std::size_t>(offence)].has_value(); }
  [[nodiscard]] bool passed() const { return std::ranges::count(earliest, std::optional<Finding>()) == kOffenceCount; }

  void note(const Finding& finding) {
    std::optional<Finding>& kept = earliest[static_cast<std::size_t>(finding.offence)];
    if (!kept || finding < *kept) kept = finding;
  }

  Verdict& operator+=(const Verdict& other) {
    for (const std::optional<Finding>& finding : other.earliest) {
      if (finding) note(*finding);
    }
    worst_overlap = std::max(worst_overlap, other.worst_overlap);
    energy_error = std::max(energy_error, other.energy_error);
    return *this;
  }
};

}  // namespace carom::verify
