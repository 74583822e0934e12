// What a new body must keep clear of.
#pragma once

#include "collision/overlap.hpp"
#include "model/limits.hpp"
#include "world/engine.hpp"

namespace carom {

/// The fixed geometry of a world, and its bodies within some bounds.
class Obstacles {
 public:
  struct Clash {
    Party party = kNobody;
    Shape shape = Shape::ball;
    double depth = 0;
  };

  /// `newcomers` are being added together, and each must keep clear of those with lower ids. `slack` is an overlap to
  /// allow beyond a touch, as a share of the smaller width.
  Obstacles(const Engine& engine, const Bounds& bounds, const BodyTree* newcomers = nullptr, double slack = 0);

  /// Fixed geometry, or else the body of least id below `id`, that overlaps `body` by more than a touch.
  [[nodiscard]] std::optional<Clash> clash(Placed body, BodyId id = kMaxBodies, BodyId except = kNobody) const;
  /// With all whose gap is under `margin`, in an order that the trees do not decide.
  [[nodiscard]] std::vector<Contact> contacts(Placed body, double margin) const;
  /// Throws DefinitionError if any of `bodies`, which are the newcomers in order of id, clashes.
  void check(std::span<const BodyState> bodies) const;
  /// The index of the one that check() would throw for, or else their count.
  [[nodiscard]] std::int64_t first_clashing(std::span<const BodyState> bodies) const;
  /// The ids of the newcomers that clash with nothing but newcomers that are left out.
  [[nodiscard]] std::vector<BodyId> those_that_fit(std::span<const BodyState> bodies) const;
  [[nodiscard]] std::string word(const BodyState& body, const Clash& clash) const;

 private:
  /// By how much two bodies overlap, if that is more than is allowed.
  [[nodiscard]] std::optional<double> excess_depth(Placed body, const BodyState& other) const;

  const Engine& engine_;
  const Model& model_;
  BodyTree in_flight_;
  double slack_;
  std::vector<const BodyTree*> trees_;
};

}  // namespace carom
