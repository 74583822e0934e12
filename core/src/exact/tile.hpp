// A tile: some thousands of bodies that lie together, with a grid of their own and a log of their ended flights.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "broadphase/grid.hpp"
#include "exact/single_event.hpp"
#include "narrowphase/filter.hpp"

namespace carom::exact {

struct Node;

/// A flight in a tile's floats, drawn out to the whole window.
struct Line {
  float x, y, step_x, step_y;
};

/// Working memory of Tile::sort(), for one thread. All but `sorted_lines` and `order` are in the order before the sort.
struct SortScratch {
  std::vector<Line> lines, sorted_lines;
  std::vector<float> radius, stride, stray, anchor_x, anchor_y;
  std::vector<std::uint32_t> place, order;
  std::vector<Flight> flights;
  std::vector<double> spins;

  void reset(std::size_t count) {
    if (place.size() >= count) return;
    for (auto* column : {&lines, &sorted_lines}) column->resize(count + Proxies::kOverhang);
    for (auto* column : {&radius, &stride, &stray, &anchor_x, &anchor_y}) column->resize(count);
    for (auto* column : {&place, &order}) column->resize(count);
  }
};

/// Takes flights to the lines of one tile.
struct Projection {
  double start;
  Vec2 origin;
  Vec2 frame_velocity;
  double scale;
  double step_scale;
  double shear_rate;
  double length;

  template <class Motion>
  [[nodiscard]] Line line(const Motion& motion, const Flight& flight) const {
    const Vec2 position = (motion.position_at(flight, start) - origin) * scale;
    Vec2 step = (motion.velocity_at(flight, start) - frame_velocity) * step_scale;
    if (shear_rate != 0) step.x -= shear_rate * step_scale * motion.position_at(flight, start + length).y;
    return {static_cast<float>(position.x), static_cast<float>(position.y), static_cast<float>(step.x),
            static_cast<float>(step.y)};
  }
  [[nodiscard]] Projection shifted(Vec2 shift) const {
    return {start, origin - shift, frame_velocity, scale, step_scale, shear_rate, length};
  }
};

struct Point {
  float x, y;
};

/// Past this the square of a step would overflow a float.
inline constexpr double kLongestStep = 1e16;

/// Makes room for `size` items. A tile's size drifts by a few at a time, and doubling would waste half the memory.
template <class Item>
void reserve_snugly(std::vector<Item>& items, std::size_t size) {
  if (items.capacity() < size) items.reserve(size + size / 16 + 16);
}

/// Each body is sorted into the cell of its anchor, its position in the middle of that window, and stays within
/// `margin` of that. A body that is too large or too fast to do so is loose: every query near the loose bodies tests
/// them all, so one giant or bullet does not widen the other queries.
class Tile {
 public:
  /// Begins a window: forgets the log, and sorts the bodies and makes their proxies. `home` is where the tile lies.
  /// Returns whether the last sort has served again.
  bool sort(const Window& window, Vec2 home, SortScratch& scratch);
  /// Begins a window that has been given up, and so has no use for the grid.
  void forget_log();

  /// Makes `sweep` the proxy of a body, and widens the margin or the loose bounds to hold it. First moves `sweep` by
  /// whole periods to be near the body's last one, and returns whether it had to.
  bool publish(const Window& window, std::uint32_t place, Sweep& sweep);

  /// A tile that no later join is likely to reach lends its proxies to the next, which saves a fifth of the memory.
  [[nodiscard]] bool has_proxies() const { return !proxies.x.empty(); }
  [[nodiscard]] Proxies lend_proxies();
  /// Makes them anew from the log if they are lent, and returns whether it did. Tasks that only read may call it at
  /// once.
  bool need_proxies(const Window& window) { return restoring_ != nullptr && restore_proxies(window); }

  /// Makes the margin hold a body that strays this far from its anchor.
  void widen_margin(float stray) {
    if (stray + rounding_ <= margin) return;
    margin = stray + rounding_;
    cell_bounds = anchor_bounds_.grown(margin * unit_);
  }
  [[nodiscard]] float widest_margin() const { return widest_margin_; }
  /// The radii that sort() gives are padded for flights that stay within the widest margin and swerve by up to this.
  [[nodiscard]] float padded_swerve() const { return padded_swerve_; }
  [[nodiscard]] Projection projection(const Window& window) const {
    return {window.start, origin_, window.frame_velocity(), scale_, window.length * scale_, window.model.box.shear_rate,
            window.length};
  }
  /// Whether a body has been further than all in the cells together, or is larger: a bullet or a giant.
  [[nodiscard]] bool is_wide(std::uint32_t place) const {
    if (place < grid.size()) return false;
    const FloatBox& box = loose_boxes[place - grid.size()];
    return (box.right - box.left + box.top - box.bottom) * unit_ > taxicab_length(cell_bounds.size());
  }
  /// Whether no two bodies can touch in two periodic images within the window.
  [[nodiscard]] bool has_one_image(const Window& window) const {
    const Vec2 room = window.period * 0.5 - bounds().size();
    return std::min(room.x, room.y) > 0 ||
           (loose_bounds.empty() && 8 * margin * unit_ < std::min(window.period.x, window.period.y));
  }

  /// Whether that is sure of any two that stay within the widest margin.
  [[nodiscard]] bool is_far_from_its_images(const Window& window) const {
    return 8 * widest_margin_ * unit_ < std::min(window.period.x, window.period.y);
  }

  /// Whether whole cells lie past a periodic side, so that many of the flights are a period from their proxies.
  [[nodiscard]] bool has_left_the_box(const Window& window) const {
    const Vec2 beyond = anchor_bounds_.high - window.period;
    return std::max(beyond.x, beyond.y) > widest_margin_ * unit_;
  }

  /// The whole periods that bring a position of a body nearest to its anchor.
  [[nodiscard]] Vec2 shift_home(const Window& window, std::uint32_t place, Vec2 position) const {
    return window.shift_towards(to_frame(anchors[place]), position);
  }

  /// Adds to the latest query the runs of the bodies in cells that may enter `bounds`.
  void query_cells(Filter& filter, const Bounds& bounds) const {
    if (bounds.overlaps(cell_bounds)) filter.add_runs(grid, to_box(bounds).grown(margin));
  }
  /// Adds to it runs that hold the loose bodies that may enter `box`.
  void query_loose(Filter& filter, const FloatBox& box) const;
  [[nodiscard]] Query query(const Sweep& sweep, std::uint32_t query_number) const;

  /// The sweep of a query in the tile's floats.
  [[nodiscard]] Sweep sweep_of(const Query& query) const;
  /// A sweep that holds all that a body in a cell has done in this window.
  [[nodiscard]] Sweep envelope(std::uint32_t place) const;
  /// Bounds that hold the same.
  [[nodiscard]] Bounds envelope_bounds(std::uint32_t place) const;

  template <class Visit>
  void for_each_loose(Visit visit) const {
    for (std::uint32_t place = grid.size(); place < size(); ++place) visit(place);
    for (const std::uint32_t place : strays) visit(place);
  }

  /// Makes room in the log for this many more flights.
  void expect_ends(std::size_t count) {
    if (logged + count > log.size()) [[unlikely]]
      grow_log(logged + count);
    if (logs_contributions) log_contributions.resize(log.size());
  }
  /// Asks for the next entries of the log, which has left the cache since the last window.
  void prefetch_log(std::size_t count) const {
    for (std::size_t entry = logged, end = std::min(logged + count, log.size()); entry < end; ++entry) {
      __builtin_prefetch(&log[entry], 1, 2);
    }
  }
  /// Copies a body's flight to the log, as an event with the body of index `partner` is about to end it.
  [[gnu::always_inline]] Flight& end_flight(std::uint32_t place, std::uint32_t partner) {
    Flight& flight = flights[place];
    const std::size_t entry = logged++;
    log_partners[entry] = partner;
    log[entry] = flight;
    flight.stamp = static_cast<std::int32_t>(entry);
    if (!spins.empty()) [[unlikely]]
      log_spins.push_back(spins[place]);
    return flight;
  }
  /// Where to note what the event that began `flight` has added to the tally, if that is noted.
  [[nodiscard]] Contribution* contribution_of(const Flight& flight) {
    return logs_contributions ? &log_contributions[flight.stamp] : nullptr;
  }
  /// Takes back a body's last event, for that body alone.
  void reopen_flight(std::uint32_t place) {
    Flight& flight = flights[place];
    CAROM_ASSERT(flight.stamp >= 0);
    if (!spins.empty()) spins[place] = log_spins[flight.stamp];
    flight = log[flight.stamp];
    ++reopened;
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
  void roll_back();

  /// Removes a body, and gives its place to the last.
  void erase(std::uint32_t place);
  /// Fills `spins` after the flights have been moved about, from the spins as they were at stamp_places().
  void gather_spins(std::span<const double> by_stamp);
  [[nodiscard]] double spin(std::uint32_t place) const { return spins.empty() ? 0 : spins[place]; }

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(flights.size()); }
  [[nodiscard]] Bounds bounds() const {
    Bounds both = cell_bounds;
    both.include(loose_bounds);
    return both;
  }
  /// Into the tile's float coordinates, rounding to nearest.
  [[nodiscard]] FloatBox to_box(const Bounds& bounds) const {
    const Vec2 low = (bounds.low - origin_) * scale_;
    const Vec2 high = (bounds.high - origin_) * scale_;
    return {static_cast<float>(low.x), static_cast<float>(low.y), static_cast<float>(high.x),
            static_cast<float>(high.y)};
  }

  /// Current flights. A flight's stamp is the place in `log` of the one before it, or -1. The log only grows in a
  /// window, even through an undo, so no two flights of a body have the same stamp.
  std::vector<Flight> flights;
  std::vector<double> spins;  ///< By place. Empty in a world without spin or friction, where every hit is smooth.
  std::size_t logged = 0;     ///< How much of the log is in use.
  std::size_t reopened = 0;   ///< How much of that has been undone.
  std::vector<Flight> log;
  std::vector<std::uint32_t> log_partners;  ///< By Body::index().
  /// Only in a window that runs ahead: for each event, beside the flight that it ended of its body of lower id.
  std::vector<Contribution> log_contributions;
  bool logs_contributions = false;
  double flights_per_body = 0;               ///< That the window is meant to log.
  std::vector<std::uint32_t> fixed_hitters;  ///< The places of bodies that have met something fixed, with repeats.
  std::vector<double> log_spins;             ///< Empty in a world without spins.

  Grid grid;
  Proxies proxies;
  std::vector<Point> anchors;
  float margin = 0;
  std::vector<std::uint32_t> strays;  ///< Bodies in cells that have come loose since the sort.
  Bounds cell_bounds;                 ///< Of all that the bodies in cells do, in the window's frame.
  Bounds loose_bounds;
  std::vector<FloatBox> loose_boxes;  ///< The same for each body that is not in a cell.
  Bounds clear;                       ///< See Window::clear_box(). Empty if the tile is blurred.
  bool blurred = false;               ///< Some body may reach its precision_limit().
  double travel = 0;                  ///< The bodies' steps in units of their spacing, summed.
  bool crowded = false;               ///< The bodies may be too uneven for one grid.
  /// The bodies have hardly moved since the last sort. It is a hint, which sort() checks.
  bool may_keep_places = false;

  std::vector<std::uint32_t> leaving;    ///< Places, rising, of the bodies that may end the window outside its region.
  std::optional<Bounds> resting_bounds;  ///< Of the bodies between two windows, in the world, once asked for.
  Node* node = nullptr;
  Node* block = nullptr;  ///< The one that it is in, in this window: see Crew.
  bool is_copy = false;   ///< Its bodies belong to another part of the world: see Tiling::graft().
  std::uint32_t number = 0;
  std::uint32_t first_body = 0;  ///< How many bodies the tiles of lower number have.

 private:
  /// Within this share of a period from its anchor, the nearest image of a body follows an unbroken path.
  static constexpr double kUnbrokenShare = 0.4;

  bool restore_proxies(const Window& window);
  void clear_log();
  void choose_places(const Window& window, Vec2 home, SortScratch& scratch);
  bool keep_places(const Window& window, SortScratch& scratch);
  float find_strays(SortScratch& scratch) const;
  double project_all(const Window& window, SortScratch& scratch) const;
  void find_strides(SortScratch& scratch) const;
  [[nodiscard]] double travel_of(SortScratch& scratch) const;
  void set_lines(std::span<const Line> lines);
  template <class Motion>
  double make_lines(const Window& window, const Motion& motion, SortScratch& scratch) const;
  FloatBox bring_home(const Window& window, Vec2 home, SortScratch& scratch) const;
  float choose_rows(const Window& window, const FloatBox& extent, SortScratch& scratch);
  void pad_radii(const Window& window, const FloatBox& extent, double oldest, SortScratch& scratch);
  void choose_anchors(SortScratch& scratch) const;
  void move_into_places(SortScratch& scratch);
  bool set_proxy(const Window& window, std::uint32_t place, double birth, Sweep& sweep);
  void hold_loose(const Window& window, std::uint32_t place, const Sweep& sweep);
  [[nodiscard]] std::size_t log_size_after(std::size_t entries) const;
  void grow_log(std::size_t entries);
  [[nodiscard]] Vec2 to_frame(Point point) const { return origin_ + Vec2{point.x, point.y} * unit_; }

  Vec2 origin_;       ///< Of the float coordinates, in the window's frame,
  double unit_ = 1;   ///< their unit,
  double scale_ = 1;  ///< and its reciprocal.
  float spacing_ = 1;
  float widest_margin_ = 0;
  float padded_swerve_ = 0;
  float rounding_ = 0;  ///< Of a float coordinate anywhere in the cells.
  Bounds anchor_bounds_;
  std::unique_ptr<std::mutex> restoring_;  ///< Only in a window in which it has lent its proxies.
};

/// Between windows, lets each flight's stamp carry its present place, for Tile::gather_spins().
void stamp_places(std::span<Flight> flights);

/// One body, for the length of one window.
struct Body {
  Tile* tile;
  std::uint32_t place;

  [[nodiscard]] Flight& flight() const { return tile->flights[place]; }
  [[nodiscard]] double* spin() const { return tile->spins.empty() ? nullptr : &tile->spins[place]; }
  /// A number below the count of bodies.
  [[nodiscard]] std::uint32_t index() const { return tile->first_body + place; }
};

/// A body's current flight, which is yet to be tested from time `from` on.
struct Untested {
  Body body;
  double from;
  /// The ball of the same tile that it has just left, if any: the filter need not pass that one.
  std::uint32_t partner_place = Query::kNoPlace;
};

}  // namespace carom::exact
