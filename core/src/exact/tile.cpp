#include "exact/tile.hpp"

#include <Eigen/Core>

#include <algorithm>
#include <array>

#include "exact/sample.hpp"

namespace carom::exact {

namespace {

/// Rows are this many spacings high, which makes the usual run a little shorter than a vector,
constexpr float kRowSpacings = 1.8F;
/// and at least this many times what a typical body reaches from its anchor.
constexpr float kRowReaches = 2.5F;
/// A body that would reach this many rows from its anchor is loose.
constexpr float kWidestMarginRows = 1.5F;
/// Within this share of a period from its anchor, the nearest image of a body follows an unbroken path.
constexpr double kUnbrokenShare = 0.4;
/// Steps count towards Tile::travel up to this many spacings, so that one bullet does not shorten every window.
constexpr float kLongestTravel = 30;

auto column(const std::vector<float>& values, std::size_t count) {
  return Eigen::Map<const Eigen::ArrayXf>(values.data(), static_cast<Eigen::Index>(count));
}

}  // namespace

void Tile::forget_log() {
  // A burst of hits in one tile must not cost memory for ever.
  if (log.capacity() > 2 * (log.size() + flights.size()) + 64) {
    log = std::vector<Flight>();
    log_partners = std::vector<Address>();
  }
  log.clear();
  log_partners.clear();
  log_spins.clear();
  for (Flight& flight : flights) flight.stamp = -1;
}

void Tile::grow_log() {
  const std::size_t capacity = log.size() + std::max(log.size(), flights.size()) / 4 + 16;
  log.reserve(capacity);
  log_partners.reserve(capacity);
}

void Tile::roll_back(std::span<double> spins) {
  for (std::uint32_t place = 0; place < size(); ++place) {
    while (flights[place].stamp >= 0) reopen_flight(place, spins);
  }
}

void Tile::sort(const Window& window, Vec2 home, SortScratch& scratch) {
  forget_log();
  strays.clear();
  cell_bounds = loose_bounds = {};
  travel = 0;
  if (flights.empty()) {
    grid = {};
    return;
  }
  const Box extent = make_proxies(window, home, scratch.proxies);
  const float row_height = choose_anchors(window, extent, scratch);
  scratch.place.resize(flights.size());
  grid.sort(scratch.anchor_x, scratch.anchor_y, extent, row_height, scratch.place);
  move_into_places(scratch);
}

// Returns the extent of the bodies' centres.
Box Tile::make_proxies(const Window& window, Vec2 home, Proxies& unsorted) {
  const Vec2 first = window.model.position_at(flights[0], window.start);
  origin_ = first + window.shift_towards(home, first);
  unit_ = window.model.species_of(flights[0]).radius;
  scale_ = 1 / unit_;
  unsorted.reset(flights.size());
  bool any_blurred = false;
  for (std::size_t index = 0; index < flights.size(); ++index) {
    Sweep sweep = window.sweep(flights[index], window.start, window.end);
    if (window.periodic) sweep.position += window.shift_towards(home, sweep.position);
    const Query disk = query(sweep, 0);
    unsorted.x[index] = disk.x;
    unsorted.y[index] = disk.y;
    unsorted.step_x[index] = disk.step_x;
    unsorted.step_y[index] = disk.step_y;
    unsorted.radius[index] = disk.radius;
    any_blurred |= sweep.blurred();
  }
  blurred = any_blurred;
  const auto x = column(unsorted.x, flights.size());
  const auto y = column(unsorted.y, flights.size());
  return {x.minCoeff(), y.minCoeff(), x.maxCoeff(), y.maxCoeff()};
}

// Decides which bodies are loose, and returns the row height.
float Tile::choose_anchors(const Window& window, const Box& extent, SortScratch& scratch) {
  const std::size_t count = flights.size();
  const Proxies& unsorted = scratch.proxies;
  const auto reach_of = [&](std::size_t index) {
    return unsorted.radius[index] + 0.5F * std::max(std::abs(unsorted.step_x[index]), std::abs(unsorted.step_y[index]));
  };
  const float spacing = Grid::spacing(extent, count);
  const float typical_reach = sampled_quantile<16>(count, 0.75, reach_of);
  const float row_height = std::max(kRowSpacings * spacing, kRowReaches * typical_reach);
  const double unbroken = kUnbrokenShare * std::min(window.period.x, window.period.y) * scale_;
  widest_margin_ = static_cast<float>(std::min<double>({kWidestMarginRows * row_height, unbroken, 1e30}));
  // The origin is inside the extent, so this bounds every coordinate that is compared with an anchor.
  rounding_ = kFloatPadding * (extent.right - extent.left + extent.top - extent.bottom + 4 * widest_margin_);

  scratch.anchor_x.resize(count);
  scratch.anchor_y.resize(count);
  const float widest = widest_margin_;
  for (std::size_t index = 0; index < count; ++index) {
    const float anchor_x = unsorted.x[index] + 0.5F * unsorted.step_x[index];
    scratch.anchor_x[index] = reach_of(index) <= widest ? anchor_x : std::numeric_limits<float>::quiet_NaN();
    scratch.anchor_y[index] = unsorted.y[index] + 0.5F * unsorted.step_y[index];
  }
  const float unit_of_travel = std::max(spacing, 2 * unsorted.radius[0]);
  travel = (column(unsorted.step_x, count).abs().max(column(unsorted.step_y, count).abs()) / unit_of_travel)
               .min(kLongestTravel)
               .sum();
  return row_height;
}

void Tile::move_into_places(SortScratch& scratch) {
  const std::size_t count = flights.size();
  const Proxies& unsorted = scratch.proxies;
  proxies.reset(count);
  reserve_snugly(scratch.flights, count + count / 64);
  scratch.flights.resize(count);
  for (std::size_t index = 0; index < count; ++index) {
    const std::uint32_t place = scratch.place[index];
    scratch.flights[place] = flights[index];
    proxies.x[place] = unsorted.x[index];
    proxies.y[place] = unsorted.y[index];
    proxies.step_x[place] = unsorted.step_x[index];
    proxies.step_y[place] = unsorted.step_y[index];
    proxies.radius[place] = unsorted.radius[index];
  }
  // Trading buffers saves a copy, but a small tile must not walk off with a large one.
  if (scratch.flights.capacity() < count + count / 2) {
    flights.swap(scratch.flights);
  } else {
    flights = scratch.flights;
  }

  for (std::vector<float>* anchors : {&anchor_x_, &anchor_y_}) reserve_snugly(*anchors, count);
  anchor_x_.assign(proxies.x.begin(), proxies.x.begin() + size());
  anchor_y_.assign(proxies.y.begin(), proxies.y.begin() + size());
  const std::uint32_t held = grid.size();
  margin = 0;
  if (held == 0) return;
  const auto step_x = column(proxies.step_x, held);
  const auto step_y = column(proxies.step_y, held);
  Eigen::Map<Eigen::ArrayXf> x(anchor_x_.data(), held);
  Eigen::Map<Eigen::ArrayXf> y(anchor_y_.data(), held);
  x += 0.5F * step_x;
  y += 0.5F * step_y;
  margin = (column(proxies.radius, held) + 0.5F * step_x.abs().max(step_y.abs())).maxCoeff() + rounding_;
  cell_bounds =
      Bounds{to_frame(x.minCoeff(), y.minCoeff()), to_frame(x.maxCoeff(), y.maxCoeff())}.grown(margin * unit_);
}

void Tile::hold_loose(const Window& window, std::uint32_t place, const Sweep& sweep) {
  loose_bounds.include(sweep.bounds());
  if (place < grid.size() && std::ranges::find(strays, place) == strays.end()) strays.push_back(place);
  const Vec2 anchor = to_frame(anchor_x_[place], anchor_y_[place]);
  if (!Bounds{anchor, anchor}.grown(window.period * kUnbrokenShare).contains(sweep.path())) {
    // Its next flight may be taken in another image, and then the proxy says nothing of the log.
    proxies.swerve[place] = std::numeric_limits<float>::infinity();
  }
}

Sweep Tile::envelope(std::uint32_t place) const {
  const double radius = (proxies.radius[place] + proxies.swerve[place] * std::max(0.0F, proxies.born[place])) * unit_;
  return {.position = to_frame(proxies.x[place], proxies.y[place]),
          .step = Vec2{proxies.step_x[place], proxies.step_y[place]} * unit_,
          .half_size = {radius, radius},
          .radius = radius,
          .start = 0,
          .duration = 1,
          .slack = 0};
}

Bounds Tile::envelope_bounds(std::uint32_t place) const {
  const Vec2 anchor = to_frame(anchor_x_[place], anchor_y_[place]);
  const Bounds allowed = Bounds{anchor, anchor}.grown(margin * unit_);
  const Bounds swept = envelope(place).bounds();
  // In this order of arguments, a NaN in the envelope leaves what is allowed.
  return {{std::max(allowed.low.x, swept.low.x), std::max(allowed.low.y, swept.low.y)},
          {std::min(allowed.high.x, swept.high.x), std::min(allowed.high.y, swept.high.y)}};
}

}  // namespace carom::exact
