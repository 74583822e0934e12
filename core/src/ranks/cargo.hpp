// Bodies in messages.
#pragma once

#include "exact/tiling.hpp"
#include "exchange/message.hpp"

namespace carom::ranks {

inline void put_body(Message& message, const Flight& flight, double spin) { message.put(flight).put(spin); }

/// Adds all of a message's bodies to a cargo.
inline void unload(Message message, exact::Cargo& cargo) {
  while (!message.is_read()) {
    const auto flight = message.take<Flight>();
    cargo.add(flight, message.take<double>());
  }
}

}  // namespace carom::ranks
