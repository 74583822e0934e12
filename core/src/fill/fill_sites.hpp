// The choice of a lattice for a fill, and of the sites on it.
#pragma once

#include "fill/fill.hpp"

namespace carom {

struct FillSites {
  Lattice lattice;
  std::vector<std::int64_t> sites;  ///< Rising, for each of this rank's balls,
  std::int64_t first_ball = 0;      ///< which follow each other from this one on.
};

/// Throws DefinitionError, saying how many would fit, unless `count` do.
FillSites choose_sites(const Model& model, const Fill& fill, std::int64_t count, const Surroundings& surroundings);

}  // namespace carom
