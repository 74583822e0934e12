#include "exact/pace.hpp"

#include <numbers>

#include "exact/sample.hpp"
#include "parallel/arena.hpp"

namespace carom::exact {

namespace {

// What a window should come to for each body. Each of these goes to zero with its length.
constexpr double kFlightsPerBody = 0.78;
constexpr double kSearchWorkPerBody = 12;
constexpr double kTravelInSpacings = 1.0;
/// A window has a cost of its own, about that of sorting this many bodies.
constexpr double kOverheadBodies = 32;
/// What a window costs a thread among many, in flights undone and done again: for its shifts, and for each body.
constexpr double kReopenedPerWindow = 100;
constexpr double kReopenedPerBody = 0.05;

/// The radii in the filters are padded for a window's growth and for half its strain.
constexpr double kMostSwelling = 0.1;
constexpr double kMostStrain = 0.2;
/// A flight beside something that moves is searched a beat at a time, and a window must end soon enough to be stopped.
constexpr double kMostBeats = 1024;

/// A quantile over the bodies of all tiles.
template <class ValueOf>
double quantile_of_bodies(const Tiling& tiling, double share, ValueOf value_of) {
  return sampled_quantile<31>(tiling.body_count(), share, [&](std::size_t index) {
    const Tile& tile = **(std::ranges::upper_bound(tiling.tiles(), index, {}, &Tile::first_body) - 1);
    return value_of(tile.flights[index - tile.first_body], tile);
  });
}

/// Many threads all wait for the tile with the most wrong guesses, which grow as the square of a window's length.
/// That length is best when they take as long as what a window costs a thread however short it is.
double tangle_load(std::size_t reopened, double bodies) {
  if (!shares_joins(thread_count())) return 0;
  return std::sqrt(static_cast<double>(reopened) / (kReopenedPerWindow + kReopenedPerBody * bodies / thread_count()));
}

}  // namespace

Vec2 common_drift(const Model& model, const Tiling& tiling, double time) {
  if (const double rate = model.box.shear_rate; rate != 0) {
    const auto beside_the_shear = [&](const Flight& flight, const Tile&) {
      return flight.velocity.x - rate * model.position_at(flight, time).y;
    };
    return {quantile_of_bodies(tiling, 0.5, beside_the_shear), 0};
  }
  Vec2 drift;
  for (const int axis : {0, 1}) {
    if (model.box.size && !model.box.periodic[axis]) continue;
    const auto velocity = [&](const Flight& flight, const Tile&) {
      return along(model.velocity_at(flight, time), axis);
    };
    const double low = quantile_of_bodies(tiling, 0.2, velocity);
    const double high = quantile_of_bodies(tiling, 0.8, velocity);
    // A drift that is less than the spread gains little, and may be no more than the luck of the sample.
    if (const double middle = 0.5 * (low + high); std::abs(middle) > high - low) along(drift, axis) = middle;
  }
  return drift;
}

double guess_window(const Model& model, const Tiling& tiling, double time) {
  const Vec2 drift = common_drift(model, tiling, time);
  const double share_of_gap = 0.77 * flights_per_body(tiling);
  return quantile_of_bodies(tiling, 0.25, [&](const Flight& flight, const Tile& tile) {
    Bounds extent;
    for (const Flight& other : tile.flights) extent.include(model.position_at(other, time));
    const double diameter = 2 * model.species_of(flight).radius;
    const Vec2 size = extent.size() + Vec2{diameter, diameter};
    const double spacing = std::sqrt(size.x / tile.size()) * std::sqrt(size.y);
    // The gap to a neighbour if all stood on a hexagonal lattice: a free path in a crowd, a fair step in a thin gas.
    const double gap = std::max(std::sqrt(2 / std::numbers::sqrt3) * spacing - diameter, 0.01 * diameter);
    const double speed = length(model.velocity_at(flight, time) - drift -
                                Vec2{model.box.shear_rate * model.position_at(flight, time).y, 0});
    return share_of_gap * gap / (speed + std::sqrt(length(model.gravity) * gap));
  });
}

double flights_per_body(const Tiling& tiling) {
  // The logs are a third of the memory. In a large world, that matters more than a few hundredths of the speed.
  constexpr std::size_t kLargeWorld = 1 << 21;
  constexpr double kLeanFlightsPerBody = 0.5;
  return tiling.world_count() < kLargeWorld ? kFlightsPerBody : kLeanFlightsPerBody;
}

double next_window(double length, const Statistics& work, const Tiling& tiling) {
  const double bodies = static_cast<double>(tiling.body_count()) + kOverheadBodies;
  double travel = 0;
  double flights = 0;
  std::size_t most_reopened = 0;
  for (const Tile* tile : tiling.tiles()) {
    travel += tile->travel;
    flights += static_cast<double>(tile->logged);
    most_reopened = std::max(most_reopened, tile->reopened);
  }
  const double mean_load =
      std::max({flights / flights_per_body(tiling), static_cast<double>(work.search_work) / kSearchWorkPerBody,
                travel / kTravelInSpacings}) /
      bodies;
  const double load = std::max(mean_load, tangle_load(most_reopened, bodies));
  // A burst of hits says little about the next window, and a lull may end at any time.
  if (load < 0.0625) return 4 * length;
  // Growing slowly keeps the logs from overshooting while the rate of hits is still rising.
  return length / std::clamp(load, 0.8, 2.0);
}

double window_end(double time, double length, double until) {
  // Two even windows are better than a full one and a sliver.
  const double left = until - time;
  const double end = left <= 1.1 * length ? until : time + std::min(length, 0.5 * left);
  return std::max(end, std::nextafter(time, until));
}

double longest_search(const Model& model) { return kMostBeats * model.beat(); }

double longest_window(const Model& model) {
  double longest = longest_search(model);
  if (model.grows()) longest = std::min(longest, kMostSwelling / model.growth_rate);
  if (model.box.shears()) longest = std::min(longest, kMostStrain / std::abs(model.box.shear_rate));
  // The falling frame must not carry a body through many periodic images.
  for (const int axis : {0, 1}) {
    if (model.box.periodic[axis])
      longest = std::min(longest, std::sqrt(along(*model.box.size, axis) / length(model.gravity)));
  }
  return longest;
}

}  // namespace carom::exact
