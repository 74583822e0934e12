// A pass: takes the hits of one part of the tiling to the end of the window, and undoes what they prove wrong.
#pragma once

#include <optional>

#include "batch/ball_batch.hpp"
#include "colouring/first_colour.hpp"
#include "exact/attempt.hpp"
#include "exact/errand.hpp"
#include "exact/predictor.hpp"
#include "parallel/profile.hpp"

namespace carom::exact {

/// Working memory for one thread. A pass changes only the tiles of its Domain.
class Pass {
 public:
  /// Sorts a tile and takes its events as if no other tile existed.
  void solve_tile(Attempt& attempt, Node& leaf);

  /// Given two solved halves, takes the events that follow from their meeting. Every event so far lies within one
  /// half, so no undo can reach outside the node.
  void join_halves(Attempt& attempt, Node& node);

  /// Finds the hits between a solved block and all tiles before it.
  void search_seams(Attempt& attempt, const Node& block, Findings& findings);
  /// Takes the events that follow from errands, as far as their own blocks go.
  void run_errands_in_group(Attempt& attempt, std::span<const Errand* const> errands, Findings& findings);
  /// Once no group is at work, finds the hits between what one has changed and all outside it.
  void search_around(Attempt& attempt, Findings& findings);
  /// Takes all events that follow from errands.
  void run_errands_alone(Attempt& attempt, std::span<const Errand* const> errands);

  /// Takes back the events of `bodies` from the horizon on. Leaves only those that cannot do so within the node.
  void cut_back(Attempt& attempt, Node& node, std::vector<Body>& bodies);

  /// Sorts a tile, and adds its first hits to `hits`.
  void predict_tile(Attempt& attempt, Node& leaf, std::vector<Hit>& hits);
  /// Once all have been sorted, adds those between it and the tiles before it.
  void predict_seams(Attempt& attempt, const Node& leaf, std::vector<Hit>& hits);
  /// Takes the events of all tiles in order, from all those hits, until the window or the budget ends.
  StrictEnd solve_strictly(Attempt& attempt, std::span<std::vector<Hit>> hits);

  void note_leaving(const Attempt& attempt, Tile& tile, double time) {
    attempt.tiling.note_leaving(attempt.window, time, tile, leaving_filter_);
  }

  Totals take_totals();

 private:
  enum class Order : std::uint8_t { speculative, strict };

  struct Reopened {
    Untested flight;
    std::int32_t stamp;
  };

  void open(Attempt& attempt, const Domain& domain, Order order);
  void sort_tile(const Attempt& attempt, Tile& tile);
  void take_proxies(const Node& node);
  void speculate();
  bool take_round();
  void drop_past_horizon();
  void give_up();
  void serve_round();
  void start_charging();
  bool charge(bool always);

  template <class FlightOf>
  void part_round(FlightOf flight_of);
  bool sift();
  bool undo_last_event(Body body);
  bool undo_since(Body body, double time);
  void rewind(const Untested& wanted);
  void settle();
  void apply_first_colour();
  void apply_in_tile(Tile& tile, std::span<const std::uint32_t> colour);
  void apply_singly(Calendar::Handle handle);

  void take_found(Findings& findings);
  void run_errands(std::span<const Errand* const> errands);
  void note_blocked(std::initializer_list<Body> bodies);

  Attempt* attempt_ = nullptr;
  Domain domain_;
  Order order_ = Order::speculative;
  Findings* findings_ = nullptr;  ///< In a group.
  Tile* tile_ = nullptr;          ///< The only one that the pass sees, if it sees only one.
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
  /// Late hits whose undo led out of the group. They stay in the pair set, so that none is entered again.
  std::vector<Calendar::Handle> blocked_;

  std::vector<Reopened> reopened_;
  std::vector<Body> undo_stack_;
  std::optional<Halt> halt_;
  std::int64_t charged_ = 0;
  std::int64_t first_charged_ = 0;
  std::int64_t work_ = 0;
  std::int64_t reported_candidates_ = 0;

  Totals totals_;
};

}  // namespace carom::exact
