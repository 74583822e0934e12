// The exact solver: the result of taking every event one at a time, computed a window at a time and in parallel.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "collision/record.hpp"
#include "exact/tuning.hpp"

namespace carom::exact {

/// Runs on the threads of the caller's oneTBB arena. Every call that takes a model takes the same one, though
/// species and fixtures may have been added between calls.
class Solver {
 public:
  explicit Solver(double time = 0, const Tuning& tuning = {}, const Tally& tally = {});
  Solver(const Solver& other);
  Solver(Solver&& other) noexcept;
  Solver& operator=(const Solver& other);
  Solver& operator=(Solver&& other) noexcept;
  ~Solver();

  /// Adds bodies with new ids, inside the box, on flights that have no event before time().
  void add(const Model& model, std::span<const Flight> flights);

  /// The flight of a body that is there. It may be replaced by one that begins at time() from the same place, with no
  /// partner. The first look-up after a window reads all bodies.
  [[nodiscard]] Flight& flight_of(Party id);
  void remove(std::span<const Party> ids);

  /// Divides the bodies into tiles, which the next window would otherwise have to do.
  void prepare(const Model& model);

  /// Takes the events of one window, all before `until`. Call it again while time() is short of that. Throws Halt.
  void advance_window(const Model& model, double until, const EventSink& sink = {});

  /// Calls `visit` with the current flights of all bodies, in runs of no set order, from several threads at once.
  void visit_flights(const std::function<void(std::span<const Flight>)>& visit) const;

  /// The current flights of the bodies whose own bounds touch `bounds` now, in any periodic image, in no set order.
  /// Reads the tiles that reach there; the first call after a window reads all of them.
  [[nodiscard]] std::vector<Flight> flights_near(const Model& model, const Bounds& bounds) const;

  /// Counter-clockwise, by id. Either empty, and then every hit is smooth, or long enough for every id.
  [[nodiscard]] std::vector<double>& spins();
  [[nodiscard]] const std::vector<double>& spins() const;

  [[nodiscard]] double time() const;
  [[nodiscard]] const Tally& tally() const;
  [[nodiscard]] const Statistics& statistics() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace carom::exact
