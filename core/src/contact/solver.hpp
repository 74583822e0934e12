// The contact solver: sub-stepped, warm-started impulses, for bodies that come to lie on each other.
#pragma once

#include <memory>

#include "contact/state.hpp"

namespace carom::contact {

/// All that decides a solver's future, in an order that depends on nothing else.
struct Snapshot {
  double time = 0;  ///< Solver::time(). The rest is as the last whole slice left it, at progress.time().
  Progress progress;
  std::vector<Body> bodies;                     ///< By id.
  std::vector<double> spins;                    ///< By id.
  std::vector<std::pair<PairKey, Grip>> grips;  ///< By key and part.
};

/// Runs on the threads of the caller's oneTBB arena. Every call that takes a model takes the same one, though
/// species and fixtures may have been added between calls.
///
/// Time passes in slices, which end on every multiple of the time step and wherever else the motion asks for it. A time
/// within a slice is reached on a copy, so that stopping there changes nothing that comes later.
class Solver {
 public:
  /// A time step of 0 is chosen from the scales of the bodies that are there when time first passes.
  explicit Solver(double time = 0, double time_step = 0, const Tally& tally = {});
  /// Carries on exactly as the solver that gave the snapshot would.
  Solver(const Model& model, Snapshot snapshot);
  Solver(const Solver& other);
  Solver(Solver&& other) noexcept;
  Solver& operator=(const Solver& other);
  Solver& operator=(Solver&& other) noexcept;
  ~Solver();

  /// Adds bodies with new ids, inside the box. `spins` has one for each flight, or none.
  void add(const Model& model, std::span<const Flight> flights, std::span<const double> spins = {});
  /// The present flight of a body that is there. The first look-up after a window reads all bodies.
  [[nodiscard]] Flight flight_of(Party id);
  /// A body whose velocity or species is about to be changed.
  [[nodiscard]] Body& edit(const Model& model, Party id);
  void remove(const Model& model, std::span<const Party> ids);
  /// When the slice began that the next window will take, or take again.
  [[nodiscard]] double slice_start() const;
  /// Call it before the model's fixtures change, which renumbers their features.
  void release_fixtures(const Model& model);
  /// Makes the present the end of a slice. Call it before any law of the model changes.
  void end_slice_here(const Model& model);

  /// Chooses the time step, which the next window would otherwise have to do.
  void prepare(const Model& model);

  /// Takes one slice, or as much of it as lies before `until`. Call it again while time() is short of that. The sinks
  /// get contacts begun and paths, from whole slices only. Throws Halt, and from then on at every call.
  void advance_window(const Model& model, double until, const EventSink& events = {}, const PathSink& paths = {});
  /// Gives the sinks what has happened in the unfinished slice before time(). They get it again if the run goes on.
  void report_unfinished(const Model& model, const EventSink& events, const PathSink& paths = {}) const;

  /// Calls `visit` with flights that begin at time(), for all bodies, in runs of no set order, from several threads.
  void visit_flights(const std::function<void(std::span<const Flight>)>& visit) const;
  /// The same flights, of the bodies whose own bounds touch `bounds` in any periodic image. Reads all bodies.
  [[nodiscard]] std::vector<Flight> flights_near(const Model& model, const Bounds& bounds) const;

  /// Counter-clockwise, and long enough for every id.
  [[nodiscard]] const std::vector<double>& spins() const;
  [[nodiscard]] double time() const;
  /// 0 while it is yet to be chosen.
  [[nodiscard]] double time_step() const;
  [[nodiscard]] const Tally& tally() const;
  [[nodiscard]] const WallImpulses& wall_impulses() const;
  [[nodiscard]] const Statistics& statistics() const;
  [[nodiscard]] Snapshot snapshot() const;

 private:
  struct Core;
  std::unique_ptr<Core> core_;
};

}  // namespace carom::contact
