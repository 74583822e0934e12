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

/// Whether two bodies hit where their flights do not say so. Goes along both, and so meets the pairs that share time.
bool miss_a_hit(const exact::Window& window, std::span<const Leg> one, std::span<const Leg> other, Instant end) {
  constexpr EventKey kNever{kInfinity, 0, 0, 0};
  const auto end_of = [&](std::span<const Leg> legs) { return legs.size() > 1 ? birth_key(legs[1].flight) : kNever; };
  while (true) {
    const auto [first_end, last_end] = std::minmax({end_of(one), end_of(other)});
    const auto [low, high] = std::ranges::minmax(one[0].flight, other[0].flight, {}, &Flight::id);
    if (is_drained(low) || is_drained(high)) return false;
    const EventKey key = pair_key(low, high, pair_impact(window.model, low, high).time);
    // A hit that ends both flights is one that both have taken.
    if (key.time < window.end && Instant::of(key) <= end && key <= first_end && key != last_end) return true;
    if (first_end == kNever) return false;
    for (std::span<const Leg>* legs : {&one, &other}) {
      if (end_of(*legs) == first_end) *legs = legs->subspan(1);
    }
  }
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

bool Halo::hits_own_body(std::span<const Leg> legs, Instant end) const {
  std::vector<Bounds> boxes;
  add_boxes(window_, legs, end, boxes);
  std::vector<Leg> own;
  return std::ranges::any_of(territory_.near(boxes), [&](std::uint32_t index) {
    read_legs(tiling_.body_at(index), end, own);
    return miss_a_hit(window_, legs, own, end);
  });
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
      if (hits_own_body(original, end)) add_boxes(window_, original, end, too_thin);
    }
  }
  const bool has_halted_own = std::ranges::any_of(halted, [&](Party id) { return is_body(id) && !has_copy_of(id); });
  for (const auto& [id, copy] : copies_) {
    if (copy.true_legs == kAllTrue) continue;
    const Body body = tiling_.body_at(copy.index);
    read_legs(body, end, copied);
    if (legs_relied_on(body, copied) > copy.true_legs || (has_halted_own && std::ranges::count(halted, id) > 0)) {
      add_boxes(window_, copied, end, too_thin);
    }
  }
  return too_thin;
}

}  // namespace carom::ranks
