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

/// Time passes in slices, which end on every multiple of the time step and wherever else the motion asks for it. A time
/// within a slice is reached on a copy, so that stopping there changes nothing that comes later.
class Solver final : public carom::Solver {
 public:
  /// A time step of 0 is chosen from the scales of the bodies that are there when time first passes.
  explicit Solver(double time = 0, double time_step = 0, const Tally& tally = {});
  /// Carries on exactly as the solver that gave the snapshot would.
  Solver(const Model& model, Snapshot snapshot);
  Solver(const Solver& other);
  Solver& operator=(const Solver& other) = delete;
  ~Solver() override;

  [[nodiscard]] std::unique_ptr<carom::Solver> clone() const override { return std::make_unique<Solver>(*this); }
  [[nodiscard]] SolverKind kind() const override { return SolverKind::contact; }
  void add(const Model& model, std::span<const BodyState> bodies) override;
  [[nodiscard]] BodyState body(const Model& model, Party id) override;
  void set_velocity(const Model& model, Party id, Vec2 velocity) override;
  void remove(const Model& model, std::span<const Party> ids) override;
  void renumber_species(const Model& model, std::span<const std::uint32_t> renumbered) override;
  void before_model_changes(const Model& model) override;
  void prepare(const Model& model) override;
  void advance_window(const Model& model, double until, const Sinks& sinks) override;
  void visit_bodies(const Model& model, const BodyVisitor& visit) const override;
  [[nodiscard]] std::vector<BodyState> bodies_near(const Model& model, const Bounds& bounds) const override;
  [[nodiscard]] double time() const override;
  [[nodiscard]] const Tally& tally() const override;
  void report_unfinished(const Model& model, const Sinks& sinks) const override;

  /// When the slice began that the next window will take, or take again.
  [[nodiscard]] double slice_start() const;

  /// Counter-clockwise, and long enough for every id.
  [[nodiscard]] const std::vector<double>& spins() const;
  /// 0 while it is yet to be chosen.
  [[nodiscard]] double time_step() const;
  [[nodiscard]] const WallImpulses& wall_impulses() const;
  [[nodiscard]] const Statistics& statistics() const;
  [[nodiscard]] Snapshot snapshot() const;

 private:
  struct Core;

  /// A body whose velocity or species is about to be changed.
  [[nodiscard]] Body& edit(const Model& model, Party id);
  [[nodiscard]] BodyState state_of(const Model& model, const Body& body) const;

  std::unique_ptr<Core> core_;
};

}  // namespace carom::contact
