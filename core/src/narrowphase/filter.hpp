// The conservative float filters: they pass every pair that touches, and few others. Which others depends on the
// vector width, so no result may depend on them.
#pragma once

#include "narrowphase/masks.hpp"
#include "narrowphase/query_batch.hpp"
#include "narrowphase/scratch_list.hpp"

namespace carom {

/// A moving disk to test against a tile's proxies, in the tile's coordinates.
struct Query {
  static constexpr std::uint32_t kNoPlace = 1U << 31;

  float x, y;  ///< At time `start`.
  float step_x, step_y;
  float radius;
  float start, duration;
  std::uint32_t number;                                          ///< The caller's, handed back in each candidate.
  std::uint32_t own_place = kNoPlace, partner_place = kNoPlace;  ///< Left out of the candidates.
  float half_width = 0, half_height = 0;  ///< If not 0, it is also within this box, which may be far tighter.
};

/// One query of a batch, numbered by its own place.
inline Query query_of(const Proxies& proxies, const QueryBatch& batch, std::size_t index) {
  const std::uint32_t place = batch.place[index];
  const float born = proxies.born[place];
  return {.x = proxies.x[place] + proxies.step_x[place] * born,
          .y = proxies.y[place] + proxies.step_y[place] * born,
          .step_x = proxies.step_x[place],
          .step_y = proxies.step_y[place],
          .radius = proxies.radius[place],
          .start = born,
          .duration = 1 - born,
          .number = place,
          .own_place = place,
          .partner_place = batch.partner_place[index]};
}

/// Working memory for one thread. A list of candidates is good until the next call.
class Filter {
 public:
  /// The pairs of places in `grid`, lower one first, whose disks touch at some time from 0 to 1. No disk strays more
  /// than `margin`, along either axis, from the point that it was sorted by. Changes of course are ignored.
  std::span<const Candidate> find_pairs(const Grid& grid, const Proxies& proxies, float margin);

  /// Those of the first `count` places whose disks are not wholly inside `box` from time `from` until `until`.
  std::span<const std::uint32_t> find_outside(const Proxies& proxies, std::uint32_t count, const FloatBox& box,
                                              float from, float until);

  /// Begins a query. The runs added next are tested against it.
  void add_query(const Query& query) { queries_.push_back(query); }
  void add_run(Run run) { runs_.end_at(append(runs_.room_for(1), run)); }
  /// Adds the runs of all cells that `box` touches.
  void add_runs(const Grid& grid, const FloatBox& box);

  /// Adds a query for each of a batch, numbered by its own place, and the runs of all cells within `margin` of its box.
  void add_batch(const Grid& grid, const Proxies& proxies, float margin, const QueryBatch& batch);

  /// Tests and forgets the queries added so far. Gives the number of a query and a place, for each that may touch.
  std::span<const Candidate> answer_queries(const Proxies& proxies);

  /// How many vectors have been tested, ever.
  [[nodiscard]] std::int64_t vectors_tested() const { return vectors_tested_; }

 private:
  /// Nearly every box touches up to three rows. Always taking three saves a branch that could not be predicted.
  static constexpr int kUsualRows = 3;

  struct QueryRun {
    std::uint32_t query;
    Run run;
  };

  QueryRun* append(QueryRun* end, Run run) const {
    *end = {static_cast<std::uint32_t>(queries_.size() - 1), run};
    return end + static_cast<int>(run.begin < run.end);
  }
  void list_offsets(const Grid& grid, const Proxies& proxies, float margin, int row, Run group);
  void append_offsets(Run group, std::int32_t least, std::int32_t end, std::uint32_t places);
  void test_offsets(const Proxies& proxies, std::size_t first_mask);
  void list_vectors(const Grid& grid, float margin, const QueryBatch& batch, std::size_t first);
  void test_first_vectors(const Proxies& proxies);

  ScratchList<Query> queries_;
  ScratchList<QueryRun> runs_;
  Masks masks_;
  ScratchList<std::uint32_t> places_;
  std::int64_t vectors_tested_ = 0;
};

inline void Filter::add_runs(const Grid& grid, const FloatBox& box) {
  const CellRange cells = grid.cells(box);
  QueryRun* end = runs_.room_for(kUsualRows + cells.last_row - cells.first_row);
  for (int offset = 0; offset < kUsualRows; ++offset) {
    const int row = cells.first_row + offset;
    Run run = grid.run(std::min(row, cells.last_row), cells.first_column, cells.last_column);
    run.end &= -static_cast<std::uint32_t>(row <= cells.last_row);
    end = append(end, run);
  }
  for (int row = cells.first_row + kUsualRows; row <= cells.last_row; ++row) {
    end = append(end, grid.run(row, cells.first_column, cells.last_column));
  }
  runs_.end_at(end);
}

}  // namespace carom
