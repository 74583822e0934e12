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
      const double shortfall = static_cast<double>(count_) / static_cast<double>(clear_count_ + 1);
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
    const std::int64_t among = evenly ? clear_count_ : count_;
    __extension__ const __int128 due_before = among / 2 + static_cast<__int128>(clear_before_) * count_;
    FillSites chosen{.lattice = sheet_->lattice,
                     .first_ball = std::min(static_cast<std::int64_t>(due_before / among), count_)};
    const std::int64_t most = std::min(count_ - chosen.first_ball, sheet_->clear_count);
    chosen.sites.reserve(most);
    auto due = static_cast<std::int64_t>(due_before % among);
    for (std::int64_t site = 0; site < sheet_->sites.count && std::ssize(chosen.sites) < most; ++site) {
      if (sheet_->is_clear[site] == 0) continue;
      due += count_;
      if (due < among) continue;
      due -= among;
      chosen.sites.push_back(sheet_->sites.first + site);
    }
    return chosen;
  }

  /// After a failure, a count that would succeed.
  [[nodiscard]] std::int64_t capacity() const { return capacity_; }

 private:
  bool holds_all(const Lattice& lattice, std::int64_t sites) {
    const Ranks& ranks = surroundings_.ranks;
    const Share own = ranks.share_of(sites);
    Bounds rows;
    if (own.count > 0) {
      rows = {{room_.region.low.x, lattice.site(own.first).y},
              {room_.region.high.x, lattice.site(own.first + own.count - 1).y}};
    }
    surroundings_.look_at(rows.grown(room_.diameter));
    sheet_ = &surroundings_.sites.sheet(lattice, own, room_.diameter / 2, surroundings_.is_clear);
    const std::vector<std::int64_t> counts = ranks.each(sheet_->clear_count);
    clear_before_ = std::reduce(counts.begin(), counts.begin() + ranks.rank());
    clear_count_ = std::reduce(counts.begin(), counts.end());
    return clear_count_ >= count_;
  }

  bool holds_all_at_last(const Lattice& lattice, std::int64_t sites) {
    const bool enough = holds_all(lattice, sites);
    capacity_ = std::max(capacity_, clear_count_);
    return enough;
  }

  LatticeRoom room_;
  std::int64_t count_;
  std::int64_t most_sites_;  ///< Bounds the search in a vast region that is nearly all taken.
  const Surroundings& surroundings_;
  const ClearSites::Sheet* sheet_ = nullptr;  ///< Of this rank's share of the sites.
  std::int64_t clear_before_ = 0;             ///< On the sheets of the ranks before it,
  std::int64_t clear_count_ = 0;              ///< and on all.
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
