#include "ranks/halo.hpp"

#include <set>

#include "collision/events.hpp"
#include "ranks/cargo.hpp"

namespace carom::ranks {
namespace {

using exact::Body;

bool have_same_bits(const Leg& one, const Leg& other) {
  const auto bits = [](const Leg& leg) {
    const Flight& flight = leg.flight;
    return std::tuple(
        std::bit_cast<std::array<std::uint64_t, 6>>(std::array{flight.position.x, flight.position.y, flight.velocity.x,
                                                               flight.velocity.y, flight.time, leg.spin}),
        flight.partner, flight.depth, flight.touch, flight.tight_hits);
  };
  return bits(one) == bits(other);
}

/// The key of the event that ends a leg, or one after all others.
EventKey end_of(std::span<const Leg> legs, std::size_t leg) {
  return leg + 1 < legs.size() ? birth_key(legs[leg + 1].flight) : EventKey{kInfinity, 0, 0, 0};
}

}  // namespace

void Halo::add_partners(std::vector<std::uint32_t>& bodies) const {
  std::set<std::uint32_t> known(bodies.begin(), bodies.end());
  for (std::size_t next = 0; next < bodies.size(); ++next) {
    const Body body = tiling_.body_at(bodies[next]);
    for (const Flight* flight = &body.flight(); flight->stamp >= 0; flight = body.tile->previous(*flight)) {
      const std::uint32_t partner = body.tile->log_partners[flight->stamp];
      if (partner < own_count_ && known.insert(partner).second) bodies.push_back(partner);
    }
  }
}

std::vector<exact::Cargo> Halo::fetch(const BoxesByRank& wanted, double depth, Company company) {
  std::vector<Message> messages(ranks_.size());
  for_each_index(messages.size(), [&](std::size_t rank) {
    if (std::cmp_equal(rank, ranks_.rank())) return;
    std::vector<std::uint32_t> bodies = territory_.near(wanted[rank], depth);
    if (company == Company::partners) add_partners(bodies);
    std::vector<Leg> legs;
    for (const std::uint32_t index : bodies) {
      read_legs(tiling_.body_at(index), {-kInfinity}, legs);
      put_body(messages[rank], legs[0].flight, legs[0].spin);
    }
  });
  std::vector<exact::Cargo> cargoes;
  for (Message& message : ranks_.trade(std::move(messages))) {
    exact::Cargo sent;
    unload(std::move(message), sent);
    exact::Cargo fresh;
    for (std::size_t index = 0; index < sent.flights.size(); ++index) {
      if (copies_.try_emplace(sent.flights[index].id).second) fresh.add(sent.flights[index], sent.spins[index]);
    }
    if (!fresh.flights.empty()) cargoes.push_back(std::move(fresh));
  }
  return cargoes;
}

std::vector<Message> Halo::histories_for(const BoxesByRank& zones, Instant end) const {
  std::vector<Message> messages(ranks_.size());
  for_each_index(messages.size(), [&](std::size_t rank) {
    if (std::cmp_equal(rank, ranks_.rank())) return;
    std::vector<Leg> legs;
    for (const std::uint32_t index : territory_.near(zones[rank])) {
      read_legs(tiling_.body_at(index), end, legs);
      messages[rank].put(static_cast<std::uint32_t>(legs.size()));
      for (const Leg& leg : legs) put_body(messages[rank], leg.flight, leg.spin);
    }
  });
  return messages;
}

// A hit that ends both flights is one that both ranks have taken.
bool Halo::hits_own_body(std::span<const Leg> legs, Instant end) const {
  std::vector<Leg> own;
  for (std::size_t leg = 0; leg < legs.size(); ++leg) {
    const Flight& flight = legs[leg].flight;
    for (const std::uint32_t index : territory_.near(std::array{bounds_of_leg(window_, legs, leg, end)})) {
      read_legs(tiling_.body_at(index), end, own);
      for (std::size_t own_leg = 0; own_leg < own.size(); ++own_leg) {
        const auto [first_end, last_end] = std::minmax({end_of(legs, leg), end_of(own, own_leg)});
        const auto [low, high] = std::ranges::minmax(flight, own[own_leg].flight, {}, &Flight::id);
        if (std::max(low.time, high.time) > first_end.time || is_drained(low) || is_drained(high)) continue;
        const EventKey key = pair_key(low, high, pair_impact(window_.model, low, high).time);
        if (key.time < window_.end && Instant::of(key) <= end && key <= first_end && key != last_end) return true;
      }
    }
  }
  return false;
}

// Up to the one that began with its last hit on a body of this rank.
std::size_t Halo::legs_relied_on(Body copy, std::span<const Leg> legs) const {
  std::size_t count = legs.size();
  while (count > 1 && copy.tile->log_partners[legs[count - 1].flight.stamp] >= own_count_) --count;
  return count > 1 ? count : 0;
}

std::vector<Bounds> Halo::audit(const BoxesByRank& zones, Instant end, std::span<const Party> halted) {
  for (auto index = static_cast<std::uint32_t>(own_count_); index < tiling_.body_count(); ++index) {
    copies_.at(tiling_.body_at(index).flight().id) = {index};
  }
  std::vector<Bounds> too_thin;
  const auto widen_about = [&](std::span<const Leg> legs) {
    for (std::size_t leg = 0; leg < legs.size(); ++leg) too_thin.push_back(bounds_of_leg(window_, legs, leg, end));
  };
  std::vector<Leg> original;
  std::vector<Leg> copied;
  for (Message& message : ranks_.trade(histories_for(zones, end))) {
    while (!message.is_read()) {
      original.resize(message.take<std::uint32_t>());
      for (Leg& leg : original) leg = {message.take<Flight>(), message.take<double>()};
      if (const auto found = copies_.find(original[0].flight.id); found != copies_.end()) {
        read_legs(tiling_.body_at(found->second.index), end, copied);
        const auto [in_original, in_copy] = std::ranges::mismatch(original, copied, have_same_bits);
        const bool is_true = in_original == original.end() && in_copy == copied.end();
        found->second.true_legs = is_true ? kAllTrue : in_copy - copied.begin();
        if (is_true) continue;
      }
      if (hits_own_body(original, end)) widen_about(original);
    }
  }
  const bool has_halted_own = std::ranges::any_of(halted, [&](Party id) { return is_body(id) && !has_copy_of(id); });
  for (const auto& [id, copy] : copies_) {
    if (copy.true_legs == kAllTrue) continue;
    const Body body = tiling_.body_at(copy.index);
    read_legs(body, end, copied);
    if (legs_relied_on(body, copied) > copy.true_legs || (has_halted_own && std::ranges::count(halted, id) > 0)) {
      widen_about(copied);
    }
  }
  return too_thin;
}

}  // namespace carom::ranks
