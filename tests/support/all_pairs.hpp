// The simulator that defines what "exact" means: it tests all pairs and takes one event at a time. It shares the
// formulas of collision/events.hpp with the engine, and nothing else.
#pragma once

#include <optional>
#include <vector>

#include "collision/events.hpp"

namespace carom::test {

class AllPairs {
 public:
  /// `flights` are in id order, from 0. `spins` is empty, or has one for each. Where a surface moves, it can go no
  /// further than a `horizon`.
  AllPairs(const Model& model, std::vector<Flight> flights, std::vector<double> spins = {}, double horizon = kInfinity);

  /// Takes the events before `until`. Stops short at an event with a fault, or after `most_events` in all. Returns
  /// the time reached: every event before it is done.
  double advance_to(double until, std::size_t most_events);

  std::vector<Flight> flights;
  std::vector<double> spins;
  std::vector<EventKey> events;
  std::vector<Outcome> outcomes;
  Fault fault = Fault::none;

 private:
  struct Next {
    EventKey key{kInfinity, 0, 0, 0};
    Touch touch = 0;
  };

  void predict(std::size_t body);
  Outcome take(const Next& next);

  const Model& model_;
  double horizon_;
  /// Row i holds body i's next hit on each body of lower id, and then on anything fixed.
  std::vector<std::vector<Next>> table_;
};

}  // namespace carom::test
