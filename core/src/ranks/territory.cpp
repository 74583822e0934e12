#include "ranks/territory.hpp"

namespace carom::ranks {
namespace {

using exact::Tile;

/// Between neighbours, if the bodies were spread evenly.
double spacing_of(const Tile& tile) {
  if (tile.size() == 0) return 0;
  const Vec2 size = (tile.cell_bounds.empty() ? tile.loose_bounds : tile.cell_bounds).size();
  return std::sqrt(size.x / tile.size()) * std::sqrt(size.y);
}

}  // namespace

void read_legs(exact::Body body, Instant end, std::vector<Leg>& legs) {
  const Tile& tile = *body.tile;
  legs.clear();
  for (Leg leg{body.flight(), tile.spin(body.place)};;) {
    const std::int32_t stamp = leg.flight.stamp;
    if (stamp < 0 || Instant::of(birth_key(leg.flight)) <= end) legs.push_back(leg);
    if (stamp < 0) break;
    leg = {tile.log[stamp], tile.spins.empty() ? 0 : tile.log_spins[stamp]};
  }
  std::ranges::reverse(legs);
}

void add_boxes(const exact::Window& window, std::span<const Leg> legs, Instant end, std::vector<Bounds>& boxes) {
  for (std::size_t leg = 0; leg < legs.size(); ++leg) {
    const Flight& flight = legs[leg].flight;
    const double until = leg + 1 < legs.size() ? legs[leg + 1].flight.time : std::min(end.time, window.end);
    if (leg == 0 || window.model.is_crossing(flight.partner)) boxes.emplace_back();
    boxes.back().include(window.sweep(flight, std::max(window.start, flight.time), until).bounds());
  }
}

std::vector<Bounds> Territory::zone() const {
  std::vector<Bounds> boxes(1);
  for (const Tile* tile : tiles_) boxes[0].include(tile->cell_bounds);
  // One bullet must not widen the whole zone.
  for (const Tile* tile : tiles_) {
    if (!boxes[0].contains(tile->loose_bounds)) boxes.push_back(tile->loose_bounds);
  }
  std::erase_if(boxes, [](const Bounds& box) { return box.empty(); });
  return boxes;
}

// A period on either side takes in every image, and more would only find each again.
Bounds Territory::grown(const Bounds& box, double margin) const {
  return box.grown({std::min(margin, window_.period.x), std::min(margin, window_.period.y)});
}

void Territory::add_near(Tile& tile, const Bounds& box, std::vector<std::uint32_t>& found) const {
  if (box.overlaps(tile.cell_bounds)) {
    const FloatBox cells = tile.to_box(exact::intersection(box, tile.cell_bounds)).grown(tile.margin);
    tile.grid.for_each_in(cells, [&](std::uint32_t place) {
      if (!tile.has_proxies() || tile.envelope_bounds(place).overlaps(box)) found.push_back(tile.first_body + place);
    });
  }
  if (!box.overlaps(tile.loose_bounds)) return;
  tile.for_each_loose([&](std::uint32_t place) {
    tile.for_each_flight(window_, place, [&](const Flight& flight, double from, double until) {
      exact::Sweep sweep = window_.sweep(flight, from, until);
      sweep.position += tile.shift_home(window_, place, sweep.position);
      if (sweep.bounds().overlaps(box)) found.push_back(tile.first_body + place);
    });
  });
}

std::vector<std::uint32_t> Territory::near(std::span<const Bounds> boxes, double depth) const {
  double widest = 0;
  for (const Tile* tile : std::span(tiles_).first(depth > 0 ? tiles_.size() : 0)) {
    widest = std::max(widest, spacing_of(*tile));
  }
  std::vector<std::uint32_t> found;
  for (const Bounds& box : boxes) {
    const Bounds outer = grown(box, depth * widest);
    window_.for_each_image(outer, root_.bounds(), [&](Vec2 shift) {
      const auto visit = [&](Tile& tile) {
        add_near(tile, grown(box, depth * spacing_of(tile)).shifted(shift), found);
      };
      root_.for_each_tile_touching(outer.shifted(shift), visit);
    });
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

}  // namespace carom::ranks
