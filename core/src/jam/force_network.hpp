// The contacts around some bodies that could bear a lasting force.
#pragma once

#include "collision/overlap.hpp"
#include "jam/jam.hpp"

namespace carom {

struct ForceNetwork {
  static constexpr int kImmovable = -1;

  struct Link {
    int body = 0;            ///< Its place in `bodies`,
    int other = kImmovable;  ///< and that of the other party, unless that is fixed or driven.
    Party party = kNobody;   ///< The other party.
    Contact contact;
    Vec2 driven_velocity;  ///< Of the other party, if that is driven.
    bool lossy = false;
    double strain = 0;  ///< The rate at which growth and the flow of a sheared box close the gap.
  };

  std::vector<Flight> bodies;  ///< None is driven.
  std::vector<Link> links;
};

/// Follows the contacts that have next to no gap outward from the suspects, and strips the bodies that are pushed from
/// one side only. That leaves nothing of a cluster with a free surface, and mostly stops at the suspects themselves.
ForceNetwork gather_force_network(const Model& model, double time, std::span<const Flight> suspects,
                                  const NearbyFlights& nearby);

}  // namespace carom
