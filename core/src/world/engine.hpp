// What a World is made of, open to the rest of the project: scenes, measurements, writers, tests and benchmarks.
#pragma once

#include <tbb/task_arena.h>

#include <carom/world.hpp>

#include "base/id_set.hpp"
#include "contact/solver.hpp"
#include "exact/solver.hpp"
#include "model/body_tree.hpp"
#include "world/labels.hpp"

namespace carom {

class FillPlan;

namespace checkpoint {
class WorldSections;
}

/// 0 threads stands for every core that the process may use.
inline tbb::task_arena arena_for(int threads) { return {threads == 0 ? tbb::task_arena::automatic : threads}; }

class Engine {
 public:
  /// Building the grid of fixed geometry costs as much as there is of it, so many single additions put that off.
  enum class Rebuild : std::uint8_t { now, when_needed };

  explicit Engine(const WorldSettings& settings = {}, const exact::Tuning& tuning = {});
  static const Engine& of(const World& world);

  // Each of these adds all or, throwing DefinitionError, nothing.
  // `slack` is an overlap to allow beyond a touch, as a share of the smaller width.
  BodyRange add(std::span<const Ball> balls, double slack = 0);
  BodyRange add(std::span<const Block> blocks, double slack = 0);
  BodyRange add(const Fill& fill);
  /// Each returns the id of the first.
  FixtureId add(std::span<const Wall> walls, Rebuild rebuild = Rebuild::now);
  FixtureId add(std::span<const Peg> pegs, Rebuild rebuild = Rebuild::now);
  FixtureId add(std::span<const Ring> rings, Rebuild rebuild = Rebuild::now);
  /// Brings model().fixtures up to date. Adding bodies and advancing do so themselves.
  void rebuild_fixtures();

  /// Sets ids aside for a fill that is to be added later.
  BodyRange reserve_ids(const Fill& fill);
  /// One fill, or several random ones that share their room.
  void add(std::span<const Fill> fills, std::span<const BodyRange> reserved);

  // Each of these throws InputError for an id that nothing has, and then changes nothing.
  [[nodiscard]] BodyState body(BodyId id);
  void set_velocity(BodyId id, Vec2 velocity);
  void remove(std::span<const BodyId> ids);
  void remove(FixtureId id);

  [[nodiscard]] bool contains(BodyId id) const { return id >= 0 && id < next_id_ && !removed_.contains(id); }
  /// How many bodies have a lower id.
  [[nodiscard]] BodyId row_of(BodyId id) const { return id - removed_.count_below(id); }
  [[nodiscard]] FixtureId fixture_of(Party feature) const;
  /// In rising order, the bodies that touch a region, which may be endless, or a periodic image of it.
  [[nodiscard]] std::vector<BodyId> bodies_in(Bounds region) const;

  /// Does the set-up that the first window would otherwise have to do.
  void prepare();

  /// Takes the events of one window, all before `until`. Throws MotionError.
  void advance_window(double until, const EventSink& sink = {}, const contact::PathSink& paths = {});
  /// Reports what the contact solver has done since its last whole slice. Call it where a run ends.
  void report_unfinished(const EventSink& sink, const contact::PathSink& paths = {}) const;
  void advance_to(double until, const EventSink& sink = {});

  /// Visits all bodies, in runs of no set order, from several threads at once.
  void visit_bodies(const BodyVisitor& visit) const;
  /// Visits all bodies in order of id, a run at a time, on the calling thread. Takes a few bytes a body.
  void visit_in_id_order(const BodyVisitor& visit) const;
  /// The bodies for which `wanted` holds, in no set order. It is called from several threads at once.
  [[nodiscard]] std::vector<BodyState> bodies_where(const std::function<bool(const BodyState&)>& wanted) const;

  /// Runs a task, and any parallel work within it, on this world's threads.
  template <class Task>
  decltype(auto) execute(const Task& task) const {
    return arena_.execute(task);
  }

  /// What messages call a party: `ball 3`, `block 1 "piston"`, `the left side`.
  [[nodiscard]] std::string describe(Party party, Shape shape = Shape::ball) const;
  /// What tables call a party: its own name or else, for fixed geometry, `left` or `wall.0`.
  [[nodiscard]] std::string name_of(Party party) const;

  [[nodiscard]] double time() const { return contact_ ? contact_->time() : solver_.time(); }
  [[nodiscard]] std::int64_t body_count() const { return body_count_; }
  [[nodiscard]] BodyId next_id() const { return next_id_; }
  [[nodiscard]] int threads() const { return arena_.max_concurrency(); }
  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const FixedShapes& fixed_shapes() const { return shapes_; }
  /// By Origin. Empty for what was given none.
  [[nodiscard]] const std::array<std::vector<std::string>, 3>& fixture_names() const { return fixture_names_; }
  [[nodiscard]] const Labels& labels() const { return labels_; }
  [[nodiscard]] const Tally& tally() const { return contact_ ? contact_->tally() : solver_.tally(); }
  [[nodiscard]] const exact::Statistics& statistics() const { return solver_.statistics(); }
  /// The solver that the next window will use.
  [[nodiscard]] SolverKind solver_kind() const;
  /// Set once that is the contact solver, which then has the bodies in place of solver().
  [[nodiscard]] const std::optional<contact::Solver>& contact_solver() const { return contact_; }
  /// Holds every body after prepare() or a window. Until then, listed bodies wait outside it.
  [[nodiscard]] const exact::Solver& solver() const { return solver_; }

 private:
  friend class checkpoint::WorldSections;
  class Obstacles;

  template <class Definition>
  BodyRange add_bodies(std::span<const Definition> definitions, double slack);
  template <class Definition>
  FixtureId add_fixtures(std::span<const Definition> definitions, Origin::Kind kind, Rebuild rebuild);
  void check_clear_of_bodies(const Model& trial) const;
  std::uint32_t share_species(const Species& species, bool own_restitution);
  void launch_fill(const Fill& fill, const FillPlan& plan, BodyRange ids);
  /// Gives the solver what has been added since the last window.
  void hand_over();
  void launch_arrivals();
  void check_present(BodyId id) const;
  void drop_unused_species();
  template <class MakeBody>
  void launch(std::int64_t count, const MakeBody& make_body);
  void add_to_solver(std::span<const Flight> flights, std::span<const double> spins);
  void choose_solver();
  [[nodiscard]] bool has_pressed_body() const;
  [[nodiscard]] BodyState state_of(const Flight& flight, double now) const;
  [[nodiscard]] std::vector<BodyState> solver_bodies_near(const Bounds& box) const;

  mutable tbb::task_arena arena_;
  Model model_;
  WorldSettings settings_;
  std::vector<std::uint8_t> has_own_restitution_;  ///< By species. The others follow a change of the world's.
  exact::Solver solver_;
  std::optional<contact::Solver> contact_;
  bool choice_due_ = true;  ///< Something has been added since the solver was chosen.
  BodyForest arrivals_;     ///< Listed since the last window. Kept here so that the next can be checked against them.
  Labels labels_;
  IdSet removed_;
  BodyId next_id_ = 0;
  std::int64_t body_count_ = 0;
  FixedShapes shapes_;
  std::array<std::vector<std::string>, 3> fixture_names_;  ///< By Origin.
  std::array<std::vector<FixtureId>, 3> fixture_ids_;      ///< By Origin.
  std::int32_t next_fixture_id_ = 0;
  std::int64_t feature_count_ = 0;
  bool fixtures_stale_ = false;
};

}  // namespace carom
