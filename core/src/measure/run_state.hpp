// What the meters and writers of a run have gathered: all that a checkpoint needs beside the world.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "collision/virial.hpp"

namespace carom {

/// What the mean pressure between two times is worked out from.
struct PressureReading {
  double time = 0;
  double collisional = 0;  ///< The part that collisions carry, integrated from time 0.
  double kinetic = 0;      ///< N kT / A now, in a fully periodic box: the part that flight carries.
  std::int64_t hits = 0;   ///< The collisions behind `collisional`.
};

struct PressureBlocks {
  double length = 0;
  std::optional<PressureReading> first;
  PressureReading last;
  std::vector<double> integrals;  ///< Of the pressure over each whole block.
};

/// What the mean stress is worked out from.
struct StressState {
  std::optional<double> from;  ///< None before the first sample.
  Virial first_virial;         ///< The tally's, then.
  double interval = 0;         ///< Between samples of the kinetic part,
  std::int64_t intervals = 0;  ///< of which this many are over.
  Virial last_kinetic;
  Virial kinetic_integral;
};

/// Totals since time 0. Two readings give the collision rate and the mean forces between them.
struct RateReading {
  double time = 0;
  std::int64_t pair_collisions = 0;
  std::vector<Vec2> impulses;  ///< By gauge.
  double body_time = 0;        ///< Engine::body_time().
};

struct RateState {
  std::vector<Vec2> impulses;  ///< By gauge, summed from the exact solver's events.
  std::optional<RateReading> first;
};

/// The readings at the last row of the series.
struct SeriesState {
  std::optional<PressureReading> pressure;
  std::optional<RateReading> rates;
};

/// Counts in equal bins from 0 to `range`, and in one more for all beyond.
struct Histogram {
  double range = 0;
  std::int64_t samples = 0;
  std::vector<std::int64_t> counts;
  double pairs = 0;  ///< For distances: how many pairs of balls there were, over all samples.

  [[nodiscard]] std::size_t bins() const { return counts.size() - 1; }
  [[nodiscard]] double edge(std::size_t bin) const {
    return range * static_cast<double>(bin) / static_cast<double>(bins());
  }
};

/// One body's way since the origin of displacements.
struct Track {
  Vec2 start{std::numeric_limits<double>::quiet_NaN(), 0};  ///< Not a number for a body that has come since.
  std::array<std::int64_t, 2> laps{};                       ///< Periods crossed upwards, less those crossed downwards.
};

struct DisplacementState {
  double origin = 0;          ///< The time that displacements are measured from.
  std::int64_t count = 0;     ///< How many ids have a track. 0 before that time.
  std::vector<Track> tracks;  ///< This rank's, in order of id: see TrackHolders.
};

/// Sums over the samples, for one cell of a grid over the box.
struct FieldCell {
  double balls = 0;
  double area = 0;
  double mass = 0;
  Vec2 momentum;
  Virial kinetic;
  Virial lasting;  ///< Of the contacts' forces.
  Virial hits;     ///< Of the impulses of all hits since the first sample.
};

struct FieldSums {
  std::array<std::int32_t, 2> grid{};  ///< Columns and rows.
  std::int64_t samples = 0;
  double from = 0;               ///< The time of the first.
  std::vector<FieldCell> cells;  ///< Row by row, from the bottom.
};

/// How far an output file had got, so that a resumed run can know it again and cut off what came later.
struct FileMark {
  std::string kind;  ///< "series", "events", "msd", "psi6", or the extension of a frame file.
  std::string name;
  std::uint64_t length = 0;  ///< In bytes, or frames for GSD. 0 for a file that cannot be carried on.
  std::uint64_t digest = 0;  ///< Of what lies just before that.
};

struct RunState {
  std::string title;  ///< The path or the name of the scene.
  /// Where the run that wrote the checkpoint was to end. None for a run that starts afresh.
  std::optional<double> until;
  double initial_energy = 0;
  std::optional<double> sample_interval;
  std::int32_t samples_per_decade = 0;
  std::optional<double> frame_interval;
  std::vector<FileMark> files;

  PressureBlocks pressure;
  RateState rates;
  std::optional<SeriesState> series;
  std::optional<Histogram> distances;
  std::optional<Histogram> speeds;
  std::optional<DisplacementState> displacements;
  std::optional<DisplacementState> images;  ///< For frames, and so from the first of them on.
  StressState stress;
  std::optional<FieldSums> fields;
};

}  // namespace carom
