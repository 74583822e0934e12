// Falling asleep. An island sleeps once its motion is far too small to see and is also dying away, so that nothing is
// stopped that would have crept, rolled or toppled.
#include <numeric>

#include "contact/slice.hpp"

namespace carom::contact {
namespace {

/// Squared speeds, as in Unrest. What is left of an island's motion below the first would move it a millionth of a
/// width. Below the second it is the rounding of floats, and no longer falls.
constexpr float kCalm = 0x1p-32F;
constexpr float kFloatNoise = 0x1p-40F;
/// Both are for a large island. Those of a smaller one fall as the square of its size, as its noise does, so that the
/// slightest lean can show in a stack of a few.
/// A body on its own may be rolling, at any speed, and only doubles are rounded for it.
constexpr float kDoubleNoise = 0x1p-80F;
/// Motion is dying away once it has fallen to this share of the last, at this many looks in a row.
constexpr float kDying = 0.95F;
constexpr int kCalmLooks = 3;

/// Several threads may join members of different sets.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

  /// The least member of its set.
  std::uint32_t root(std::uint32_t member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }
  void join(std::uint32_t a, std::uint32_t b) {
    const auto [low, high] = std::minmax({root(a), root(b)});
    parents_[high] = low;
  }

 private:
  std::vector<std::uint32_t> parents_;
};

void join_lasting(std::span<const ContactBatch> batches, DisjointSets& sets) {
  for (const ContactBatch& batch : batches) {
    for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
      if (batch.lasts(lane)) sets.join(batch.first[lane], batch.second[lane]);
    }
  }
}

struct IslandRest {
  Unrest unrest{0, 0};
  std::uint32_t size = 0;
  int calm_looks = kCalmLooks;

  void include(const Body& body) {
    unrest = {std::max(unrest.peak, body.unrest.peak), std::max(unrest.last_peak, body.unrest.last_peak)};
    calm_looks = std::min<int>(calm_looks, body.calm_looks);
    ++size;
  }
  [[nodiscard]] bool is_below(float limit) const {
    const float share = std::min(static_cast<float>(size) / float{kLargeIsland}, 1.0F);
    return unrest.peak <= (size > 1 ? limit * share * share : kDoubleNoise);
  }
  [[nodiscard]] int next_calm_looks() const {
    const bool is_noise = is_below(kFloatNoise) && unrest.peak <= 4 * unrest.last_peak;
    return is_noise || unrest.peak < kDying * unrest.last_peak ? std::min(calm_looks + 1, kCalmLooks) : 0;
  }
  [[nodiscard]] bool sleeps() const { return next_calm_looks() == kCalmLooks && is_below(kCalm); }
};

}  // namespace

// A ball that rolls about in a hollow of a pile would wake all of it for ever. So a sleeper that is held fast stands
// a touch as a fixture would, if that is lighter than one weight and than what holds it. Returns whether it woke.
bool Slice::wakes_sleeper(const ScalarContact& contact, double overlap, double approach) {
  const double frequency = contact.spring.frequency;
  const double most = std::min(context_->state.sleepers.hold_on(contact.other), plan_.weight / (frequency * frequency));
  if (can_move(contact.first) && std::max(overlap, 0.0) + std::max(approach, 0.0) / frequency < most) return false;
  to_wake_.push_back(contact.other);
  ending_ = true;
  return true;
}

Slice::Rest Slice::look_for_rest() {
  for (const ScalarContact& contact : contacts_) {
    if (contact.lasting && contact.is_with_sleeper()) bodies_[contact.first].unrest = {};
  }
  DisjointSets sets(bodies_.size());
  tiling_.upwards([&](Node node) {
    const Run own = patches_[node].batches;
    join_lasting(std::span(batches_).subspan(own.begin, own.end - own.begin), sets);
  });
  for (const ScalarContact& contact : contacts_) {
    if (contact.lasting && contact.second != kNoPlace) sets.join(contact.first, contact.second);
  }
  std::vector<IslandRest> rests(bodies_.size());
  for (std::uint32_t place = 0; place < bodies_.size(); ++place) rests[sets.root(place)].include(bodies_[place]);
  for (std::uint32_t place = 0, count = model().top_surface_speed() > 0 ? bodies_.size() : 0; place < count; ++place) {
    IslandRest& rest = rests[sets.root(place)];
    if (rest.sleeps() && may_be_stirred(place)) rest.calm_looks = 0;
  }

  Rest found{.island_of = std::vector(bodies_.size(), kNoPlace)};
  for (std::uint32_t place = 0; place < bodies_.size(); ++place) {
    const std::uint32_t root = sets.root(place);
    Body& body = bodies_[place];
    body.unrest = {0, body.unrest.peak};
    body.calm_looks = static_cast<std::uint8_t>(rests[root].next_calm_looks());
    if (!rests[root].sleeps()) continue;
    found.island_of[place] = root == place ? static_cast<std::uint32_t>(found.islands.size()) : found.island_of[root];
    if (root == place) found.islands.emplace_back().bodies.reserve(rests[root].size);
  }
  if (!found.islands.empty()) gather_contacts(found);
  return found;
}

void Slice::gather_contacts(Rest& rest) const {
  for_each_lasting([&](const ScalarContact& contact) {
    if (rest.island_of[contact.first] == kNoPlace) return;
    Island& island = rest.islands[rest.island_of[contact.first]];
    island.contacts.push_back(cached(contact, island.energy));
    const Vec2 force{contact.force[0], contact.force[1]};
    if (contact.second == kNoPlace) island.forces.push_back({contact.other, -force});
    island.virial += virial_of(contact, force, contact.normal);
  });
}

// Once the state has the bodies again, in the order of the slice.
void Slice::put_to_sleep(Rest rest) {
  State& state = context_->state;
  std::size_t awake = 0;
  for (std::uint32_t place = 0; place < state.bodies.size(); ++place) {
    Body body = state.bodies[place];
    if (rest.island_of[place] == kNoPlace) {
      state.bodies[awake++] = body;
      continue;
    }
    body.velocity = {};
    body.spin = 0;
    rest.islands[rest.island_of[place]].bodies.push_back(body);
  }
  state.bodies.resize(awake);
  // Their cached contacts are never looked up, and the next slice leaves them out.
  for (const Island& island : rest.islands) state.progress.stored_energy -= island.energy;
  if (state.bodies.empty()) {
    // No slice follows that would shrink these.
    state.cache = ContactCache(2);
    release(state.bodies, solver_bodies_, probes_, histories_, incidents_, patches_, batches_, rolling_, extras_,
            contacts_);
    tiling_ = {};
    leashes_ = {};
    edges_ = {};
  }
  for (Island& island : rest.islands) island.contacts.shrink_to_fit();
  state.sleepers.add(model(), std::move(rest.islands));
}

}  // namespace carom::contact
