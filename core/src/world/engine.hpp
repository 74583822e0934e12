// What a World is made of, open to the rest of the project: scenes, measurements, writers, tests and benchmarks.
#pragma once

#include <carom/errors.hpp>
#include <carom/summary.hpp>

#include "collision/solver.hpp"
#include "exact/tuning.hpp"
#include "exchange/ranks.hpp"
#include "model/place_grid.hpp"
#include "parallel/arena.hpp"
#include "world/bodies.hpp"
#include "world/feed.hpp"
#include "world/laps.hpp"
#include "world/pressure_stop.hpp"

namespace carom {

class FillPlan;
struct Halt;
class Obstacles;

namespace contact {
class Solver;
}

namespace checkpoint {
class WorldSections;
}

/// Refuses what a world that is spread over ranks cannot do. Whoever knows the input's name adds it.
struct CannotSpread : InputError {
  using InputError::InputError;
};

/// The bodies, the model with its fixtures, and a solver.
///
/// Where it is spread over ranks, each has an engine, and all make the same calls. Each then holds a part of the
/// bodies' motion, and all of the rest. Such a world can be built, advanced and looked at, but not edited or copied.
class Engine {
 public:
  /// Building the grid of fixed geometry costs as much as there is of it, so many single additions put that off.
  enum class Rebuild : std::uint8_t { now, when_needed };
  /// How far new bodies may overlap: by a touch or, if the world may use the contact solver, as that leaves them.
  enum class Fit : std::uint8_t { touching, pressed };

  explicit Engine(const WorldSettings& settings = {}, const exact::Tuning& tuning = {}, const Ranks& ranks = {});
  static const Engine& of(const World& world);

  // add() adds all or, throwing DefinitionError, nothing.
  // `slack` is an overlap to allow in any case, as a share of the smaller width.
  BodyRange add(std::span<const Ball> balls, Fit fit = Fit::touching, double slack = 0);
  BodyRange add(std::span<const Block> blocks, Fit fit = Fit::touching);
  BodyRange add(std::span<const Ball> balls, OnOverlap overlap);
  BodyRange add(std::span<const Block> blocks, OnOverlap overlap);
  BodyRange add(const Fill& fill);
  /// For fixtures, it returns the id of the first.
  FixtureId add(std::span<const Wall> walls, Rebuild rebuild = Rebuild::now);
  FixtureId add(std::span<const Peg> pegs, Rebuild rebuild = Rebuild::now);
  FixtureId add(std::span<const Ring> rings, Rebuild rebuild = Rebuild::now);
  SourceId add(std::span<const Source> sources);
  SensorId add(std::span<const Sensor> sensors);
  void set_thermostat(const std::optional<Thermostat>& thermostat);
  /// Brings model().fixtures up to date. Adding bodies and advancing do so themselves.
  void rebuild_fixtures() { model_.fixtures.rebuild(); }

  /// Sets ids aside for a fill that is to be added later.
  BodyRange reserve_ids(const Fill& fill);
  /// One fill, or several random ones that share their room.
  void add(std::span<const Fill> fills, std::span<const BodyRange> reserved);

  // These edits throw InputError for an id that nothing has, and then change nothing.
  [[nodiscard]] BodyState body(BodyId id);
  void set_velocity(BodyId id, Vec2 velocity);
  void remove(std::span<const BodyId> ids);
  void remove(FixtureId id);
  /// From now on, and from where it now stands, a fixture moves so. A pivot that is not given stays where it was.
  void set_motion(FixtureId id, const FixtureMotion& motion);
  void remove(SourceId id);
  void remove(SensorId id);
  bool set_position(BodyId id, Vec2 position, OnOverlap overlap);
  void set_radius(BodyId id, double radius);
  void set_spin(BodyId id, double spin);
  void set_mass(BodyId id, double mass);
  void set_color(BodyId id, std::optional<Color> color);
  void set_gravity(Vec2 gravity);
  void grab(BodyId id, Vec2 point, double max_force);
  void release(BodyId id);
  /// Rises with each change to how the world looks, other than a body or a fixture that comes or goes.
  [[nodiscard]] std::int64_t revision() const { return revision_; }

  /// Makes searches read only what is near, up to the next window. That may take a pass over all bodies.
  void expect_searches();
  /// Gives the solver the bodies that wait in Bodies::arrivals, so that searches of it find them.
  void launch_arrivals();

  /// From now on, for unwrapped positions. It costs a little for each periodic crossing.
  void count_laps() { counts_laps_ = true; }
  [[nodiscard]] bool counts_laps() const { return counts_laps_; }
  /// They go with the positions of visit_unwrapped_bodies().
  [[nodiscard]] Laps laps() const;

  /// In rising order, the bodies that touch a region, which may be endless, or a periodic image of it.
  [[nodiscard]] std::vector<BodyId> bodies_in(Bounds region) const;
  /// Solver::bodies_near(), which leaves out Bodies::arrivals.
  [[nodiscard]] std::vector<BodyState> launched_bodies_near(const Bounds& bounds) const;

  /// Gives the solver what has been added since the last window. Advancing does so itself.
  void hand_over();
  /// Does the set-up that the first window would otherwise have to do.
  void prepare();

  /// When a source or the thermostat is next due. No window goes past that.
  [[nodiscard]] double next_action_time() const;
  /// Lets the sources act that are due or, if none is, the thermostat. Throws MotionError where a source has used up
  /// the memory.
  void act();

  /// Takes the events of one window, all before `until`. The solver may change at its end. Throws MotionError.
  void advance_window(double until, const Sinks& sinks = {});
  /// run_until(), with nothing but a sink attached.
  void advance_to(double until, const EventSink& sink = {});

  /// Visits all bodies of this rank, in runs of no set order, from several threads at once.
  void visit_bodies(const BodyVisitor& visit) const;
  /// The same, but a body that the solver has yet to take across a periodic side is still beyond it.
  void visit_unwrapped_bodies(const BodyVisitor& visit) const;
  /// Sets the position of each body, in order of id.
  void write_positions(std::span<Vec2> positions) const;
  /// Like visit_unwrapped_bodies(), for those bodies of all ranks whose `holder_of` is this one.
  void deal_bodies(const std::function<int(BodyId)>& holder_of, const BodyVisitor& visit) const;
  /// This rank's share of the bodies in order of id, wherever they are,
  [[nodiscard]] Share own_rows() const { return ranks_.share_of(body_count()); }
  /// and a visit to them like that of visit_bodies().
  void visit_own_rows(const BodyVisitor& visit) const;
  /// At least those bodies of other ranks that touch this rank's, or are within `range` of doing so.
  [[nodiscard]] std::vector<BodyState> bodies_beside(double range = 0) const;
  /// Visits all bodies in order of id, a run at a time, on the leader's calling thread. Takes a few bytes a body.
  void visit_in_id_order(const BodyVisitor& visit) const;
  /// The bodies of this rank for which `wanted` holds, in no set order. It is called from several threads at once.
  [[nodiscard]] std::vector<BodyState> bodies_where(const std::function<bool(const BodyState&)>& wanted) const;

  /// The same, with those of bodies_beside().
  [[nodiscard]] BodyTree tree_of_bodies(const std::function<bool(const BodyState&)>& wanted, double range) const;

  /// In order of the parties, the contact solver's lasting contacts. In the exact solver, where only hits pass on
  /// momentum, the parties that touch, with no force. Costs about as much as ten collisions for each body.
  /// The leader gets them all.
  [[nodiscard]] std::vector<ContactForce> contacts() const;

  /// Runs a task, and any parallel work within it, on this world's threads.
  template <class Task>
  decltype(auto) execute(const Task& task) const {
    return arena_.execute(task);
  }

  /// See Arena::release().
  void release_threads() const { arena_.release(); }

  /// What messages call a party: `ball 3`, `block 1 "piston"`, `the left side`.
  [[nodiscard]] std::string describe(Party party, Shape shape = Shape::ball) const;
  /// What tables call a party: its own name or else, for fixed geometry, `left` or `wall.0`.
  [[nodiscard]] std::string name_of(Party party) const;

  [[nodiscard]] double time() const { return solver_->time(); }
  [[nodiscard]] const Tally& tally() const { return solver_->tally(); }
  [[nodiscard]] const Ranks& ranks() const { return ranks_; }
  [[nodiscard]] int threads() const { return arena_.threads(); }
  [[nodiscard]] const WorldSettings& settings() const { return model_.settings; }
  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const Bodies& bodies() const { return bodies_; }
  [[nodiscard]] std::int64_t body_count() const { return bodies_.count; }
  [[nodiscard]] BodyId next_id() const { return bodies_.next_id; }
  [[nodiscard]] const Labels& labels() const { return bodies_.labels; }
  /// Whether the world stands where its pressure has just reached `until_pressure`. That happens once.
  [[nodiscard]] bool is_at_until_pressure() const { return pressure_stop_.reached == time(); }
  [[nodiscard]] const Feed& feed() const { return feed_; }
  [[nodiscard]] std::vector<SensorCount> sensor_counts() const;
  /// Whether advancing may add or remove bodies.
  [[nodiscard]] bool has_turnover() const { return !feed_.sources.empty() || model_.has_drains; }
  /// The count of bodies, integrated over time. It follows sources and sensors, and no other edit.
  [[nodiscard]] double body_time() const { return static_cast<double>(body_count()) * time() - feed_.absence.value(); }

  /// The solver that the next window will use.
  [[nodiscard]] SolverKind solver_kind() const { return solver_->kind(); }
  /// Holds every body after hand_over(). Until then, listed bodies wait outside it.
  [[nodiscard]] const Solver& solver() const { return *solver_; }
  /// Null if the solver is of another kind.
  template <class Kind>
  [[nodiscard]] const Kind* solver_as() const {
    return dynamic_cast<const Kind*>(&solver());
  }

 private:
  friend class checkpoint::WorldSections;

  /// Copies by cloning.
  struct OwnSolver {
    explicit OwnSolver(std::unique_ptr<Solver> solver) : pointer(std::move(solver)) {}
    OwnSolver(const OwnSolver& other) : pointer(other->clone()) {}
    OwnSolver(OwnSolver&& other) noexcept = default;
    Solver* operator->() const { return pointer.get(); }
    Solver& operator*() const { return *pointer; }

    std::unique_ptr<Solver> pointer;
  };

  template <class Definition>
  BodyRange add_bodies(std::span<const Definition> definitions, Fit fit, double slack = 0,
                       OnOverlap overlap = OnOverlap::refuse);
  template <class Definition>
  FixtureId add_fixtures(std::span<const Definition> definitions, Rebuild rebuild);
  template <class MakeBody>
  void launch(Share share, const MakeBody& make_body);
  void launch_fill(const Fill& fill, const FillPlan& plan, BodyRange ids);
  /// Returns whether the newcomers overlapped anything. If so, they have been launched and room has been made.
  bool push_in(std::span<const BodyState> newcomers, const Obstacles& obstacles);
  void give_motors(std::span<const Block> blocks, BodyRange ids);
  void replace(const BodyState& body);
  void change_species(BodyState body, const Species& species);
  void drop_unused_species();
  void take_contact_solver();
  void visit_all_ranks_in_id_order(const BodyVisitor& visit) const;
  void kick_balls(const Kicks& kicks);
  /// Passes bodies on to `visit`, with their positions wrapped into a periodic box.
  [[nodiscard]] BodyVisitor wrapping(const BodyVisitor& visit) const;
  [[nodiscard]] double drive_limit(double until);
  bool presses_on_after(const Halt& halt);
  void catch_up();
  void book(std::vector<SensorEvent>& events, const Sinks& sinks);
  void advance_solver(double until, const Sinks& sinks);
  /// Throws DefinitionError if the world may not use the contact solver.
  void check_contact_solver_for(std::string_view key) const;
  contact::Solver& contact_solver();

  Arena arena_;
  Ranks ranks_;
  Model model_;
  Bodies bodies_;
  Feed feed_;
  PressureStop pressure_stop_;
  OwnSolver solver_;
  bool hand_over_due_ = true;  ///< Something has been added or changed since hand_over().
  PlaceGrid places_;           ///< Of the launched bodies, from expect_searches() to the next window.
  Laps laps_;
  bool counts_laps_ = false;
  std::int64_t revision_ = 0;
};

}  // namespace carom
