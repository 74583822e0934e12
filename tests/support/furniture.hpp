#pragma once

#include "model/fixtures.hpp"

namespace carom::test {

/// Fixed shapes by kind, for tests that build a model by hand.
struct Furniture {
  std::vector<Wall> walls;
  std::vector<Peg> pegs;
  std::vector<Ring> rings;

  [[nodiscard]] Fixtures fixtures(Vec2 period = {}) const {
    std::vector<FixtureShape> all(walls.begin(), walls.end());
    all.insert(all.end(), pegs.begin(), pegs.end());
    all.insert(all.end(), rings.begin(), rings.end());
    return {std::move(all), period};
  }
};

}  // namespace carom::test
