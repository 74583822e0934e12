// The narrowphase of one pass: from flights, through the float filter, to exact impacts in the calendar.
#pragma once

#include <unordered_map>

#include "exact/calendar.hpp"
#include "exact/domain.hpp"
#include "exact/errand.hpp"
#include "exact/fresh_flights.hpp"
#include "exact/neighbours.hpp"

namespace carom::exact {

/// Working memory for one thread.
class Predictor {
 public:
  /// Begins a pass that sees the tiles of `domain`, and no others.
  void open(const Window& window, const Domain& domain, Calendar& calendar);
  /// For the rest of the pass, lists each flight that predict() tests.
  void note_changes_in(std::vector<Change>& changes) { changes_ = &changes; }

  /// Predicts the hits that the first flights of a tile have among themselves and on fixed things.
  void predict_tile(Tile& tile);
  /// Predicts the hits between the flights, logged ones too, of `one` and of the tiles of `other` that come before it.
  void predict_seams(const Node& one, const Node& other);
  /// Predicts the hits of what a group has changed on all outside it.
  void predict_outside(const Domain& group, std::span<Change> changes);
  /// Notes a new or reopened flight for predict().
  void add(const Untested& flight) { others_.push_back(flight); }
  /// The same, for a ball's flight that has just begun. First expect_fresh() them.
  void add_fresh_ball(const Untested& flight) {
    flight.body.place < fresh_places_ ? fresh_.add(flight.body.place, flight.partner_place) : add(flight);
  }
  /// The same, for two balls of a tile that have just collided.
  void add_fresh_pair(Tile& tile, std::uint32_t low, std::uint32_t high, Impact impact) {
    if (std::max(low, high) < fresh_places_ && impact.touch == 0) [[likely]] {
      fresh_.add(low, high);
      fresh_.add(high, low);
      return;
    }
    add_fresh_ball({{&tile, low}, impact.time, impact.touch == 0 ? high : Query::kNoPlace});
    add_fresh_ball({{&tile, high}, impact.time, impact.touch == 0 ? low : Query::kNoPlace});
  }
  void expect_fresh(std::size_t count) { fresh_.make_room(count); }
  /// Publishes the flights added since the last call, and predicts their hits on everything in the domain.
  void predict();

  /// Bodies whose long logs cost more to search again and again than to redo. The search has been cut short, so the
  /// caller must undo their events from the given time on, and test them again.
  std::vector<Untested> take_rewinds();
  [[nodiscard]] bool has_rewinds() const { return !rewinds_.empty(); }

  /// Vectors filtered and impacts computed, ever.
  [[nodiscard]] std::int64_t work() const { return filter_.vectors_tested() + impacts_computed_; }
  [[nodiscard]] std::int64_t impacts_computed() const { return impacts_computed_; }
  [[nodiscard]] std::int64_t hits_between_tiles() const { return hits_between_tiles_; }
  /// Since the last call.
  std::int64_t take_tiles_restored() { return std::exchange(tiles_restored_, 0); }

 private:
  /// What a query of the filter stands for: one flight from `from` to `until`, or without one, a body's whole log.
  struct Search {
    Body body;
    const Flight* flight;
    double from;
    double until;
  };
  /// A tile outside a group, in one periodic image.
  struct Outsider {
    Tile* tile;
    Vec2 shift;     ///< From the group to the tile.
    Bounds bounds;  ///< As the group sees it.
  };
  enum class Targets : std::uint8_t { cells, all };

  double predict_fixed(Body body, double from, bool blurred);
  void predict_first_fixed(Tile& tile);

  bool publish_fresh(Tile& tile);
  bool publish_others();
  void search_fresh(Tile& tile);
  void search_elsewhere(std::uint32_t number, const Sweep& sweep);
  template <bool KnownNew>
  void enter_hits(const Tile& tile);
  void test_neighbours(Tile& tile, std::span<const Candidate> candidates, bool known_new);

  void search_domain(std::uint32_t number, const Sweep& sweep, std::uint32_t partner_place);
  void list_tiles_around(const Domain& group);
  void search_changes_that_stand(std::span<Change> changes);
  void predict_seam(Tile& one, Tile& other, Vec2 shift);
  void search_loose_logs(Tile& one, Tile& other, Vec2 shift, Targets targets);
  void add_query(Tile& target, const Query& query, const Sweep& sweep, const Flight& flight, Targets targets);
  void need_proxies(Tile& tile);
  void aim_at(Tile& target);
  void answer_queries();
  void finish_searches();
  void test_logs(Body body, Body other);
  void test_log(Body body, const Flight& flight, double from, double until, Body other);
  bool rewinds_rather(Body body, double from);
  void test(Body body, const Flight& flight, Body other, const Flight& other_flight, double until);

  const Window* window_ = nullptr;
  Domain domain_;
  std::vector<Change>* changes_ = nullptr;
  Calendar* calendar_ = nullptr;

  Filter filter_;
  Tile* target_ = nullptr;  ///< The tile that the filter's queries are for.
  std::vector<Search> searches_;
  std::vector<Sweep> sweeps_;
  std::vector<Outsider> outsiders_;
  Neighbours neighbours_;
  QueryBatch fresh_;
  ScratchList<Untested> others_;
  std::uint32_t fresh_places_ = 0;  ///< The places below this can go through FreshFlights.
  FreshFlights fresh_flights_;
  /// By Body::index(): how many long walks a body's log has had, and then its place in `rewinds_`.
  struct LongWalks {
    int count = 0;
    std::size_t rewind = 0;
  };
  std::unordered_map<std::uint32_t, LongWalks> long_walks_;
  std::vector<Untested> rewinds_;
  std::int64_t impacts_computed_ = 0;
  std::int64_t hits_between_tiles_ = 0;
  std::int64_t tiles_restored_ = 0;
};

}  // namespace carom::exact
