// Whether a network of contacts can be loosened, and if not, the forces that prove it.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/plane.hpp"

namespace carom {

/// Forces are in balance if less than this share of the largest is left over. A row bent by less counts as straight.
inline constexpr double kImbalance = 1e-6;

/// A contact that should open by `demand`, which is at most 1.
struct Strut {
  std::array<int, 2> bodies;    ///< Counted from 0.
  std::array<Vec2, 2> opening;  ///< How it opens as each body moves; zero for a party that cannot.
  double demand;
};

/// Either small moves of the bodies meet every demand, or there are forces on the struts that only push, balance on
/// every body and work against the demands (Farkas's lemma). Returns those forces, or nothing.
std::vector<double> find_self_stress(std::span<const Strut> struts, int body_count);

}  // namespace carom
