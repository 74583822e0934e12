#include "fill/fill_sites.hpp"

#include <fmt/format.h>

#include "model/validation.hpp"

namespace carom {
namespace {

/// Looks for clear sites on one lattice after another. The last one tried is the one to use.
class SiteSearch {
 public:
  SiteSearch(const LatticeRoom& room, std::int64_t count, const Surroundings& surroundings)
      : room_(room), count_(count), most_sites_(64 * count + (1 << 22)), surroundings_(surroundings) {}

  /// Tries ever finer lattices, each by as much as the last was short, up to the finest that there is.
  bool spread(bool hexagonal) {
    double least_growth = 1e-3;
    for (std::int64_t sites = count_; sites < most_sites_; least_growth = std::min(2 * least_growth, 0.1)) {
      const auto lattice = spread_lattice(room_, hexagonal, sites);
      if (!lattice) break;
      if (holds_all(*lattice, lattice->site_count())) return true;
      const double shortfall = static_cast<double>(count_) / static_cast<double>(sheet_->clear_count + 1);
      const double growth = std::clamp(shortfall, 1 + least_growth, 2.0);
      sites = static_cast<std::int64_t>(static_cast<double>(lattice->site_count()) * growth) + 1;
    }
    const Lattice fullest = fullest_lattice(room_, hexagonal, most_sites_);
    return holds_all_at_last(fullest, fullest.site_count());
  }

  /// Looks at no more of the lattice than it must, since a region can have room for far more than is asked.
  bool stack(bool hexagonal, double spacing) {
    const Lattice lattice = spaced_lattice(room_, hexagonal, spacing);
    const std::int64_t limit = std::min(lattice.site_count(), most_sites_);
    for (std::int64_t sites = count_; sites < limit; sites *= 2) {
      if (holds_all(lattice, sites)) return true;
    }
    return holds_all_at_last(lattice, limit);
  }

  /// The first clear sites, or clear sites with the vacancies spaced evenly among them.
  [[nodiscard]] FillSites take(bool evenly) const {
    FillSites chosen{.lattice = sheet_->lattice};
    chosen.sites.reserve(count_);
    const std::int64_t among = evenly ? sheet_->clear_count : count_;
    std::int64_t due = among / 2;
    for (std::int64_t site = 0; std::ssize(chosen.sites) < count_; ++site) {
      if (sheet_->is_clear[site] == 0) continue;
      due += count_;
      if (due < among) continue;
      due -= among;
      chosen.sites.push_back(site);
    }
    return chosen;
  }

  /// After a failure, a count that would succeed.
  [[nodiscard]] std::int64_t capacity() const { return capacity_; }

 private:
  bool holds_all(const Lattice& lattice, std::int64_t sites) {
    sheet_ = &surroundings_.sites.sheet(lattice, sites, room_.diameter / 2, surroundings_.is_clear);
    return sheet_->clear_count >= count_;
  }

  bool holds_all_at_last(const Lattice& lattice, std::int64_t sites) {
    const bool enough = holds_all(lattice, sites);
    capacity_ = std::max(capacity_, sheet_->clear_count);
    return enough;
  }

  LatticeRoom room_;
  std::int64_t count_;
  std::int64_t most_sites_;  ///< Bounds the search in a vast region that is nearly all taken.
  const Surroundings& surroundings_;
  const ClearSites::Sheet* sheet_ = nullptr;
  std::int64_t capacity_ = 0;
};

LatticeRoom room_for(const Model& model, const Fill& fill) {
  LatticeRoom room{.region = fill_region(model, fill), .diameter = 2 * (fill.radius.largest + fill.jitter)};
  for (int axis = 0; axis < 2; ++axis) {
    room.wraps[axis] = model.box.periodic[axis] && along(room.region.size(), axis) == along(*model.box.size, axis);
  }
  if (fill.spacing && *fill.spacing < room.diameter * (1 - kLatticeSlack)) {
    throw DefinitionError("spacing",
                          fmt::format("spacing {} would let the balls overlap: their radius and jitter need {:g}",
                                      *fill.spacing, room.diameter));
  }
  return room;
}

}  // namespace

FillSites choose_sites(const Model& model, const Fill& fill, std::int64_t count, const Surroundings& surroundings) {
  SiteSearch search(room_for(model, fill), count, surroundings);
  const auto fits = [&](bool hexagonal) {
    return fill.spacing ? search.stack(hexagonal, *fill.spacing) : search.spread(hexagonal);
  };
  if (count == 0) return {};
  if ((fill.layout != Layout::hexagonal && fits(false)) || (fill.layout != Layout::square && fits(true))) {
    return search.take(!fill.spacing);
  }
  throw DefinitionError(fill.count ? "count" : "area_fraction",
                        fmt::format("a count of {} does not fit: the {} has room for {} on this lattice", count,
                                    fill.region ? "region" : "box", search.capacity()));
}

}  // namespace carom
