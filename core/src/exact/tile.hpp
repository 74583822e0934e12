// A tile: some thousands of bodies that lie together, with a grid of their own and a log of their ended flights.
#pragma once

#include <vector>

#include "broadphase/grid.hpp"
#include "exact/window.hpp"
#include "narrowphase/filter.hpp"

namespace carom::exact {

struct Node;

/// Where a body is kept, for the length of one window.
struct Address {
  std::uint32_t tile;
  std::uint32_t place;
};

/// Working memory of Tile::sort(), for one thread.
struct SortScratch {
  Proxies proxies;
  std::vector<float> anchor_x, anchor_y;
  std::vector<std::uint32_t> place;
  std::vector<Flight> flights;
};

/// Makes room for `size` items. A tile's size drifts by a few at a time, and doubling would waste half the memory.
template <class Item>
void reserve_snugly(std::vector<Item>& items, std::size_t size) {
  if (items.capacity() < size) items.reserve(size + size / 16 + 16);
}

/// Each body is sorted into the cell of its anchor, its position in the middle of the window, and stays within
/// `margin` of that. A body that is too large or too fast to do so is loose: every query near the loose bodies tests
/// them all, so one giant or bullet does not widen the other queries.
class Tile {
 public:
  /// Begins a window: forgets the log, and sorts the bodies and makes their proxies. `home` is where the tile lies.
  void sort(const Window& window, Vec2 home, SortScratch& scratch);
  /// Begins a window that has no use for the grid.
  void forget_log();

  /// Makes `sweep` the proxy of a body, and widens the margin or the loose bounds to hold it. First moves `sweep` by
  /// whole periods to be near the body's last one, and returns whether it had to.
  bool publish(const Window& window, std::uint32_t place, Sweep& sweep);

  /// The whole periods that bring a position of a body nearest to its anchor.
  [[nodiscard]] Vec2 shift_home(const Window& window, std::uint32_t place, Vec2 position) const {
    return window.shift_towards(to_frame(anchor_x_[place], anchor_y_[place]), position);
  }

  /// Adds to the latest query the runs of the bodies in cells, or of the loose ones, that may enter `bounds`.
  void query_cells(Filter& filter, const Bounds& bounds) const {
    if (bounds.overlaps(cell_bounds)) filter.add_runs(grid, to_box(bounds).grown(margin));
  }
  void query_loose(Filter& filter, const Bounds& bounds) const {
    if (!bounds.overlaps(loose_bounds)) return;
    filter.add_run({grid.size(), size()});
    for (const std::uint32_t place : strays) filter.add_run({place, place + 1});
  }
  [[nodiscard]] Query query(const Sweep& sweep, std::uint32_t query_number) const;

  /// A sweep that holds all that a body in a cell has done in this window.
  [[nodiscard]] Sweep envelope(std::uint32_t place) const;
  /// Bounds that hold the same.
  [[nodiscard]] Bounds envelope_bounds(std::uint32_t place) const;

  template <class Visit>
  void for_each_loose(Visit visit) const {
    for (std::uint32_t place = grid.size(); place < size(); ++place) visit(place);
    for (const std::uint32_t place : strays) visit(place);
  }

  /// Copies a body's flight to the log, as an event with the body at `partner` is about to end it.
  Flight& end_flight(std::uint32_t place, Address partner, std::span<const double> spins) {
    if (log.size() == log.capacity()) grow_log();
    Flight& flight = flights[place];
    log.push_back(flight);
    log_partners.push_back(partner);
    if (!spins.empty()) log_spins.push_back(spins[flight.id]);
    flight.stamp = static_cast<std::int32_t>(log.size() - 1);
    return flight;
  }
  /// Takes back a body's last event, for that body alone.
  void reopen_flight(std::uint32_t place, std::span<double> spins) {
    Flight& flight = flights[place];
    if (!spins.empty()) spins[flight.id] = log_spins[flight.stamp];
    flight = log[flight.stamp];
  }
  /// The flight that came before, if that ended in this window.
  [[nodiscard]] const Flight* previous(const Flight& flight) const {
    return flight.stamp < 0 ? nullptr : &log[flight.stamp];
  }
  /// Calls `visit` with each flight that a body has in the window, and the times from and until which, latest first.
  template <class Visit>
  void for_each_flight(const Window& window, std::uint32_t place, Visit visit) const {
    double until = window.end;
    for (const Flight* flight = &flights[place]; flight != nullptr; flight = previous(*flight)) {
      visit(*flight, std::max(window.start, flight->time), until);
      until = flight->time;
    }
  }
  /// Returns every body to the flight that it began the window on.
  void roll_back(std::span<double> spins);

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(flights.size()); }
  [[nodiscard]] Bounds bounds() const {
    Bounds both = cell_bounds;
    both.include(loose_bounds);
    return both;
  }
  /// Into the tile's float coordinates, rounding to nearest.
  [[nodiscard]] Box to_box(const Bounds& bounds) const {
    const Vec2 low = (bounds.low - origin_) * scale_;
    const Vec2 high = (bounds.high - origin_) * scale_;
    return {static_cast<float>(low.x), static_cast<float>(low.y), static_cast<float>(high.x),
            static_cast<float>(high.y)};
  }

  /// Current flights. A flight's stamp is the place in `log` of the one before it, or -1. The log only grows in a
  /// window, even through an undo, so no two flights of a body have the same stamp.
  std::vector<Flight> flights;
  std::vector<Flight> log;
  std::vector<Address> log_partners;
  std::vector<double> log_spins;  ///< Empty in a world without spins.

  Grid grid;
  Proxies proxies;
  float margin = 0;
  std::vector<std::uint32_t> strays;  ///< Bodies in cells that have come loose since the sort.
  Bounds cell_bounds;                 ///< Of all that the bodies in cells do, in the window's frame.
  Bounds loose_bounds;
  bool blurred = false;  ///< Some body may reach its precision_limit().
  double travel = 0;     ///< The bodies' steps in units of their spacing, summed.
  bool crowded = false;  ///< The bodies may be too uneven for one grid.

  std::optional<Bounds> resting_bounds;  ///< Of the bodies between two windows, in the world, once asked for.
  Node* node = nullptr;
  std::uint32_t number = 0;
  std::uint32_t first_body = 0;  ///< How many bodies the tiles of lower number have.

 private:
  Box make_proxies(const Window& window, Vec2 home, Proxies& unsorted);
  float choose_anchors(const Window& window, const Box& extent, SortScratch& scratch);
  void move_into_places(SortScratch& scratch);
  void hold_loose(const Window& window, std::uint32_t place, const Sweep& sweep);
  void grow_log();
  [[nodiscard]] Vec2 to_frame(double x, double y) const { return origin_ + Vec2{x, y} * unit_; }

  Vec2 origin_;       ///< Of the float coordinates, in the window's frame,
  double unit_ = 1;   ///< their unit,
  double scale_ = 1;  ///< and its reciprocal.
  float widest_margin_ = 0;
  float rounding_ = 0;  ///< Of a float coordinate anywhere in the cells.
  std::vector<float> anchor_x_, anchor_y_;
};

/// One body, for the length of one window.
struct Body {
  Tile* tile;
  std::uint32_t place;

  [[nodiscard]] Flight& flight() const { return tile->flights[place]; }
  [[nodiscard]] Address address() const { return {tile->number, place}; }
  /// A number below the count of bodies.
  [[nodiscard]] std::uint32_t index() const { return tile->first_body + place; }
};

/// The radius of a disk in floats, with the padding for its coordinates and its travel.
inline float padded_radius(double radius, Vec2 position, Vec2 step, double duration) {
  // Past this the square of a step would overflow, so the disk must pass every test.
  constexpr double kLongestStep = 1e18;
  const double speed = taxicab_length(step);
  if (speed > kLongestStep) return std::numeric_limits<float>::infinity();
  return static_cast<float>(radius + kFloatPadding * (radius + taxicab_length(position) + speed * duration));
}

inline Query Tile::query(const Sweep& sweep, std::uint32_t query_number) const {
  const Vec2 position = (sweep.position - origin_) * scale_;
  const Vec2 step = sweep.step * scale_;
  return {.x = static_cast<float>(position.x),
          .y = static_cast<float>(position.y),
          .step_x = static_cast<float>(step.x),
          .step_y = static_cast<float>(step.y),
          .radius = padded_radius(sweep.radius * scale_, position, step, sweep.duration),
          .start = static_cast<float>(sweep.start),
          .duration = static_cast<float>(sweep.duration),
          .number = query_number};
}

inline bool Tile::publish(const Window& window, std::uint32_t place, Sweep& sweep) {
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
  const float radius = padded_radius(sweep.radius * scale_ + kFloatPadding * swerve, position, step, 1);
  proxies.radius[place] = std::max(proxies.radius[place], radius);
  proxies.x[place] = static_cast<float>(position.x);
  proxies.y[place] = static_cast<float>(position.y);
  proxies.step_x[place] = static_cast<float>(step.x);
  proxies.step_y[place] = static_cast<float>(step.y);
  proxies.swerve[place] = static_cast<float>(swerve * (1 + kFloatPadding));
  proxies.born[place] = static_cast<float>(window.fraction(flights[place].time));

  const Bounds bounds = sweep.bounds();
  const Box box = to_box(bounds);
  const float stray = std::max(std::max(anchor_x_[place] - box.left, box.right - anchor_x_[place]),
                               std::max(anchor_y_[place] - box.bottom, box.top - anchor_y_[place]));
  if (place < grid.size() && stray <= widest_margin_) {
    margin = std::max(margin, stray + rounding_);
    cell_bounds.include(bounds);
  } else {
    hold_loose(window, place, sweep);
  }
  return shift != Vec2{};
}

}  // namespace carom::exact
