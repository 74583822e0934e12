#include "exact/tile.hpp"

#include <algorithm>

#include "parallel/loops.hpp"

namespace carom::exact {

namespace {

/// The radius of a disk in floats, with the padding for its coordinates and its travel.
float padded_radius(double radius, Vec2 position, Vec2 step, double duration) {
  const double speed = taxicab_length(step);
  if (speed > kLongestStep) return std::numeric_limits<float>::infinity();
  return static_cast<float>(radius + kFloatPadding * (radius + taxicab_length(position) + speed * duration));
}

}  // namespace

Query Tile::query(const Sweep& sweep, std::uint32_t query_number) const {
  const Vec2 position = (sweep.position - origin_) * scale_;
  const Vec2 step = sweep.step * scale_;
  const bool is_box = std::min(sweep.half_size.x, sweep.half_size.y) < sweep.radius;
  const auto half = [&](double size) {
    return is_box ? padded_radius(size * scale_, position, step, sweep.duration) : 0;
  };
  return {.x = static_cast<float>(position.x),
          .y = static_cast<float>(position.y),
          .step_x = static_cast<float>(step.x),
          .step_y = static_cast<float>(step.y),
          .radius = padded_radius(sweep.radius * scale_, position, step, sweep.duration),
          .start = static_cast<float>(sweep.start),
          .duration = static_cast<float>(sweep.duration),
          .number = query_number,
          .half_width = half(sweep.half_size.x),
          .half_height = half(sweep.half_size.y)};
}

void Tile::query_loose(Filter& filter, const FloatBox& box) const {
  const auto is_near = [&](const FloatBox& held) { return held.overlaps(box); };
  const auto first = std::ranges::find_if(loose_boxes, is_near);
  if (first != loose_boxes.end()) {
    const auto end = std::find_if(loose_boxes.rbegin(), loose_boxes.rend(), is_near).base();
    filter.add_run({grid.size() + static_cast<std::uint32_t>(first - loose_boxes.begin()),
                    grid.size() + static_cast<std::uint32_t>(end - loose_boxes.begin())});
  }
  for (const std::uint32_t place : strays) filter.add_run({place, place + 1});
}

bool Tile::set_proxy(const Window& window, std::uint32_t place, double birth, Sweep& sweep) {
  Vec2 shift;
  if (window.periodic) {
    shift = shift_home(window, place, sweep.position);
    sweep.position += shift;
  }
  const Vec2 step = sweep.step * scale_;
  const Vec2 position = (sweep.position - origin_) * scale_ - step * sweep.start;
  const Vec2 turn = step - Vec2{proxies.step_x[place], proxies.step_y[place]};
  const double swerve = proxies.swerve[place] + taxicab_length(turn);
  // The radius never shrinks, because the proxy also stands for the flights in the log.
  const float radius =
      padded_radius(sweep.radius * scale_ + (kFloatPadding + 2 * window.sag()) * swerve, position, step, 1);
  proxies.radius[place] = std::max(proxies.radius[place], radius);
  proxies.x[place] = static_cast<float>(position.x);
  proxies.y[place] = static_cast<float>(position.y);
  proxies.step_x[place] = static_cast<float>(step.x);
  proxies.step_y[place] = static_cast<float>(step.y);
  proxies.swerve[place] = static_cast<float>(swerve * (1 + kFloatPadding));
  proxies.born[place] = static_cast<float>(window.fraction(birth));
  return shift != Vec2{};
}

Proxies Tile::lend_proxies() {
  CAROM_ASSERT(loose_bounds.empty());
  restoring_ = std::make_unique<std::mutex>();
  return std::exchange(proxies, {});
}

bool Tile::restore_proxies(const Window& window) {
  const std::scoped_lock lock(*restoring_);
  if (has_proxies()) return false;
  proxies.reset(size());
  std::vector<const Flight*> history;
  for (std::uint32_t place = 0; place < size(); ++place) {
    for (const Flight* flight = &flights[place]; flight != nullptr; flight = previous(*flight))
      history.push_back(flight);
    for (bool is_first = true; !history.empty(); history.pop_back(), is_first = false) {
      const Flight& flight = *history.back();
      Sweep sweep = window.sweep(flight, std::max(window.start, flight.time), window.end);
      set_proxy(window, place, flight.time, sweep);
      if (is_first) proxies.swerve[place] = 0;
    }
  }
  return true;
}

bool Tile::publish(const Window& window, std::uint32_t place, Sweep& sweep) {
  const bool shifted = set_proxy(window, place, flights[place].time, sweep);
  const FloatBox box = to_box(sweep.bounds());
  const float stray = std::max(std::max(anchors[place].x - box.left, box.right - anchors[place].x),
                               std::max(anchors[place].y - box.bottom, box.top - anchors[place].y));
  if (place < grid.size() && stray <= widest_margin_) {
    widen_margin(stray);
  } else {
    hold_loose(window, place, sweep);
  }
  return shifted;
}

void Tile::forget_log() {
  clear_log();
  for (Flight& flight : flights) flight.stamp = -1;
}

void Tile::clear_log() {
  // A burst of hits in one tile must not cost memory for ever.
  const std::size_t enough = log_size_after(logged);
  if (log.size() > enough + enough / 4 + 256) {
    log = std::vector<Flight>(enough);
    log_partners = std::vector<std::uint32_t>(enough);
  }
  logged = reopened = 0;
  log_spins.clear();
  fixed_hitters.clear();
}

// Logs that all outgrew their first size would leave the heap full of holes.
std::size_t Tile::log_size_after(std::size_t entries) const {
  constexpr double kSpareFlightsPerBody = 0.22;
  const auto usual = static_cast<std::size_t>((flights_per_body + kSpareFlightsPerBody) * size());
  return std::max(entries + entries / 12, usual) + 16;
}

void Tile::grow_log(std::size_t entries) {
  const std::size_t size = log_size_after(entries);
  log.reserve(size);
  log.resize(size);
  log_partners.reserve(size);
  log_partners.resize(size);
}

void Tile::roll_back() {
  for (std::uint32_t place = 0; place < size(); ++place) {
    while (flights[place].stamp >= 0) reopen_flight(place);
  }
}

void Tile::erase(std::uint32_t place) {
  flights[place] = flights.back();
  flights.pop_back();
  if (spins.empty()) return;
  spins[place] = spins.back();
  spins.pop_back();
}

void stamp_places(std::span<Flight> flights) {
  for_each_in_runs(std::ssize(flights),
                   [&](std::int64_t place) { flights[place].stamp = static_cast<std::int32_t>(place); });
}

void Tile::gather_spins(std::span<const double> by_stamp) {
  spins.resize(by_stamp.empty() ? 0 : flights.size());
  for (std::size_t place = 0; place < spins.size(); ++place) spins[place] = by_stamp[flights[place].stamp];
}

void Tile::hold_loose(const Window& window, std::uint32_t place, const Sweep& sweep) {
  loose_bounds.include(sweep.bounds());
  if (place >= grid.size()) {
    FloatBox& held = loose_boxes[place - grid.size()];
    const FloatBox box = to_box(sweep.bounds());
    held = {std::min(held.left, box.left), std::min(held.bottom, box.bottom), std::max(held.right, box.right),
            std::max(held.top, box.top)};
  }
  if (place < grid.size() && std::ranges::find(strays, place) == strays.end()) strays.push_back(place);
  const Vec2 anchor = to_frame(anchors[place]);
  if (!Bounds{anchor, anchor}.grown(window.period * kUnbrokenShare).contains(sweep.path())) {
    // Its next flight may be taken in another image, and then the proxy says nothing of the log.
    proxies.swerve[place] = std::numeric_limits<float>::infinity();
  }
}

Sweep Tile::sweep_of(const Query& query) const {
  const double radius = query.radius * unit_;
  return {.position = to_frame({query.x, query.y}),
          .step = Vec2{query.step_x, query.step_y} * unit_,
          .half_size = {radius, radius},
          .radius = radius,
          .start = query.start,
          .duration = query.duration,
          .slack = 0};
}

Sweep Tile::envelope(std::uint32_t place) const {
  const float radius = proxies.radius[place] + proxies.swerve[place] * std::max(0.0F, proxies.born[place]);
  return sweep_of({proxies.x[place], proxies.y[place], proxies.step_x[place], proxies.step_y[place], radius, 0, 1});
}

Bounds Tile::envelope_bounds(std::uint32_t place) const {
  const Vec2 anchor = to_frame(anchors[place]);
  return intersection(Bounds{anchor, anchor}.grown(margin * unit_), envelope(place).bounds());
}

}  // namespace carom::exact
