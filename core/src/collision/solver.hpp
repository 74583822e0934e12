// What a world asks of whichever solver moves its bodies.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include <carom/definitions.hpp>

#include "base/id_set.hpp"
#include "collision/record.hpp"
#include "model/body_state.hpp"

namespace carom {

/// A point on the path of a body. Between two of them it strays from the chord by a small share of its size.
struct Waypoint {
  Party id;
  double time;
  Vec2 position;
  double speed = 0;  ///< With which it came. Within one rounding of the time, it can go that much further.
};

/// Receives each body's waypoints in order of time. A periodic wrap is two waypoints of one time.
using PathSink = std::function<void(std::span<const Waypoint>)>;

/// Where a window reports. Any may be empty. Only the contact solver has paths.
struct Sinks {
  EventSink events;
  PathSink paths;
  bool needs_pairs = true;  ///< Without this, hits between two bodies may be left out of the events.
  std::function<void(std::span<const SensorEvent>)> sensors;  ///< From a solver, only each ball's own are in order.
};

/// Runs on the threads of the caller's arena. Every call takes the same model, which changes only after
/// before_model_changes(), or by gaining species. The positions that it gives may lie past a periodic side that the
/// body has not yet been reported to cross.
class Solver {
 public:
  virtual ~Solver() = default;
  [[nodiscard]] virtual std::unique_ptr<Solver> clone() const = 0;
  [[nodiscard]] virtual SolverKind kind() const = 0;

  /// Says that this many bodies are about to be added, in several calls.
  virtual void expect(std::int64_t /*count*/) {}
  /// Adds bodies with new ids, as they are at time(), inside the box.
  virtual void add(const Model& model, std::span<const BodyState> bodies) = 0;
  [[nodiscard]] virtual BodyState body(const Model& model, Party id) = 0;
  virtual void set_velocity(const Model& model, Party id, Vec2 velocity) = 0;
  /// Gives every ball the velocity for its id, which is asked from several threads at once, and books the work.
  virtual void kick_balls(const Model& model, const std::function<Vec2(Party)>& velocity_of, double work) = 0;
  /// Gives the body of this id a new state, inside the box. Returns the state that it had.
  virtual BodyState replace(const Model& model, const BodyState& body) = 0;
  virtual void remove(const Model& model, std::span<const Party> ids) = 0;
  /// Gives each body the species `renumbered[old species]`, just before the model does.
  virtual void renumber_species(const Model& model, std::span<const std::uint32_t> renumbered) = 0;
  /// Call it before a fixture or a law of the model changes.
  virtual void before_model_changes(const Model& model) = 0;
  /// Takes the place of that, before the model gets this gravity.
  virtual void before_gravity_changes(const Model& model, Vec2 gravity) = 0;

  /// Does the set-up that the next window would otherwise have to do.
  virtual void prepare(const Model& model) = 0;
  /// Moves on by a bounded amount of work, to `until` at most. Throws Halt, and is then whole at time().
  virtual void advance_window(const Model& model, double until, const Sinks& sinks) = 0;

  /// Visits all bodies, in runs of no set order, from several threads at once.
  virtual void visit_bodies(const Model& model, const BodyVisitor& visit) const = 0;
  /// Sets a position for each body, wrapped into a periodic box, in order of the ids that are not `removed`.
  virtual void write_positions(const Model& model, const IdSet& removed, std::span<Vec2> positions) const {
    visit_bodies(model, [&](std::span<const BodyState> bodies) {
      for (const BodyState& body : bodies) {
        positions[body.id - removed.count_below(body.id)] = model.box.wrapped(body.position);
      }
    });
  }
  /// The bodies whose own bounds touch `bounds` in any periodic image, in no set order.
  [[nodiscard]] virtual std::vector<BodyState> bodies_near(const Model& model, const Bounds& bounds) const = 0;
  /// How many bodies that may have to read just now, however small the bounds.
  [[nodiscard]] virtual std::int64_t search_cost() const = 0;
  /// The periodic crossings that edits have brought about, which the next window will report.
  [[nodiscard]] virtual std::span<const EventRecord> unreported() const { return {}; }

  [[nodiscard]] virtual double time() const = 0;
  [[nodiscard]] virtual const Tally& tally() const = 0;
};

}  // namespace carom
