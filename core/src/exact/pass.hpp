// A pass: takes the hits of one part of the tiling to the end of the window, and undoes what they prove wrong.
#pragma once

#include <atomic>
#include <optional>

#include "batch/ball_batch.hpp"
#include "colouring/first_colour.hpp"
#include "exact/predictor.hpp"

#include "parallel/profile.hpp"

namespace carom::exact {

/// One try at a window: what all of its passes share.
struct Attempt {
  const Window& window;
  Tiling& tiling;
  std::atomic<std::int64_t> budget;  ///< Work left. Below zero, the attempt has failed.
  bool runs_ahead = false;           ///< Its events are for a Future.
  // The Crew sets these.
  std::span<FirstColour::Mark> marks;  ///< The colouring's, by Body::index().
  bool only_smooth_balls = false;      ///< Every species is one, so that no hit need ask.

  [[nodiscard]] bool failed() const { return budget.load(std::memory_order_relaxed) < 0; }
};

/// Working memory for one thread. A pass touches only the tiles under its node.
class Pass {
 public:
  /// Sorts a tile and takes its events as if no other tile existed.
  void solve_tile(Attempt& attempt, Node& leaf);

  /// Given two solved halves, takes the events that follow from their meeting. Every event so far lies within one
  /// half, so no undo can reach outside the node.
  void join_halves(Attempt& attempt, Node& node);

  void sort_tile(const Attempt& attempt, Tile& tile);

  /// Takes the events of all tiles in order, until the window or the budget ends. The tiles are sorted already.
  StrictEnd solve_strictly(Attempt& attempt);

  Totals take_totals();

 private:
  enum class Order : std::uint8_t { speculative, strict };

  struct Reopened {
    Untested flight;
    std::int32_t stamp;
  };

  void open(Attempt& attempt, Node& domain, Order order);
  void take_proxies(const Node& node);
  void speculate();
  void serve_round();
  void start_charging();
  bool charge(bool always);

  template <class FlightOf>
  void part_round(FlightOf flight_of);
  bool sift();
  void undo_last_event(Body body);
  void settle();
  void apply_first_colour();
  void apply_in_tile(Tile& tile, std::span<const std::uint32_t> colour);
  void apply_singly(Calendar::Handle handle);

  Attempt* attempt_ = nullptr;
  Tile* tile_ = nullptr;  ///< The only one that the pass sees, if it sees only one.
  Calendar calendar_;
  Predictor predictor_;
  FirstColour colouring_;
  BallBatch batch_;
  SortScratch sort_scratch_;
  Filter leaving_filter_;
  std::vector<Proxies> spare_proxies_;

  std::vector<Calendar::Handle> round_;
  ScratchList<Calendar::Handle> stale_, doubtful_;
  ScratchList<Link> links_;

  std::vector<Reopened> reopened_;
  std::vector<Body> undo_stack_;
  std::optional<Halt> halt_;
  std::int64_t charged_ = 0;
  std::int64_t work_ = 0;
  std::int64_t reported_candidates_ = 0;

  Totals totals_;
};

}  // namespace carom::exact
