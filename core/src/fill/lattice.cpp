#include "fill/lattice.hpp"

#include <numbers>

namespace carom {
namespace {

bool holds_a_disk(const LatticeRoom& room) {
  return std::min(room.region.size().x, room.region.size().y) >= room.diameter * (1 - kLatticeSlack);
}

/// The pitch at which `lines` lines share an axis evenly.
double even_pitch(const LatticeRoom& room, bool hexagonal, int axis, std::int64_t lines) {
  const double extent = along(room.region.size(), axis);
  const double pitch = extent / static_cast<double>(lines);
  // A chessboard joins up across a seam only with an even number of lines. Otherwise the seam is kept like a wall.
  const bool seamless = room.wraps[axis] && (!hexagonal || lines % 2 == 0);
  if (seamless || lines == 1) return pitch;
  return std::min(pitch, (extent - room.diameter) / static_cast<double>(lines - 1));
}

/// Sets the first site so that the lattice is in the middle of the room.
Lattice centred(const LatticeRoom& room, Lattice lattice) {
  for (int axis = 0; axis < 2; ++axis) {
    const double span = along(lattice.pitch, axis) * static_cast<double>(lattice.lines[axis] - 1);
    along(lattice.first, axis) = along(room.region.low, axis) + (along(room.region.size(), axis) - span) / 2;
  }
  return lattice;
}

double neighbour_distance(const Lattice& lattice) {
  if (!lattice.hexagonal) return std::min(lattice.pitch.x, lattice.pitch.y);
  const double in_row = lattice.lines[0] > 2 ? 2 * lattice.pitch.x : kInfinity;
  const double in_column = lattice.lines[1] > 2 ? 2 * lattice.pitch.y : kInfinity;
  return std::min({in_row, in_column, length(lattice.pitch)});
}

}  // namespace

Vec2 Lattice::site(std::int64_t index) const {
  // Two rows of a chessboard hold as many sites as it has columns.
  std::int64_t row = index / lines[0];
  std::int64_t column = index % lines[0];
  if (hexagonal) {
    const std::int64_t in_even_row = (lines[0] + 1) / 2;
    const bool odd = column >= in_even_row;
    row = odd ? 2 * row + 1 : 2 * row;
    column = odd ? 2 * (column - in_even_row) + 1 : 2 * column;
  }
  return first + Vec2{pitch.x * static_cast<double>(column), pitch.y * static_cast<double>(row)};
}

void Lattice::for_each_site_near(const Bounds& bounds, const std::function<void(std::int64_t)>& visit) const {
  const auto lines_near = [&](int axis) {
    const auto last = static_cast<double>(lines[axis] - 1);
    const auto line_at = [&](Vec2 point) { return along(point - first, axis) / along(pitch, axis); };
    if (!(along(pitch, axis) > 0)) return std::array<std::int64_t, 2>{0, lines[axis] - 1};
    return std::array{static_cast<std::int64_t>(std::clamp(std::floor(line_at(bounds.low)), 0.0, last)),
                      static_cast<std::int64_t>(std::clamp(std::ceil(line_at(bounds.high)), 0.0, last))};
  };
  const auto [first_column, last_column] = lines_near(0);
  const auto [first_row, last_row] = lines_near(1);
  for (std::int64_t row = first_row; row <= last_row; ++row) {
    for (std::int64_t column = first_column; column <= last_column; ++column) {
      if (!hexagonal) {
        visit(row * lines[0] + column);
      } else if ((row + column) % 2 == 0) {
        visit(row / 2 * lines[0] + row % 2 * ((lines[0] + 1) / 2) + column / 2);
      }
    }
  }
}

std::optional<Lattice> spread_lattice(const LatticeRoom& room, bool hexagonal, std::int64_t sites) {
  if (!holds_a_disk(room)) return std::nullopt;
  Lattice best;
  double best_distance = 0;
  const auto consider = [&](std::int64_t columns, std::int64_t rows) {
    const Lattice lattice{.hexagonal = hexagonal,
                          .lines = {columns, rows},
                          .pitch = {even_pitch(room, hexagonal, 0, columns), even_pitch(room, hexagonal, 1, rows)}};
    if (const double distance = neighbour_distance(lattice); distance > best_distance) {
      best = lattice;
      best_distance = distance;
    }
  };
  const std::int64_t points = hexagonal ? 2 * sites - 1 : sites;
  for (std::int64_t few = 1; (few - 2) * (few - 2) <= points; ++few) {
    const std::int64_t enough = (points + few - 1) / few;
    // One line more can be roomier, where it lets the lattice join up across a seam.
    for (const std::int64_t many : {enough, enough + 1}) {
      consider(many, few);
      consider(few, many);
    }
  }
  if (best_distance < room.diameter * (1 - kLatticeSlack)) return std::nullopt;
  return centred(room, best);
}

Lattice fullest_lattice(const LatticeRoom& room, bool hexagonal, std::int64_t most) {
  Lattice fullest;
  while (fullest.site_count() < most) {
    const std::int64_t sites = (fullest.site_count() + most + 1) / 2;
    if (const auto lattice = spread_lattice(room, hexagonal, sites)) {
      fullest = *lattice;
    } else {
      most = sites - 1;
    }
  }
  return fullest;
}

Lattice spaced_lattice(const LatticeRoom& room, bool hexagonal, double spacing) {
  if (!holds_a_disk(room)) return {};
  Lattice lattice{.hexagonal = hexagonal,
                  .pitch = hexagonal ? Vec2{spacing / 2, spacing * std::numbers::sqrt3 / 2} : Vec2{spacing, spacing}};
  for (int axis = 0; axis < 2; ++axis) {
    const double extent = along(room.region.size(), axis) * (1 + kLatticeSlack);
    const double pitch = along(lattice.pitch, axis);
    double lines = std::floor((extent - room.diameter) / pitch) + 1;
    if (room.wraps[axis]) {
      // Neighbours across the seam keep the spacing too: an odd chessboard has them face to face.
      const double face_to_face = std::floor((extent - spacing) / pitch) + 1;
      lines = hexagonal ? std::max(face_to_face, 2 * std::floor(extent / (2 * pitch))) : face_to_face;
    }
    constexpr double kMostLines = 0x1p31;
    lattice.lines[axis] = static_cast<std::int64_t>(std::clamp(lines, 1.0, kMostLines));
  }
  lattice = centred(room, lattice);
  lattice.first.y = std::min(lattice.first.y, room.region.low.y + spacing / 2);
  return lattice;
}

}  // namespace carom
