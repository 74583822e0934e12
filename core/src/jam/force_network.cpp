#include "jam/force_network.hpp"

#include <unordered_map>

#include "collision/nesting.hpp"
#include "jam/self_stress.hpp"

namespace carom {
namespace {

/// As a share of the smaller body's width. In a crowd, the contacts that bear least are wider than the mean.
constexpr double kWidestGap = 16 * kJamPlay;

/// Whether unit vectors all lie strictly to one side of some line, so that no forces along them can balance.
bool are_one_sided(std::span<const Vec2> normals) {
  constexpr double kStraight = 10 * kImbalance;
  if (normals.empty()) return true;
  const Vec2 first = normals.front();
  Vec2 leftmost = first;
  Vec2 rightmost = first;
  for (const Vec2 normal : normals) {
    const double turn = cross(first, normal);
    if (std::abs(turn) <= kStraight && dot(first, normal) < 0) return false;
    if (turn > 0 && cross(leftmost, normal) > 0) leftmost = normal;
    if (turn < 0 && cross(rightmost, normal) < 0) rightmost = normal;
  }
  const double spread = cross(rightmost, leftmost);
  return spread > kStraight || (spread >= 0 && dot(rightmost, leftmost) > 0);
}

class Gatherer {
 public:
  Gatherer(const Model& model, double time, const NearbyFlights& nearby)
      : model_(model), time_(time), nearby_(nearby) {}

  ForceNetwork gather(std::span<const Flight> suspects) {
    for (const Flight& suspect : suspects) {
      if (!is_driven(suspect)) pending_.push_back(index_of(suspect));
    }
    while (!pending_.empty()) {
      const int body = pending_.back();
      pending_.pop_back();
      const bool first_visit = !nodes_[body].visited;
      if (first_visit) add_links(body);
      strip(body);
      if (first_visit) queue_neighbours(body);
    }
    ForceNetwork result{std::move(network_.bodies), {}};
    for (std::size_t link = 0; link < bearing_.size(); ++link) {
      if (bearing_[link]) result.links.push_back(network_.links[link]);
    }
    return result;
  }

 private:
  using Link = ForceNetwork::Link;

  struct Node {
    std::vector<int> links;
    bool visited = false;
  };

  [[nodiscard]] bool is_driven(const Flight& flight) const { return model_.species_of(flight).mobility == Vec2{}; }
  [[nodiscard]] Placed placed(const Flight& flight) const {
    return {model_.species_of(flight), model_.position_at(flight, time_)};
  }

  /// The direction in which a body can give way to a link: zero across a rail.
  [[nodiscard]] Vec2 free_direction(const Link& link, int body) const {
    if (body == ForceNetwork::kImmovable) return {};
    const Vec2 part = scaled(link.contact.normal, model_.species_of(network_.bodies[body]).mobility);
    const double size = length(part);
    return size > kImbalance ? part / (body == link.body ? size : -size) : Vec2{};
  }

  int index_of(const Flight& flight) {
    const auto [entry, is_new] = indices_.try_emplace(flight.id, static_cast<int>(nodes_.size()));
    if (is_new) {
      network_.bodies.push_back(flight);
      nodes_.emplace_back();
    }
    return entry->second;
  }

  void add(const Link& link) {
    if (free_direction(link, link.body) == Vec2{} && free_direction(link, link.other) == Vec2{}) return;
    for (const int end : {link.body, link.other}) {
      if (end != ForceNetwork::kImmovable) nodes_[end].links.push_back(static_cast<int>(bearing_.size()));
    }
    network_.links.push_back(link);
    bearing_.push_back(true);
  }

  /// Adds the links that the body's neighbours have not.
  void add_links(int body) {
    nodes_[body].visited = true;
    const Flight flight = network_.bodies[body];
    const Placed here = placed(flight);
    const double margin = kWidestGap * width_of(here.species) + rounding_at(here.position, here.species.radius);
    // Late in time, a frame stops short of a thin wall by enough to matter.
    const double speed = taxicab_length(model_.velocity_at(flight, time_));
    const double skin = here.species.shape == Shape::frame ? frame_skin(here.species, speed * std::abs(time_)) : 0;
    const double expansion = model_.expansion_at(time_);
    visit_fixed_contacts(model_, here, margin + skin, time_, [&](Party party, Contact contact) {
      contact.gap -= skin;
      const bool lossy = model_.surface_of(party).restitution.value_or(here.species.restitution) < 1;
      add({.body = body,
           .party = party,
           .contact = contact,
           .driven_velocity = shape_velocity(model_, party, here.position, time_),
           .lossy = lossy,
           .strain = here.species.radius * expansion});
    });
    std::vector<Flight> others =
        nearby_(Bounds{here.position, here.position}.grown(half_extent(here.species)).grown(margin));
    std::ranges::sort(others, {}, &Flight::id);
    const auto same_body = [](const Flight& a, const Flight& b) { return a.id == b.id; };
    others.erase(std::unique(others.begin(), others.end(), same_body), others.end());
    for (const Flight& other : others) {
      const auto known = indices_.find(other.id);
      if (known != indices_.end() && nodes_[known->second].visited) continue;
      const Placed there = placed(other);
      const double narrower = std::min(1.0, width_of(there.species) / width_of(here.species));
      visit_contacts(model_, here, there, margin * narrower, [&](const Contact& contact) {
        add({body, is_driven(other) ? ForceNetwork::kImmovable : index_of(other), other.id, contact,
             is_driven(other) ? other.velocity : Vec2{},
             std::min(here.species.restitution, there.species.restitution) < 1,
             (here.species.radius + there.species.radius) *
                 (expansion - model_.box.shear_rate * contact.normal.x * contact.normal.y)});
      });
    }
  }

  /// If the body is pushed from one side only, its links bear nothing, and that may free its neighbours.
  void strip(int body) {
    std::vector<Vec2> normals;
    std::vector<int> pushing;
    for (const int link : nodes_[body].links) {
      const Vec2 normal = free_direction(network_.links[link], body);
      if (!bearing_[link] || normal == Vec2{}) continue;
      normals.push_back(normal);
      pushing.push_back(link);
    }
    if (!are_one_sided(normals)) return;
    for (const int link : pushing) {
      bearing_[link] = false;
      const int other = other_end(link, body);
      if (other != ForceNetwork::kImmovable && nodes_[other].visited) pending_.push_back(other);
    }
  }

  void queue_neighbours(int body) {
    for (const int link : nodes_[body].links) {
      const int other = other_end(link, body);
      if (bearing_[link] && other != ForceNetwork::kImmovable && !nodes_[other].visited) pending_.push_back(other);
    }
  }

  [[nodiscard]] int other_end(int link, int body) const {
    return network_.links[link].body == body ? network_.links[link].other : network_.links[link].body;
  }

  const Model& model_;
  double time_;
  const NearbyFlights& nearby_;
  ForceNetwork network_;
  std::vector<Node> nodes_;
  std::vector<bool> bearing_;  ///< For each link, whether it may still bear a force.
  std::unordered_map<Party, int> indices_;
  std::vector<int> pending_;
};

}  // namespace

ForceNetwork gather_force_network(const Model& model, double time, std::span<const Flight> suspects,
                                  const NearbyFlights& nearby) {
  return Gatherer(model, time, nearby).gather(suspects);
}

}  // namespace carom
