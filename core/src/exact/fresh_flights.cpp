#include "exact/fresh_flights.hpp"

#include "collision/ball_pair.hpp"
#include "narrowphase/lanes.hpp"

namespace carom::exact {

namespace hn = lanes::hn;
using lanes::all;
using lanes::Floats;
using lanes::load;
using lanes::store;

bool FreshFlights::publish(const Window& window, Tile& tile, QueryBatch& batch) {
  unusual_.clear();
  unclear_.clear();
  // Otherwise few are away from home, and Tile::publish() can take them.
  const bool shifts = window.periodic && window.strain == 0 &&
                      (window.drift != Vec2{} || tile.has_left_the_box(window)) && tile.is_far_from_its_images(window);
  bool any_shifted = false;
  for (std::size_t begin = 0; begin < batch.size; begin += kCapacity) {
    const auto places = std::span(batch.place).subspan(begin, std::min(kCapacity, batch.size - begin));
    with_motion(window.model, [&](const auto& motion) { make_lines(window, motion, tile, places); });
    if (shifts) any_shifted |= bring_home(window, tile, places);
    if (window.strain != 0) pad_for_sag(window, tile, places);
    write_proxies(tile, places);
    sweep_boxes(tile, batch, begin, places.size());
  }
  return any_shifted;
}

template <class Motion>
void FreshFlights::make_lines(const Window& window, const Motion& motion, const Tile& tile,
                              std::span<const std::uint32_t> places) {
  const Projection projection = tile.projection(window);
  for (std::size_t index = 0; index < places.size(); ++index) {
    const Flight& flight = tile.flights[places[index]];
    lines_[index] = projection.line(motion, flight);
    born_[index] = static_cast<float>(window.fraction(flight.time));
  }
}

// Takes each line to the periodic image of its anchor, and returns whether any was in another.
bool FreshFlights::bring_home(const Window& window, const Tile& tile, std::span<const std::uint32_t> places) {
  const Projection projection = tile.projection(window);
  bool any_shifted = false;
  for (std::size_t index = 0; index < places.size(); ++index) {
    const Flight& flight = tile.flights[places[index]];
    const Vec2 shift = tile.shift_home(window, places[index], window.to_frame(flight.position, flight.time));
    lines_[index] = projection.shifted(shift).line(window.model, flight);
    any_shifted |= shift != Vec2{};
  }
  return any_shifted;
}

// In a frame that shears, each turn of a ball can add this much to how far its path is from its lines.
void FreshFlights::pad_for_sag(const Window& window, Tile& tile, std::span<const std::uint32_t> places) const {
  const auto sag = static_cast<float>(window.sag() * (1 + kTouch));
  for (std::size_t index = 0; index < places.size(); ++index) {
    tile.proxies.radius[places[index]] += sag * std::abs(lines_[index].step_y - tile.proxies.step_y[places[index]]);
  }
}

void FreshFlights::write_proxies(Tile& tile, std::span<const std::uint32_t> places) {
  Proxies& proxies = tile.proxies;
  for (std::size_t index = 0; index < places.size(); ++index) {
    const std::uint32_t place = places[index];
    const Line line = lines_[index];
    const float turn = std::abs(line.step_x - proxies.step_x[place]) + std::abs(line.step_y - proxies.step_y[place]);
    swerve_[index] = proxies.swerve[place] = (proxies.swerve[place] + turn) * (1 + kFloatPadding);
    proxies.x[place] = line.x;
    proxies.y[place] = line.y;
    proxies.step_x[place] = line.step_x;
    proxies.step_y[place] = line.step_y;
    proxies.born[place] = born_[index];
    radius_[index] = proxies.radius[place];
    anchor_x_[index] = tile.anchors[place].x;
    anchor_y_[index] = tile.anchors[place].y;
  }
}

// For `count` of the batch, from `begin`.
void FreshFlights::sweep_boxes(Tile& tile, QueryBatch& batch, std::size_t begin, std::size_t count) {
  const float widest = tile.widest_margin();
  const FloatBox clear = tile.to_box(tile.clear);
  Floats margin = all(0.0F);
  for (std::size_t first = 0; first < count; first += lanes::kCount) {
    lanes::Disks line{.radius = load(&radius_[first])};
    hn::LoadInterleaved4(lanes::kTag, &lines_[first].x, line.x, line.y, line.step_x, line.step_y);
    const Floats radius = line.radius;
    const Floats born = load(&born_[first]);
    const Floats end_x = line.x + line.step_x;
    const Floats end_y = line.y + line.step_y;
    const Floats x = hn::MulAdd(line.step_x, born, line.x);
    const Floats y = hn::MulAdd(line.step_y, born, line.y);
    const Floats left = hn::Min(x, end_x) - radius;
    const Floats right = hn::Max(x, end_x) + radius;
    const Floats bottom = hn::Min(y, end_y) - radius;
    const Floats top = hn::Max(y, end_y) + radius;

    const Floats anchor_x = load(&anchor_x_[first]);
    const Floats anchor_y = load(&anchor_y_[first]);
    const Floats stray =
        hn::Max(hn::Max(anchor_x - left, right - anchor_x), hn::Max(anchor_y - bottom, top - anchor_y));
    const lanes::Mask used = hn::FirstN(lanes::kTag, count - first);
    const lanes::Mask usual =
        hn::And(hn::And(used, stray <= all(widest)), load(&swerve_[first]) <= all(tile.padded_swerve()));
    const lanes::Mask is_clear = hn::And(hn::And(left > all(clear.left), right < all(clear.right)),
                                         hn::And(bottom > all(clear.bottom), top < all(clear.top)));
    margin = hn::Max(margin, hn::IfThenElseZero(usual, stray));

    const std::size_t at = begin + first;
    store(hn::IfThenElse(usual, left, all(1.0F)), &batch.left[at]);
    store(hn::IfThenElseZero(usual, right), &batch.right[at]);
    store(hn::IfThenElseZero(usual, bottom), &batch.bottom[at]);
    store(hn::IfThenElseZero(usual, top), &batch.top[at]);
    const auto note = [at](lanes::Mask which, std::vector<std::uint32_t>& list) {
      lanes::for_each_bit(lanes::bits_of(which), [&](std::uint32_t lane) { list.push_back(at + lane); });
    };
    note(hn::AndNot(usual, used), unusual_);
    note(hn::AndNot(is_clear, usual), unclear_);
  }
  tile.widen_margin(lanes::greatest(margin));
}

}  // namespace carom::exact
