// Puts a run before the judge.
#pragma once

#include <string>
#include <unordered_map>

#include "verify/judge.hpp"
#include "verify/ledger.hpp"
#include "verify/tracer.hpp"
#include "world/run.hpp"

namespace carom::verify {

/// The overlap that the exact solver may have, in widths: what a scene may start with.
inline constexpr double kExactOverlap = 1e-6;
/// The contact solver promises to stay under this many times the overlap that it may leave at rest,
inline constexpr double kBlowOverRest = 5;
/// and to gain no more than this share of its energy.
inline constexpr double kContactGain = 1e-6;
/// Where a surface turns or oscillates, a force is held while it swings by up to 1/16 of a radian. The work of that is
/// booked to an eighth of the square of this angle.
inline constexpr double kSwungContactGain = 0x1p-11;

/// The shapes of a world. Only its definitions are read, and nothing that the engine has derived from them.
Court court_of(const Engine& engine, double allowed_overlap);

/// Kinetic, and 0 for a driven block.
Real energy_of(const Species& species, Wide velocity, Real spin = 0);

/// Attach it to a run in which only the world's own sources, sensors and thermostat change it.
class Verifier : public Observer {
 public:
  explicit Verifier(const Engine& engine);

  [[nodiscard]] bool wants_events(const Engine& /*engine*/) const override { return !tracer_; }
  void record(const Engine& engine, std::span<const EventRecord> events) override;
  [[nodiscard]] bool wants_paths(const Engine& /*engine*/) const override { return tracer_.has_value(); }
  void trace(const Engine& engine, std::span<const Waypoint> waypoints) override;
  void sense(const Engine& engine, std::span<const SensorEvent> events) override;
  void before_actions(const Engine& engine) override;
  void after_actions(const Engine& engine) override;
  void after_window(const Engine& engine) override;
  void finish(const Engine& engine) override;

  /// Whole once the run has finished.
  [[nodiscard]] Verdict verdict() const;
  [[nodiscard]] const Judge& judge() const { return judge_; }

 private:
  void begin(const Engine& engine);
  void take_event(const Model& model, const EventRecord& event);
  /// Books gravity's work on a body's present leg up to a time, and returns its energy of translation then.
  Real close_leg(Party id, double time);

  void finish_exact(const BodyState& body, double now);
  void finish_traced(const Model& model, const BodyState& body, double now);

  // turnover.cpp: sources, drains and thermostats.
  void settle(const Engine& engine);
  void admit_arrivals(const Engine& engine);
  void audit_thermostat(const Engine& engine);

  Judge judge_;
  std::vector<Species> species_;              ///< By build. The model's may be renumbered.
  std::unordered_map<BodyId, double> spins_;  ///< Those that are not 0, while nothing can change them.
  struct BeforeActions {
    BodyId next_id = 0;
    std::int64_t acts = 0;
    Real energy = 0;
    double work = 0;
  } before_;
  std::optional<Tracer> tracer_;  ///< For the contact solver.
  double traced_until_ = 0;
  double start_ = 0;
  double booked_ = 0;       ///< The engine's work at `start_`.
  double drive_speed_ = 0;  ///< Velocities are rounded in frames that move at up to this.
  bool smooth_;
  bool lossless_ = false;
  Ledger ledger_;
  Verdict earlier_verdict_;  ///< On energy, and on what came before the judge began.
};

/// One sentence for each offence that was found, the gravest first.
std::vector<std::string> word_findings(const Engine& engine, const Verdict& verdict);

}  // namespace carom::verify
