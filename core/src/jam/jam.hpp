// Jams: bodies held between immovable things with no play left, so that hits go on without time passing.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "model/model.hpp"

namespace carom {

/// Bodies have no play left if their gaps come to less than this share of the smallest one's size.
inline constexpr double kJamPlay = 1e-5;

/// The current flights of at least those bodies that touch a box, in any periodic image.
using NearbyFlights = std::function<std::vector<Flight>(const Bounds&)>;

/// The parties to a jam that holds or touches one of `suspects` at `time`, or none if they can all still move.
std::vector<Party> find_jam(const Model& model, double time, std::span<const Flight> suspects,
                            const NearbyFlights& nearby);

/// Whether each of `suspects` could move off from all that it touches, were it not for friction.
bool has_room(const Model& model, double time, std::span<const Flight> suspects, const NearbyFlights& nearby);

}  // namespace carom
