#include "ranks/ownership.hpp"

#include "ranks/cargo.hpp"

namespace carom::ranks {
namespace {

/// All ranks wait for the fullest. It may gain this much on the mean before the regions are drawn anew, which costs
/// about a window.
constexpr double kMostGain = 1.04;
/// This many places for each rank leave its count out by about a hundredth for each cut. Every rank holds them all.
constexpr double kSamplePerRank = 1 << 14;
constexpr double kLargestSample = 1 << 22;
/// Bodies are sent a part at a time, so that they are never all held twice.
constexpr std::size_t kFewestAtOnce = 1 << 14;
constexpr std::size_t kMostParts = 16;

}  // namespace

bool Ownership::is_uneven(double most, double all) const {
  // In a small world, counts wander by their square root.
  const double mean = all / ranks_.size();
  return all > 2 * divided_count_ || most > kMostGain * divided_excess_ * mean + 2 * std::sqrt(mean);
}

void Ownership::divide(const Model& model, double time, exact::Tiling& tiling) {
  const double share =
      std::min(kSamplePerRank * ranks_.size(), kLargestSample) / static_cast<double>(tiling.world_count());
  // Multiples of the golden ratio keep step with no lattice.
  constexpr std::uint32_t kGoldenRatio = 0x9e3779b9;
  std::vector<Vec2> sample;
  for (const exact::Tile* tile : tiling.tiles()) {
    for (const Flight& flight : tile->flights) {
      if (static_cast<std::uint32_t>(flight.id) * kGoldenRatio >= share * 0x1p32) continue;
      sample.push_back(tiling.place_of(model, flight, time));
    }
  }
  sample = ranks_.joined(std::move(sample));
  partition_ = Partition(ranks_.size(), sample);
  tiling.set_region(partition_.region_of(ranks_.rank()));
}

exact::Cargo Ownership::trade(const Model& model, double time, const exact::Tiling& tiling,
                              exact::Cargo leaving) const {
  std::vector<Message> messages(ranks_.size());
  for (std::size_t index = 0; index < leaving.flights.size(); ++index) {
    const Flight& flight = leaving.flights[index];
    put_body(messages[partition_.rank_at(tiling.place_of(model, flight, time))], flight, leaving.spins[index]);
  }
  leaving = {};
  exact::Cargo arriving;
  for (Message& message : ranks_.trade(std::move(messages))) unload(std::move(message), arriving);
  return arriving;
}

void Ownership::send_home(const Model& model, double time, exact::Tiling& tiling) const {
  const std::size_t most = std::max(kFewestAtOnce, tiling.world_count() / ranks_.size() / kMostParts);
  const auto is_away = [&](const Flight& flight) {
    return partition_.rank_at(tiling.place_of(model, flight, time)) != ranks_.rank();
  };
  for (bool any_left = true; any_left;) {
    exact::Cargo leaving = tiling.take_out(is_away, most);
    any_left = ranks_.any(leaving.flights.size() == most);
    const exact::Cargo arriving = trade(model, time, tiling, std::move(leaving));
    tiling.add(model, time, arriving.flights, arriving.spins);
  }
}

bool Ownership::settle(const Model& model, double time, exact::Tiling& tiling) {
  struct Census {
    std::size_t bodies;
    bool has_new;
    bool keeps_spins;
  };
  const auto census =
      ranks_.each(Census{tiling.body_count(), tiling.body_count() != settled_count_, tiling.keeps_spins()});
  std::size_t all = 0;
  for (const Census& one : census) all += one.bodies;
  tiling.set_world_count(all);
  // A copy's spin must have a place in the log.
  if (!tiling.keeps_spins() && std::ranges::any_of(census, &Census::keeps_spins)) tiling.keep_spins();
  const bool divides =
      is_uneven(static_cast<double>(std::ranges::max(census, {}, &Census::bodies).bodies), static_cast<double>(all));
  if (divides) divide(model, time, tiling);
  if (divides || std::ranges::any_of(census, &Census::has_new)) send_home(model, time, tiling);
  if (divides) {
    divided_count_ = static_cast<double>(all);
    divided_excess_ = static_cast<double>(ranks_.most(tiling.body_count())) * ranks_.size() / divided_count_;
  }
  settled_count_ = tiling.body_count();
  return divides;
}

void Ownership::migrate(const exact::Window& window, double time, exact::Tiling& tiling) {
  exact::Cargo leaving = tiling.depart(window, time);
  if (!window.model.box.size) partition_.shift(window.tile_offset(time));
  tiling.arrive(window, time, trade(window.model, time, tiling, std::move(leaving)));
  if (window.model.has_drains) tiling.take_out(is_drained, tiling.body_count());
  settled_count_ = tiling.body_count();
}

}  // namespace carom::ranks
