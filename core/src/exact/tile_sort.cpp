// The start of a window for one tile: proxies, anchors, and the sort into the grid.
#include <Eigen/Core>

#include "collision/ball_pair.hpp"
#include "exact/sample.hpp"
#include "exact/tile.hpp"
#include "narrowphase/lanes.hpp"

namespace carom::exact {

namespace {

/// A tile's reach is at least this many spacings,
constexpr float kReachSpacings = 1.2F;
/// and this many radii and typical steps. That is half the side of nearly every query's box, once it is grown by the
/// margin that a gas comes to.
constexpr float kReachRadii = 2.1F;
constexpr float kReachSteps = 2.2F;
/// A body that would stray this many reaches from its anchor is loose.
constexpr float kWidestMarginReaches = 1.8F;
/// The share of a vector that a query's run in one row should fill. More would often spill into a second vector.
constexpr float kRunFill = lanes::kCount > 8 ? 0.55F : 0.7F;
constexpr float kColumnsPerRowHeight = 6;
/// Steps count towards Tile::travel up to this many spacings, so that one bullet does not shorten every window.
constexpr float kLongestTravel = 30;

/// Only radii are at hand here, and a block may be this much thinner than its radius.
constexpr float kThinnestBlock = 1e-3F;

/// A body may swerve by this many of the longest steps in its tile before it needs a padding of its own.
constexpr float kPaddedStrides = 16;

auto column(std::vector<float>& values, std::size_t count) {
  return Eigen::Map<Eigen::ArrayXf>(values.data(), static_cast<Eigen::Index>(count));
}

FloatBox extent_of(std::span<const Line> lines) {
  const auto values = [&](std::size_t index) { return Eigen::Map<const Eigen::Array4f>(&lines[index].x); };
  // From both ends at once, so that each comparison need not wait for the last.
  Eigen::Array4f low = values(0);
  Eigen::Array4f high = low;
  for (std::size_t front = 0; 2 * front < lines.size(); ++front) {
    const std::size_t back = lines.size() - 1 - front;
    low = low.min(values(front).min(values(back)));
    high = high.max(values(front).max(values(back)));
  }
  return {low[0], low[1], high[0], high[1]};
}

}  // namespace

bool Tile::sort(const Window& window, Vec2 home, SortScratch& scratch) {
  CAROM_ASSERT(spins.empty() || spins.size() == flights.size());
  clear_log();
  restoring_.reset();
  strays.clear();
  loose_boxes.clear();
  cell_bounds = loose_bounds = {};
  travel = 0;
  if (flights.empty()) {
    grid = {};
    return false;
  }
  scratch.reset(flights.size());
  const bool kept = std::exchange(may_keep_places, false) && window.strain == 0 && grid.size() == size() &&
                    keep_places(window, scratch);
  if (!kept) choose_places(window, home, scratch);
  // Tiles that have followed a drift may lie in the next periodic image, where all is as in the box.
  const Vec2 image{home.x >= window.period.x ? window.period.x : 0, home.y >= window.period.y ? window.period.y : 0};
  const Bounds wanted = cell_bounds.grown(widest_margin_ * unit_).shifted(-image);
  clear = blurred ? Bounds{} : window.clear_box(wanted).shifted(image);
  return kept;
}

void Tile::choose_places(const Window& window, Vec2 home, SortScratch& scratch) {
  // Trading buffers would save this copy, but tiles differ in size, and the holes in the heap come to a third of it.
  scratch.flights = flights;
  const Vec2 first = window.model.position_at(flights[0], window.start);
  origin_ = first + window.shift_towards(home, first);
  unit_ = window.model.species_of(flights[0]).radius;
  scale_ = 1 / unit_;
  const double oldest = project_all(window, scratch);
  const FloatBox extent = bring_home(window, home, scratch);
  find_strides(scratch);
  const float row_height = choose_rows(window, extent, scratch);
  pad_radii(window, extent, oldest, scratch);
  choose_anchors(scratch);
  grid.sort(std::span(scratch.anchor_x).first(size()), std::span(scratch.anchor_y).first(size()), extent, row_height,
            std::span(scratch.place).first(size()), kColumnsPerRowHeight);
  move_into_places(scratch);
}

// Gives the bodies new proxies around their old anchors. Returns false if one has gone too far from its own.
bool Tile::keep_places(const Window& window, SortScratch& scratch) {
  const double oldest = project_all(window, scratch);
  find_strides(scratch);
  // If all goes well, this holds every body, and the origin too.
  pad_radii(window, to_box(anchor_bounds_).grown(widest_margin_), oldest, scratch);
  proxies.reset(size());
  std::copy_n(scratch.radius.begin(), size(), proxies.radius.begin());
  set_lines(scratch.lines);
  float stray = find_strays(scratch);
  if (stray > widest_margin_ && window.periodic) {
    for (std::uint32_t place = 0, count = size(); place < count; ++place) {
      if (scratch.stray[place] <= widest_margin_) continue;
      const Vec2 shift = shift_home(window, place, window.model.position_at(flights[place], window.start));
      scratch.lines[place] = projection(window).shifted(shift).line(window.model, flights[place]);
    }
    set_lines(scratch.lines);
    stray = find_strays(scratch);
  }
  if (stray > widest_margin_) return false;
  for (Flight& flight : flights) flight.stamp = -1;
  travel = travel_of(scratch);
  margin = 0;
  widen_margin(stray);
  return true;
}

// How far each proxy reaches from its anchor. Returns the greatest.
float Tile::find_strays(SortScratch& scratch) const {
  constexpr float kFar = std::numeric_limits<float>::infinity();
  const auto reach = [](float start, float step) { return std::abs(start + 0.5F * step) + 0.5F * std::abs(step); };
  float* __restrict const stray = scratch.stray.data();
  for (std::size_t place = 0, count = size(); place < count; ++place) {
    const float across = reach(proxies.x[place] - anchors[place].x, proxies.step_x[place]);
    const float up = reach(proxies.y[place] - anchors[place].y, proxies.step_y[place]);
    const float radius = proxies.radius[place];
    stray[place] = across + up + radius < kFar ? std::max(across, up) + radius : kFar;  // An overflow may leave NaN.
  }
  return column(scratch.stray, size()).maxCoeff();
}

// Makes the lines and the radii. Returns when the oldest flight began.
double Tile::project_all(const Window& window, SortScratch& scratch) const {
  const double oldest =
      with_motion(window.model, [&](const auto& motion) { return make_lines(window, motion, scratch); });
  for (std::size_t index = 0; window.swell != 1 && index < flights.size(); ++index) {
    scratch.radius[index] = scratch.radius[index] * static_cast<float>(window.swell) +
                            static_cast<float>(window.sag()) * std::abs(scratch.lines[index].step_y);
  }
  return oldest;
}

template <class Motion>
double Tile::make_lines(const Window& window, const Motion& motion, SortScratch& scratch) const {
  const Projection project = projection(window);
  const Species* const species = window.model.species.data();
  double oldest = window.start;
  for (std::size_t index = 0; index < flights.size(); ++index) {
    const Flight& flight = flights[index];
    scratch.lines[index] = project.line(motion, flight);
    double radius = species[flight.species].radius;
    if constexpr (!std::is_same_v<Motion, Coasting>) {
      radius += window.bend(species[flight.species]);
      oldest = std::min(oldest, flight.time);
    }
    scratch.radius[index] = static_cast<float>(radius * project.scale);
  }
  return oldest;
}

// Takes each body in the periodic image that is nearest to `home`, and returns the box around them.
FloatBox Tile::bring_home(const Window& window, Vec2 home, SortScratch& scratch) const {
  const FloatBox near = to_box(Bounds{home, home}.grown(window.period * 0.5));
  const FloatBox extent = extent_of(std::span(scratch.lines).first(size()));
  if (near.contains(extent)) return extent;
  const Projection project = projection(window);
  for (std::size_t index = 0; index < flights.size(); ++index) {
    Line& line = scratch.lines[index];
    if (near.contains({line.x, line.y, line.x, line.y})) continue;
    const Vec2 shift = window.shift_towards(home, window.model.position_at(flights[index], window.start));
    line = project.shifted(shift).line(window.model, flights[index]);
  }
  return extent_of(std::span(scratch.lines).first(size()));
}

void Tile::find_strides(SortScratch& scratch) const {
  for (std::size_t index = 0; index < flights.size(); ++index) {
    scratch.stride[index] = std::max(std::abs(scratch.lines[index].step_x), std::abs(scratch.lines[index].step_y));
  }
}

double Tile::travel_of(SortScratch& scratch) const {
  return (column(scratch.stride, size()) * (1 / spacing_)).min(kLongestTravel).sum();
}

// Returns the row height.
float Tile::choose_rows(const Window& window, const FloatBox& extent, SortScratch& scratch) {
  const float spacing = Grid::spacing(extent, size());
  const float radius = sampled_quantile<16>(size(), 0.75, [&](std::size_t at) { return scratch.radius[at]; });
  const float step = sampled_quantile<48>(size(), 0.6, [&](std::size_t at) { return scratch.stride[at]; });
  const float reach = std::max(kReachSpacings * spacing, kReachRadii * radius + kReachSteps * step);
  const double unbroken = kUnbrokenShare * std::min(window.period.x, window.period.y) * scale_;
  widest_margin_ = static_cast<float>(std::min<double>({kWidestMarginReaches * reach, unbroken, kLongestStep}));
  spacing_ = std::max(spacing, 2 * radius);
  travel = travel_of(scratch);
  // A query tests a whole vector in each row, however short its run there, so few tall rows are cheapest.
  return std::max(reach, kRunFill * lanes::kCount * spacing * (spacing / (2 * reach)));
}

// One padding serves every flight that stays within the widest margin and the padded swerve. Such a flight's step is
// at most its first step and that swerve.
void Tile::pad_radii(const Window& window, const FloatBox& extent, double oldest, SortScratch& scratch) {
  const float longest_stride = std::min(column(scratch.stride, size()).maxCoeff(), 2 * widest_margin_);
  padded_swerve_ = kPaddedStrides * longest_stride;
  const float longest_step = 2 * longest_stride + padded_swerve_;
  // The origin is inside the extent.
  const float furthest = extent.right - extent.left + extent.top - extent.bottom + 4 * widest_margin_ + longest_step;
  rounding_ = kFloatPadding * (furthest + 2 * longest_step);
  const auto blur = static_cast<float>(
      window.rounding(taxicab_length(origin_) + furthest * unit_, window.world_speed(longest_step * unit_), oldest) *
      scale_);
  auto radius = column(scratch.radius, size());
  const auto frame_slack = static_cast<float>(window.frame_slack() * scale_);
  blurred = blur > kThinnestBlock * radius.minCoeff();
  radius += (radius * static_cast<float>(Window::kRadiiAtPrecisionLimit)).min(blur) + (rounding_ + frame_slack);
}

void Tile::choose_anchors(SortScratch& scratch) const {
  const float widest = widest_margin_;
  for (std::size_t index = 0; index < flights.size(); ++index) {
    const float reach = scratch.radius[index] + 0.5F * scratch.stride[index];
    const Line& line = scratch.lines[index];
    const float anchor_x = line.x + 0.5F * line.step_x;
    scratch.anchor_y[index] = line.y + 0.5F * line.step_y;
    scratch.anchor_x[index] = reach <= widest ? anchor_x : std::numeric_limits<float>::quiet_NaN();
  }
}

// Reads whole vectors.
void Tile::set_lines(std::span<const Line> lines) {
  for (std::size_t first = 0, count = size(); first < count; first += lanes::kCount) {
    lanes::Disks line{};
    lanes::hn::LoadInterleaved4(lanes::kTag, &lines[first].x, line.x, line.y, line.step_x, line.step_y);
    lanes::store(line.x, &proxies.x[first]);
    lanes::store(line.y, &proxies.y[first]);
    lanes::store(line.step_x, &proxies.step_x[first]);
    lanes::store(line.step_y, &proxies.step_y[first]);
  }
}

void Tile::move_into_places(SortScratch& scratch) {
  const std::size_t count = flights.size();
  proxies.reset(count);
  reserve_snugly(anchors, count);
  anchors.resize(count);
  // Reading out of order and writing in order lets the processor see the writes coming.
  for (std::uint32_t index = 0; index < count; ++index) scratch.order[scratch.place[index]] = index;
  const Flight* const old = scratch.flights.data();
  Flight* const sorted = flights.data();
  const Line* const lines = scratch.lines.data();
  Line* const sorted_lines = scratch.sorted_lines.data();
  const float* const radii = scratch.radius.data();
  float* const sorted_radii = proxies.radius.data();
  const std::uint32_t* const order = scratch.order.data();
  for (std::size_t place = 0; place < count; ++place) {
    const std::uint32_t index = order[place];
    sorted[place] = old[index];
    sorted[place].stamp = -1;
    sorted_lines[place] = lines[index];
    sorted_radii[place] = radii[index];
  }
  set_lines(scratch.sorted_lines);
  scratch.spins = spins;
  for (std::size_t place = 0; place < spins.size(); ++place) spins[place] = scratch.spins[scratch.order[place]];

  const std::uint32_t held = grid.size();
  for (std::size_t place = held; place < count; ++place) anchors[place] = {proxies.x[place], proxies.y[place]};
  loose_boxes.assign(count - held, to_box({}));
  margin = 0;
  if (held == 0) return;
  const auto step_x = column(proxies.step_x, held);
  const auto step_y = column(proxies.step_y, held);
  auto x = column(scratch.anchor_x, held);
  auto y = column(scratch.anchor_y, held);
  x = column(proxies.x, held) + 0.5F * step_x;
  y = column(proxies.y, held) + 0.5F * step_y;
  for (std::size_t place = 0; place < held; ++place)
    anchors[place] = {scratch.anchor_x[place], scratch.anchor_y[place]};
  anchor_bounds_ = {to_frame({x.minCoeff(), y.minCoeff()}), to_frame({x.maxCoeff(), y.maxCoeff()})};
  widen_margin((column(proxies.radius, held) + 0.5F * step_x.abs().max(step_y.abs())).maxCoeff());
}

}  // namespace carom::exact
