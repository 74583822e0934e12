#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <carom/pressure.hpp>

namespace carom {

/// Each field but the first is the option of `carom run`, or the key of [run], of the same name.
struct MeasureOptions {
  /// Any of "series", "rdf", "speeds", "msd", "psi6", "fields", "events", "contacts" and "final".
  std::vector<std::string> tables;
  std::optional<double> sample_every;  ///< 1/200 of the duration, unless it is given.
  int samples_per_decade = 0;
  std::optional<double> measure_from;  ///< Now, unless it is given.
  std::optional<bool> side_forces;     ///< As in the world's scene, unless it is given.
  std::optional<double> rdf_range;
  std::optional<int> bins;
  std::optional<std::array<int, 2>> grid;  ///< Columns and rows.
};

struct Table {
  std::vector<std::string> titles;
  std::vector<std::vector<double>> columns;  ///< Not a number where a cell holds text.
  std::string csv;                           ///< The file that the command writes.

  /// The column of a title. Throws InputError.
  [[nodiscard]] std::span<const double> operator[](std::string_view title) const;
};

/// Means from `measure_from` on, and the tables that were asked for.
struct Measurements {
  std::optional<Pressure> pressure;    ///< None in open space.
  double collision_rate = 0;           ///< Hits with other bodies, per body and unit of time.
  std::map<std::string, Vec2> forces;  ///< On the walls, pegs and rings of each name.
  std::map<std::string, Table> tables;
};

/// Advances a world, and measures on the way as `carom run` does. Throws InputError and MotionError.
Measurements measure(World& world, double duration, const MeasureOptions& options = {});

}  // namespace carom
