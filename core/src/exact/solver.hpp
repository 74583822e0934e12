// The exact solver: the result of taking every event one at a time, computed a window at a time and in parallel.
#pragma once

#include "collision/solver.hpp"
#include "exact/tuning.hpp"

namespace carom::exact {

using FlightVisitor = std::function<void(std::span<const Flight>, std::span<const double>)>;

/// The flights of one body at an earlier time and now.
struct Turn {
  const Flight* before;
  const Flight* after;
};
using TurnVisitor = std::function<void(std::span<const Turn>)>;

class Crew;
class Tiling;

class Solver : public carom::Solver {
 public:
  explicit Solver(double time = 0, const Tuning& tuning = {}, const Tally& tally = {});
  Solver(const Solver& other);
  Solver& operator=(const Solver& other) = delete;
  ~Solver() override;

  [[nodiscard]] std::unique_ptr<carom::Solver> clone() const override { return std::make_unique<Solver>(*this); }
  [[nodiscard]] SolverKind kind() const override { return SolverKind::exact; }
  void expect(std::int64_t count) override;
  void add(const Model& model, std::span<const BodyState> bodies) override;
  [[nodiscard]] BodyState body(const Model& model, Party id) override;
  void set_velocity(const Model& model, Party id, Vec2 velocity) override;
  void kick_balls(const Model& model, const std::function<Vec2(Party)>& velocity_of, double work) override;
  BodyState replace(const Model& model, const BodyState& body) override;
  void remove(const Model& model, std::span<const Party> ids) override;
  void renumber_species(const Model& model, std::span<const std::uint32_t> renumbered) override;
  void before_model_changes(const Model& model) override;
  void before_gravity_changes(const Model& model, Vec2 gravity) override;
  void prepare(const Model& model) override;
  void advance_window(const Model& model, double until, const Sinks& sinks) override;
  void visit_bodies(const Model& model, const BodyVisitor& visit) const override;
  void write_positions(const Model& model, const IdSet& removed, std::span<Vec2> positions) const override;
  [[nodiscard]] std::vector<BodyState> bodies_near(const Model& model, const Bounds& bounds) const override;
  [[nodiscard]] std::int64_t search_cost() const override;
  [[nodiscard]] double time() const override;
  [[nodiscard]] const Tally& tally() const override;

  /// Adds bodies on flights that have no event before time(). `spins` has one for each, or none.
  void add_flights(const Model& model, std::span<const Flight> flights, std::span<const double> spins);
  /// Visits all flights and their spins in the same form, in runs of no set order, from several threads at once.
  void visit_flights(const FlightVisitor& visit) const;
  /// The same in order of id, on the calling thread, with a run for each `ids_at_once`.
  virtual void visit_flights_by_id(Party ids_at_once, const FlightVisitor& visit) const;
  /// Visits the bodies that have had an event since an earlier time, up to 128 at once, from several threads. Returns
  /// false, and visits none, unless that is still known, no edit has been made since, and nothing spins.
  [[nodiscard]] bool visit_turns(double since, const TurnVisitor& visit) const;
  [[nodiscard]] const Statistics& statistics() const;

 protected:
  /// What a copy of the solver takes with it, beside the flights.
  struct Progress {
    double time = 0;
    Tuning tuning;
    Tally tally;
    Statistics statistics;
    double window_length = 0;      ///< For the next try; 0 if unknown.
    double undisturbed_since = 0;  ///< The last edit, or the last try to run ahead that failed.
    bool model_is_new = true;      ///< It may have gained friction since the last window.

    /// Takes in what next_window() has made of a window of `length`.
    void follow(double length, double next) {
      // A window cut short by the caller's `until` is no reason to shorten the next.
      if (next < length || length >= 0.5 * window_length) window_length = next;
    }
    /// Likewise after a window that only got this far.
    void follow_strict(double length, double done) { window_length = std::max(2 * done, length / 16); }
  };

  [[nodiscard]] Progress& progress();
  [[nodiscard]] Tiling& tiling() const;
  [[nodiscard]] Crew& crew();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace carom::exact
