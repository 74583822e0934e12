#include "contact/sleepers.hpp"

#include "base/assert.hpp"

namespace carom::contact {

void Sleepers::add(const Model& model, std::vector<Island> islands) {
  if (islands.empty()) return;
  std::vector<BodyState> states;
  for (Island& island : islands) {
    const Party key = island.bodies.front().id;
    for (std::uint32_t place = 0; const Body& body : island.bodies) {
      addresses_[body.id] = {key, place++};
      states.push_back(body.state());
    }
    if (island.bodies.size() >= kLargeIsland) {
      for (const KeyedContact& one : island.contacts) {
        for (const Party party : {one.key.low, one.key.high}) {
          const auto address = addresses_.find(party);
          if (address == addresses_.end()) continue;
          auto& [first, second] = address->second.compressions;
          second = std::max(second, std::min(first, one.contact.compression));
          first = std::max(first, one.contact.compression);
        }
      }
    }
    islands_[key] = std::move(island);
  }
  forest_.add(model, BodyTree(model, std::move(states)));
  totals_.reset();
}

Island Sleepers::wake(const Model& model, Party id) {
  CAROM_ASSERT(addresses_.contains(id));
  Island island = std::move(islands_.extract(addresses_.at(id).island).mapped());
  for (const Body& body : island.bodies) addresses_.erase(body.id);
  totals_.reset();
  woken_ += island.bodies.size();
  if (woken_ > addresses_.size()) {
    std::vector<BodyState> states;
    for (const auto& [key, other] : islands_) {
      for (const Body& body : other.bodies) states.push_back(body.state());
    }
    forest_.clear();
    forest_.add(model, BodyTree(model, std::move(states)));
    woken_ = 0;
  }
  return island;
}

const Body* Sleepers::find(Party id) const {
  const auto found = addresses_.find(id);
  return found == addresses_.end() ? nullptr : &islands_.at(found->second.island).bodies[found->second.place];
}

void Sleepers::find_near(const Model& model, const Bounds& box, std::vector<const Body*>& found) const {
  found.clear();
  for (const BodyTree& tree : forest_.trees()) {
    tree.near(model, box, [&](const BodyState& state) {
      const Body* body = find(state.id);
      if (body != nullptr && body->position == state.position) found.push_back(body);
    });
  }
  std::ranges::sort(found, {}, &Body::id);
  found.erase(std::unique(found.begin(), found.end()), found.end());
}

void Sleepers::book(const Model& model, double duration, Books& books) const {
  // Summed afresh and in order, so that the bits do not depend on what has woken before.
  if (!totals_) {
    totals_.emplace(Totals{});
    for (const auto& [key, island] : islands_) {
      for (const Load& force : island.forces) totals_->forces[force.party] += force.amount;
      totals_->virial += island.virial;
    }
  }
  for (const auto& [party, force] : totals_->forces) books.add_impulse(model, {party, force * duration});
  books.tally.add(totals_->virial * duration);
}

}  // namespace carom::contact
