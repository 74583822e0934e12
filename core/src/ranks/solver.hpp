// The exact solver, with its bodies spread over ranks.
#pragma once

#include "exact/solver.hpp"
#include "ranks/ownership.hpp"
#include "ranks/tuning.hpp"

namespace carom::exact {
struct StrictEnd;
}

namespace carom::ranks {

/// The time and the tally are the whole world's. Adding, visiting and kicking are of this rank's own bodies, and any
/// rank may add any. All ranks make the calls below together. Single bodies cannot be looked up or edited.
class Solver final : public exact::Solver {
 public:
  Solver(const Ranks& ranks, double time, const exact::Tuning& schedule, const Tally& tally, const Tuning& tuning = {})
      : exact::Solver(time, schedule, tally), ranks_(ranks), tuning_(tuning), ownership_(ranks) {}

  [[nodiscard]] std::unique_ptr<carom::Solver> clone() const override;
  void prepare(const Model& model) override;
  void advance_window(const Model& model, double until, const Sinks& sinks) override;
  /// Those of all ranks. Each may ask about bounds of its own.
  [[nodiscard]] std::vector<BodyState> bodies_near(const Model& model, const Bounds& bounds) const override;
  /// Those of all ranks, on the leader. The others visit none.
  void visit_flights_by_id(Party ids_at_once, const exact::FlightVisitor& visit) const override;

  [[nodiscard]] const Statistics& rank_statistics() const { return statistics_; }

 private:
  [[nodiscard]] double own_guess(const Model& model) const;
  [[nodiscard]] exact::Window agree_on_window(const Model& model, double length, double until);
  [[nodiscard]] std::optional<exact::StrictEnd> attempt(const exact::Window& window, bool is_strict,
                                                        const Sinks& sinks);
  void take_window(const Model& model, double until, const Sinks& sinks);
  void take_few(const Model& model, double until, const Sinks& sinks);
  void add_tallies(const Tally& own);
  void commit(const exact::Window& window, const exact::StrictEnd& end, const Sinks& sinks);

  Ranks ranks_;
  Tuning tuning_;
  Ownership ownership_;
  Statistics statistics_;
};

}  // namespace carom::ranks
