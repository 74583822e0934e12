// The contact solver: exact hits and soft lasting contacts, for bodies that come to lie on each other.
#pragma once

#include <memory>

#include "collision/solver.hpp"
#include "contact/state.hpp"

namespace carom::contact {

/// All that decides a solver's future.
struct Snapshot {
  double time = 0;  ///< Solver::time(). The rest is as the slice under way found it, at progress.clock.
  Progress progress;
  std::vector<Body> bodies;            ///< Those that are awake, in an order that matters.
  std::vector<KeyedContact> contacts;  ///< Theirs, by key and part. Some may be of parties that are gone.
  std::vector<Island> islands;
  std::vector<Steering> steerings;
};

/// Stopping and looking change nothing that comes later. An edit ends the slice under way.
class Solver final : public carom::Solver {
 public:
  Solver(const Settings& settings, double time, const Tally& tally);
  /// Carries on exactly as the solver that gave the snapshot would.
  Solver(const Model& model, const Settings& settings, Snapshot snapshot);
  Solver(const Solver& other);
  Solver& operator=(const Solver&) = delete;
  ~Solver() override;

  [[nodiscard]] std::unique_ptr<carom::Solver> clone() const override { return std::make_unique<Solver>(*this); }
  [[nodiscard]] SolverKind kind() const override { return SolverKind::contact; }

  void add(const Model& model, std::span<const BodyState> bodies) override;
  [[nodiscard]] BodyState body(const Model& model, Party id) override;
  void set_velocity(const Model& model, Party id, Vec2 velocity) override;
  void kick_balls(const Model& model, const std::function<Vec2(Party)>& velocity_of, double work) override;
  BodyState replace(const Model& model, const BodyState& body) override;
  void remove(const Model& model, std::span<const Party> ids) override;
  void renumber_species(const Model& model, std::span<const std::uint32_t> renumbered) override;
  void before_model_changes(const Model& model) override;
  void before_gravity_changes(const Model& model, Vec2 gravity) override;

  /// Gives a body a motor or a grab, or a new goal for it. set_velocity() sets the goal of a motor.
  void steer(const Model& model, Steering steering);
  void release(const Model& model, Party id);
  /// Null if the body has none.
  [[nodiscard]] const Steering* steering_of(Party id) const;

  void prepare(const Model& /*model*/) override {}
  void advance_window(const Model& model, double until, const Sinks& sinks) override;

  void visit_bodies(const Model& model, const BodyVisitor& visit) const override;
  [[nodiscard]] std::vector<BodyState> bodies_near(const Model& model, const Bounds& bounds) const override;
  [[nodiscard]] std::int64_t search_cost() const override;
  [[nodiscard]] std::span<const EventRecord> unreported() const override;

  [[nodiscard]] double time() const override;
  [[nodiscard]] const Tally& tally() const override;
  [[nodiscard]] const WallImpulses& wall_impulses() const;
  [[nodiscard]] const Statistics& statistics() const;
  [[nodiscard]] std::int64_t sleeping_count() const;
  /// In all lasting contacts. Costs a copy of the solver.
  [[nodiscard]] double stored_energy(const Model& model) const;
  /// The lasting contacts, in no set order. Likewise.
  [[nodiscard]] std::vector<ContactForce> contact_forces(const Model& model) const;
  [[nodiscard]] Snapshot snapshot() const;

 private:
  struct Core;
  std::unique_ptr<Core> core_;
};

}  // namespace carom::contact
