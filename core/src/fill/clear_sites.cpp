#include "fill/clear_sites.hpp"

#include "model/tolerance.hpp"
#include "parallel/loops.hpp"

namespace carom {
namespace {

/// A search tries about one lattice for each doubling of the sites.
constexpr std::size_t kMostSheets = 48;

}  // namespace

const ClearSites::Sheet& ClearSites::sheet(const Lattice& lattice, Share sites, double radius,
                                           const IsClear& is_clear) {
  const auto known = std::ranges::find_if(sheets_, [&](const Sheet& sheet) {
    return sheet.lattice == lattice && sheet.radius == radius && sheet.sites == sites;
  });
  if (known != sheets_.end()) {
    std::rotate(known, known + 1, sheets_.end());
    bring_up_to_date(sheets_.back(), is_clear);
    return sheets_.back();
  }
  Sheet sheet{lattice, sites, radius, std::vector<std::uint8_t>(sites.count), 0, boxes_.size()};
  sheet.clear_count = sum_over_indices(sites.count, [&](std::int64_t site) -> std::int64_t {
    return sheet.is_clear[site] = is_clear(lattice.site(sites.first + site), radius) ? 1 : 0;
  });
  if (sheets_.size() == kMostSheets) sheets_.erase(sheets_.begin());
  return sheets_.emplace_back(std::move(sheet));
}

void ClearSites::bring_up_to_date(Sheet& sheet, const IsClear& is_clear) const {
  for (; sheet.boxes_seen < boxes_.size() && sheet.clear_count > 0; ++sheet.boxes_seen) {
    const Bounds& box = boxes_[sheet.boxes_seen];
    const Bounds near = box.grown(sheet.radius + touch_depth(box.high, sheet.radius));
    sheet.lattice.for_each_site_near(near, [&](std::int64_t site) {
      if (!sheet.sites.holds(site) || sheet.is_clear[site - sheet.sites.first] == 0) return;
      const Vec2 position = sheet.lattice.site(site);
      if (!near.contains({position, position}) || is_clear(position, sheet.radius)) return;
      sheet.is_clear[site - sheet.sites.first] = 0;
      --sheet.clear_count;
    });
  }
}

}  // namespace carom
