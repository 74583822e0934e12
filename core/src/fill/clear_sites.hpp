// Which sites of a lattice are clear, remembered from one small fill to the next.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "exchange/ranks.hpp"
#include "fill/lattice.hpp"

namespace carom {

/// Whether a ball of this radius would be clear of everything. Called from several threads at once.
using IsClear = std::function<bool(Vec2 position, double radius)>;

/// Many fills of one region try the same lattices, each after all that the earlier ones have used up. While the world
/// gains nothing but their balls, only the sites near those need another look.
class ClearSites {
 public:
  /// Some sites of a lattice, for balls of one radius.
  struct Sheet {
    Lattice lattice;
    Share sites;
    double radius = 0;
    std::vector<std::uint8_t> is_clear;
    std::int64_t clear_count = 0;
    std::size_t boxes_seen = 0;
  };

  /// Good until the next call.
  const Sheet& sheet(const Lattice& lattice, Share sites, double radius, const IsClear& is_clear);
  /// Notes the box around a new ball, or around a periodic image of it.
  void add(const Bounds& box) {
    if (!sheets_.empty()) boxes_.push_back(box);
  }

  /// Whatever the owner needs to tell that the world has changed in no other way.
  std::array<std::int64_t, 3> stamp{};

 private:
  void bring_up_to_date(Sheet& sheet, const IsClear& is_clear) const;

  std::vector<Sheet> sheets_;  ///< The one used last is last.
  std::vector<Bounds> boxes_;
};

}  // namespace carom
