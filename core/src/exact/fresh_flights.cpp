#include "exact/fresh_flights.hpp"

#include "collision/ball_pair.hpp"
#include "narrowphase/lanes.hpp"

namespace carom::exact {

namespace hn = lanes::hn;
using lanes::all;
using lanes::Floats;
using lanes::load;
using lanes::store;

void FreshFlights::publish(const Window& window, Tile& tile, std::span<const Untested> flights) {
  batch_.reset(flights.size());
  for (auto* column : {&anchor_x_, &anchor_y_, &swerve_}) column->resize(batch_.place.size());
  with_motion(window.model, [&](const auto& motion) { write_proxies(window, motion, tile, flights); });
  sweep_boxes(tile);
}

template <class Motion>
void FreshFlights::write_proxies(const Window& window, const Motion& motion, Tile& tile,
                                 std::span<const Untested> flights) {
  const Projection projection = tile.projection(window);
  Proxies& proxies = tile.proxies;
  for (std::size_t index = 0; index < flights.size(); ++index) {
    const std::uint32_t place = flights[index].body.place;
    const Flight& flight = tile.flights[place];
    const Line line = projection.line(motion, flight);
    const float turn = std::abs(line.step_x - proxies.step_x[place]) + std::abs(line.step_y - proxies.step_y[place]);
    swerve_[index] = proxies.swerve[place] = (proxies.swerve[place] + turn) * (1 + kFloatPadding);
    batch_.x[index] = proxies.x[place] = line.x;
    batch_.y[index] = proxies.y[place] = line.y;
    batch_.step_x[index] = proxies.step_x[place] = line.step_x;
    batch_.step_y[index] = proxies.step_y[place] = line.step_y;
    batch_.born[index] = proxies.born[place] = static_cast<float>(window.fraction(flight.time));
    batch_.radius[index] = proxies.radius[place];
    batch_.place[index] = static_cast<std::int32_t>(place);
    batch_.partner_place[index] = static_cast<std::int32_t>(flights[index].partner_place);
    anchor_x_[index] = tile.anchors[place].x;
    anchor_y_[index] = tile.anchors[place].y;
  }
}

void FreshFlights::sweep_boxes(Tile& tile) {
  unusual_.clear();
  unclear_.clear();
  const float widest = tile.widest_margin();
  const FloatBox clear = tile.to_box(tile.clear);
  Floats margin = all(0.0F);
  for (std::size_t first = 0; first < batch_.size; first += lanes::kCount) {
    const Floats step_x = load(&batch_.step_x[first]);
    const Floats step_y = load(&batch_.step_y[first]);
    const Floats radius = load(&batch_.radius[first]);
    const Floats born = load(&batch_.born[first]);
    const Floats end_x = load(&batch_.x[first]) + step_x;
    const Floats end_y = load(&batch_.y[first]) + step_y;
    const Floats x = hn::MulAdd(step_x, born, load(&batch_.x[first]));
    const Floats y = hn::MulAdd(step_y, born, load(&batch_.y[first]));
    const Floats left = hn::Min(x, end_x) - radius;
    const Floats right = hn::Max(x, end_x) + radius;
    const Floats bottom = hn::Min(y, end_y) - radius;
    const Floats top = hn::Max(y, end_y) + radius;

    const Floats anchor_x = load(&anchor_x_[first]);
    const Floats anchor_y = load(&anchor_y_[first]);
    const Floats stray =
        hn::Max(hn::Max(anchor_x - left, right - anchor_x), hn::Max(anchor_y - bottom, top - anchor_y));
    const lanes::Mask used = hn::FirstN(lanes::kTag, batch_.size - first);
    const lanes::Mask usual =
        hn::And(hn::And(used, stray <= all(widest)), load(&swerve_[first]) <= all(tile.padded_swerve()));
    const lanes::Mask is_clear = hn::And(hn::And(left > all(clear.left), right < all(clear.right)),
                                         hn::And(bottom > all(clear.bottom), top < all(clear.top)));
    margin = hn::Max(margin, hn::IfThenElseZero(usual, stray));

    store(x, &batch_.x[first]);
    store(y, &batch_.y[first]);
    store(hn::IfThenElse(usual, left, all(1.0F)), &batch_.left[first]);
    store(hn::IfThenElseZero(usual, right), &batch_.right[first]);
    store(hn::IfThenElseZero(usual, bottom), &batch_.bottom[first]);
    store(hn::IfThenElseZero(usual, top), &batch_.top[first]);
    const auto note = [first](lanes::Mask which, std::vector<std::uint32_t>& list) {
      lanes::for_each_bit(lanes::bits_of(which), [&](std::uint32_t lane) { list.push_back(first + lane); });
    };
    note(hn::AndNot(usual, used), unusual_);
    note(hn::AndNot(is_clear, usual), unclear_);
  }
  tile.widen_margin(lanes::greatest(margin));
}

}  // namespace carom::exact
