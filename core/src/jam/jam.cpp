// A jam is a set of contacts on which forces can balance. However the bodies then move, the sum of the gaps, weighted
// by those forces, changes only as driven blocks change it. With that sum used up, no hit can make room.
#include "jam/jam.hpp"

#include <map>

#include "collision/collapse_guard.hpp"
#include "collision/path.hpp"
#include "jam/force_network.hpp"
#include "jam/self_stress.hpp"

namespace carom {
namespace {

/// A force below this share of the largest is none.
constexpr double kLeastForce = 10 * kImbalance;

struct LoadedLink : ForceNetwork::Link {
  double force = 0;
};
using Chain = std::vector<LoadedLink>;

/// Splits links into the sets that hang together through bodies that can move.
std::vector<Chain> connected_parts(const Chain& links) {
  std::map<int, int> parents;
  const auto root_of = [&](int body) {
    for (int* parent = &parents.try_emplace(body, body).first->second; *parent != body; parent = &parents[body]) {
      body = *parent = parents[*parent];
    }
    return body;
  };
  for (const LoadedLink& link : links) {
    if (link.other == ForceNetwork::kImmovable) continue;
    const int root = root_of(link.body);
    parents[root_of(link.other)] = root;
  }
  std::map<int, Chain> by_root;
  for (const LoadedLink& link : links) by_root[root_of(link.body)].push_back(link);
  std::vector<Chain> parts;
  parts.reserve(by_root.size());
  for (auto& [root, part] : by_root) parts.push_back(std::move(part));
  return parts;
}

class JamFinder {
 public:
  JamFinder(const Model& model, double time, const std::vector<Flight>& bodies)
      : model_(model), time_(time), bodies_(bodies) {}

  /// A chain among these links that is jammed, or an empty one.
  [[nodiscard]] Chain jam_in(const Chain& links) const {
    for (Chain& chain : chains_tighter_than(links, kJamPlay * smallest_width(links))) {
      // A squeeze will use up the play of a long chain too, so there the mean gap decides.
      const double squeeze = squeeze_of(chain);
      if (squeeze > 0) return std::move(chain);
      if (squeeze < 0) continue;
      const double play = closes_on_itself(chain) ? rounding_of(chain) : kJamPlay * smallest_width(chain);
      for (Chain& tight : chains_tighter_than(chain, play / static_cast<double>(chain.size()))) {
        if (squeeze_of(tight) >= 0 && rattles_for_ever(tight)) return std::move(tight);
      }
    }
    return {};
  }

 private:
  [[nodiscard]] const Species& species_at(int body) const { return model_.species_of(bodies_[body]); }
  /// The link's other body, or its only one that can move.
  static int second_body(const LoadedLink& link) {
    return link.other == ForceNetwork::kImmovable ? link.body : link.other;
  }

  [[nodiscard]] double smallest_width(const Chain& chain) const {
    double width = kInfinity;
    for (const LoadedLink& link : chain) {
      width = std::min({width, width_of(species_at(link.body)), width_of(species_at(second_body(link)))});
    }
    return width;
  }

  [[nodiscard]] double rounding_of(const Chain& chain) const {
    double sum = 0;
    for (const LoadedLink& link : chain) sum += rounding_at(*model_.box.size, species_at(link.body).radius);
    return sum;
  }

  /// A row around a periodic axis moves on as a whole. Only with no play at all does a pulse circle it in no time.
  [[nodiscard]] bool closes_on_itself(const Chain& chain) const {
    return model_.box.is_periodic() && std::ranges::none_of(chain, [&](const LoadedLink& link) {
             return link.other == ForceNetwork::kImmovable || species_at(link.body).shape == Shape::frame ||
                    species_at(link.other).shape == Shape::frame;
           });
  }

  /// The chains with forces in balance and a mean gap, weighted by those forces, below `gap`.
  [[nodiscard]] std::vector<Chain> chains_tighter_than(const Chain& links, double gap) const {
    std::map<int, int> numbers;
    const auto number_of = [&](int body) { return numbers.try_emplace(body, std::ssize(numbers)).first->second; };
    std::vector<Strut> struts;
    for (const LoadedLink& link : links) {
      const Vec2 normal = link.contact.normal;
      const Vec2 other_mobility = link.other == ForceNetwork::kImmovable ? Vec2{} : species_at(link.other).mobility;
      struts.push_back({{number_of(link.body), number_of(second_body(link))},
                        {-scaled(normal, species_at(link.body).mobility), scaled(normal, other_mobility)},
                        1 - std::max(link.contact.gap, 0.0) / gap});
    }
    const std::vector<double> forces = find_self_stress(struts, static_cast<int>(numbers.size()));
    if (forces.empty()) return {};
    const double least = kLeastForce * std::ranges::max(forces);
    Chain loaded;
    for (std::size_t index = 0; index < links.size(); ++index) {
      if (forces[index] < least) continue;
      loaded.push_back(links[index]);
      loaded.back().force = forces[index];
    }
    return connected_parts(loaded);
  }

  /// Positive if drives close in on the chain, and negative if they give it room.
  static double squeeze_of(const Chain& chain) {
    double closing = 0;
    double scale = 0;
    for (const LoadedLink& link : chain) {
      closing += link.force * (link.strain - dot(link.contact.normal, link.driven_velocity));
      scale += link.force * (std::abs(link.strain) + std::abs(dot(link.contact.normal, link.driven_velocity)));
    }
    return std::abs(closing) > kLeastForce * scale ? closing : 0;
  }

  /// Whether the chain has been struck along its length, with no loss that could bring it to rest.
  [[nodiscard]] bool rattles_for_ever(const Chain& chain) const {
    double play = 0;
    double largest_force = 0;
    double approach = 0;
    double sliding = 0;
    bool lossy = false;
    bool guarded = false;
    for (const LoadedLink& link : chain) {
      const Vec2 own = model_.velocity_at(bodies_[link.body], time_);
      const Vec2 other = link.other == ForceNetwork::kImmovable ? link.driven_velocity
                                                                : model_.velocity_at(bodies_[link.other], time_);
      const double speed = dot(own - other, link.contact.normal);
      if (speed > least_approach(taxicab_length(own) + taxicab_length(other))) {
        approach = std::max(approach, speed);
      }
      sliding = std::max(sliding, length(own - other));
      play += link.force * std::max(link.contact.gap, 0.0);
      largest_force = std::max(largest_force, link.force);
      lossy = lossy || link.lossy;
      guarded = guarded || bodies_[link.body].tight_hits > kTightHitsAllowed;
    }
    // A ball that slides down a snug channel, barely touching its sides, gets somewhere between its hits.
    const bool struck = play / largest_force * sliding < kJamPlay * smallest_width(chain) * approach;
    return struck && (guarded || !lossy);
  }

  const Model& model_;
  double time_;
  const std::vector<Flight>& bodies_;
};

std::vector<Party> parties_of(const Chain& chain, const std::vector<Flight>& bodies) {
  std::vector<Party> parties;
  for (const LoadedLink& link : chain) parties.insert(parties.end(), {bodies[link.body].id, link.party});
  // Bodies by id, then sides, then features.
  std::ranges::sort(parties, {}, [](Party party) { return std::pair{!is_body(party), std::abs(party)}; });
  parties.erase(std::unique(parties.begin(), parties.end()), parties.end());
  return parties;
}

}  // namespace

std::vector<Party> find_jam(const Model& model, double time, std::span<const Flight> suspects,
                            const NearbyFlights& nearby) {
  if (model.is_strained() && model.now != time) {
    Model then = model;
    then.move_to(time);
    return find_jam(then, time, suspects, nearby);
  }
  const ForceNetwork network = gather_force_network(model, time, suspects, nearby);
  Chain links;
  for (const ForceNetwork::Link& link : network.links) links.push_back({link});
  for (const Chain& part : connected_parts(links)) {
    const Chain jam = JamFinder(model, time, network.bodies).jam_in(part);
    if (!jam.empty()) return parties_of(jam, network.bodies);
  }
  return {};
}

bool has_room(const Model& model, double time, std::span<const Flight> suspects, const NearbyFlights& nearby) {
  return gather_force_network(model, time, suspects, nearby).links.empty();
}

}  // namespace carom
