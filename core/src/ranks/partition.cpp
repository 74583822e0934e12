#include "ranks/partition.hpp"

namespace carom::ranks {
namespace {

/// Leaves the places below it at the front.
double quantile_on(int axis, std::span<Vec2> places, double share) {
  const auto nth = places.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(places.size()));
  std::ranges::nth_element(places, nth, {}, [axis](Vec2 place) { return along(place, axis); });
  return along(*nth, axis);
}

}  // namespace

Partition::Partition(int ranks, std::span<Vec2> sample) : cuts_(ranks) { divide(0, ranks, sample); }

void Partition::divide(int first, int end, std::span<Vec2> sample) {
  if (end - first == 1 || sample.empty()) return;
  const int middle = (first + end) / 2;
  const auto spread = [&](int axis) { return quantile_on(axis, sample, 0.9) - quantile_on(axis, sample, 0.1); };
  // In a square, chance should not turn the cut from one time to the next, which would move half of the bodies.
  constexpr double kPreference = 1.1;
  Cut& cut = cuts_[middle];
  cut.axis = kPreference * spread(1) >= spread(0) ? 1 : 0;
  cut.place = quantile_on(cut.axis, sample, static_cast<double>(middle - first) / (end - first));
  const auto above =
      std::partition(sample.begin(), sample.end(), [&](Vec2 place) { return along(place, cut.axis) < cut.place; });
  divide(first, middle, {sample.begin(), above});
  divide(middle, end, {above, sample.end()});
}

template <class GoesUp>
int Partition::descend(const GoesUp& goes_up) const {
  int first = 0;
  for (auto end = static_cast<int>(cuts_.size()); end - first > 1;) {
    const int middle = (first + end) / 2;
    (goes_up(cuts_[middle], middle) ? first : end) = middle;
  }
  return first;
}

int Partition::rank_at(Vec2 place) const {
  return descend([place](const Cut& cut, int /*middle*/) { return along(place, cut.axis) >= cut.place; });
}

Bounds Partition::region_of(int rank) const {
  Bounds region = kPlane;
  descend([&](const Cut& cut, int middle) {
    const double place = std::clamp(cut.place, along(region.low, cut.axis), along(region.high, cut.axis));
    along(rank >= middle ? region.low : region.high, cut.axis) = place;
    return rank >= middle;
  });
  return region;
}

void Partition::shift(Vec2 offset) {
  for (Cut& cut : cuts_) cut.place += along(offset, cut.axis);
}

}  // namespace carom::ranks
