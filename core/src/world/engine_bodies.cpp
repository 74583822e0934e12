// Adding balls, blocks and fills. Everything is checked before anything is changed.
#include <fmt/core.h>

#include "fill/fill.hpp"
#include "model/limits.hpp"
#include "model/validation.hpp"
#include "parallel/loops.hpp"
#include "world/engine.hpp"

namespace carom {
namespace {

/// The flights that are handed to the solver at once.
constexpr std::int64_t kFlightsAtOnce = 1 << 16;

Species species_for(const Ball& ball, const WorldSettings& world) {
  return {.radius = ball.radius,
          .mass = ball_mass(ball.radius, ball.mass, ball.density),
          .restitution = ball.restitution.value_or(world.restitution),
          .friction = ball.friction.value_or(world.friction)};
}

Species species_for(const Block& block, const WorldSettings& world) {
  const auto is_free = [&](Axis axis) { return block.mass != kInfinity && block.axis.value_or(axis) == axis; };
  return {.radius = length(block.size / 2),
          .mass = block.mass,
          .restitution = block.restitution.value_or(world.restitution),
          .friction = block.friction.value_or(world.friction),
          .shape = block.hollow ? Shape::frame : Shape::block,
          .half_size = block.size / 2,
          .mobility = {is_free(Axis::x) ? 1.0 : 0.0, is_free(Axis::y) ? 1.0 : 0.0}};
}

double spin_of(const Ball& ball) { return ball.spin; }
double spin_of(const Block& /*block*/) { return 0; }

bool are_alike(const Species& a, const Species& b) {
  return a.radius == b.radius && a.mass == b.mass && a.restitution == b.restitution && a.friction == b.friction &&
         a.shape == b.shape && a.half_size == b.half_size && a.mobility == b.mobility;
}

}  // namespace

/// What a new body must keep clear of, within some bounds.
class Engine::Obstacles {
 public:
  struct Clash {
    Party party = kNobody;
    Shape shape = Shape::ball;
    double depth = 0;
  };

  /// `newcomers` are being added together, and each must keep clear of those with lower ids.
  Obstacles(const Engine& engine, const Bounds& bounds, const BodyTree* newcomers = nullptr, double slack = 0)
      : engine_(engine),
        model_(engine.model_),
        in_flight_(model_, neighbours(engine, bounds, newcomers)),
        slack_(slack) {
    if (!in_flight_.bodies().empty()) trees_.push_back(&in_flight_);
    for (const BodyTree& tree : engine.arrivals_.trees()) trees_.push_back(&tree);
    if (newcomers != nullptr) trees_.push_back(newcomers);
  }

  /// Fixed geometry, or else the body of least id below `id`, that overlaps `body` by more than a touch.
  [[nodiscard]] std::optional<Clash> clash(Placed body, BodyId id = kMaxBodies) const {
    const double width = width_of(body.species);
    const FixedOverlap fixed = deepest_fixed_overlap(model_, body);
    if (fixed.depth > touch_depth(body.position, width) + slack_ * width)
      return Clash{.party = fixed.party, .depth = fixed.depth};
    std::optional<Clash> first;
    for (const BodyTree* tree : trees_) {
      tree->near(model_, bounds_of(body.species, body.position), [&](const BodyState& other) {
        if (other.id >= (first ? first->party : id)) return;
        const Species& species = model_.species[other.species];
        const double depth = overlap_depth(model_, body, placed(model_, other));
        const double allowed =
            touch_depth(absolute(body.position) + absolute(other.position), std::min(width, width_of(species)));
        if (depth > allowed + slack_ * std::min(width, width_of(species))) first = {other.id, species.shape, depth};
      });
    }
    return first;
  }

  /// With all whose gap is under `margin`, in an order that the trees do not decide.
  [[nodiscard]] std::vector<Contact> contacts(Placed body, double margin) const {
    std::vector<Contact> found;
    const auto keep = [&](const Contact& contact) { found.push_back(contact); };
    visit_fixed_contacts(model_, body, margin, [&](Party party, const Contact& contact) {
      if (!is_side(party)) keep(contact);
    });
    for (const BodyTree* tree : trees_) {
      tree->near(model_, bounds_of(body.species, body.position).grown(margin),
                 [&](const BodyState& other) { visit_contacts(model_, body, placed(model_, other), margin, keep); });
    }
    std::ranges::sort(found, {}, [](const Contact& one) { return std::array{one.gap, one.normal.x, one.normal.y}; });
    return found;
  }

  /// Throws if any of `bodies`, which are the newcomers in order of id, clashes.
  void check(std::span<const BodyState> bodies) const {
    const auto clash_of = [&](std::int64_t index) { return clash(placed(model_, bodies[index]), bodies[index].id); };
    const std::int64_t index =
        first_index_where(std::ssize(bodies), [&](std::int64_t at) { return clash_of(at).has_value(); });
    if (index == std::ssize(bodies)) return;
    const Clash found = *clash_of(index);
    throw DefinitionError("position", word(bodies[index], found), index,
                          found.party >= 0 ? std::optional(found.party) : std::nullopt);
  }

 private:
  /// A few newcomers may lie far apart, with a whole world between them. Some neighbours may come twice.
  static std::vector<BodyState> neighbours(const Engine& engine, const Bounds& bounds, const BodyTree* newcomers) {
    constexpr std::size_t kFew = 64;
    if (newcomers == nullptr || newcomers->bodies().size() > kFew) return engine.solver_bodies_near(bounds);
    std::vector<BodyState> all;
    for (const BodyState& body : newcomers->bodies()) {
      std::ranges::copy(engine.solver_bodies_near(bounds_of(engine.model_, body)), std::back_inserter(all));
    }
    return all;
  }

  [[nodiscard]] std::string word(const BodyState& body, const Clash& clash) const {
    const std::string who = fmt::format("{} {} at ({}, {})", kind_name(model_.species[body.species].shape), body.id,
                                        body.position.x, body.position.y);
    const std::string other = engine_.describe(clash.party, clash.shape);
    if (!is_side(clash.party)) return fmt::format("{} overlaps {} by {:.6g}", who, other, clash.depth);
    return fmt::format("{} reaches outside the box, {:.6g} past {}", who, clash.depth, other);
  }

  const Engine& engine_;
  const Model& model_;
  BodyTree in_flight_;
  double slack_;
  std::vector<const BodyTree*> trees_;
};

/// Gives the solver `count` bodies, a few at a time, so that their flights are never all held twice.
template <class MakeBody>
void Engine::launch(std::int64_t count, const MakeBody& make_body) {
  const double now = time();
  std::vector<Flight> flights;
  std::vector<double> spins;
  for (std::int64_t done = 0; done < count; done += kFlightsAtOnce) {
    flights.resize(std::min(kFlightsAtOnce, count - done));
    spins.resize(flights.size());
    for_each_in_runs(std::ssize(flights), [&](std::int64_t index) {
      const BodyState body = make_body(done + index);
      flights[index] = {
          .position = body.position, .velocity = body.velocity, .time = now, .id = body.id, .species = body.species};
      spins[index] = body.spin;
    });
    add_to_solver(flights, spins);
  }
}

std::uint32_t Engine::share_species(const Species& species, bool own_restitution) {
  // Scenes have either a few kinds of body or a kind for each, so it is enough to look at the latest.
  constexpr std::size_t kRecent = 32;
  std::vector<Species>& all = model_.species;
  for (std::size_t index = all.size() - std::min(all.size(), kRecent); index < all.size(); ++index) {
    if (are_alike(all[index], species) && (has_own_restitution_[index] != 0) == own_restitution) return index;
  }
  all.push_back(species);
  has_own_restitution_.push_back(own_restitution ? 1 : 0);
  return all.size() - 1;
}

template <class Definition>
BodyRange Engine::add_bodies(std::span<const Definition> definitions, double slack) {
  if (std::ssize(definitions) > kMaxBodies - next_id_) {
    throw DefinitionError("", fmt::format("a world has no more than {} ids for bodies", kMaxBodies));
  }
  const BodyRange ids{next_id_, static_cast<BodyId>(definitions.size())};
  if (ids.count == 0) return ids;
  rebuild_fixtures();
  const std::size_t species_before = model_.species.size();
  try {
    std::vector<BodyState> bodies;
    bodies.reserve(definitions.size());
    Bounds bounds;
    validate_each(definitions, [&](const Definition& definition) {
      const Species species = species_for(definition, settings_);
      const Vec2 position = wrapped(model_, definition.position);
      validate_scale(model_, species, position, "position");
      bounds.include(bounds_of(species, position));
      bodies.push_back({.position = position,
                        .velocity = definition.velocity,
                        .spin = spin_of(definition),
                        .id = ids.first + static_cast<BodyId>(bodies.size()),
                        .species = share_species(species, definition.restitution.has_value())});
    });
    BodyTree newcomers(model_, bodies);
    Obstacles(*this, bounds, &newcomers, slack).check(bodies);
    arrivals_.add(model_, std::move(newcomers));
  } catch (...) {
    model_.species.resize(species_before);
    has_own_restitution_.resize(species_before);
    throw;
  }
  for (const Definition& definition : definitions) labels_.assign({next_id_++, 1}, {definition.name, definition.color});
  body_count_ += ids.count;
  choice_due_ = true;
  return ids;
}

BodyRange Engine::add(std::span<const Ball> balls, double slack) {
  return execute([&] { return add_bodies(balls, slack); });
}

BodyRange Engine::add(std::span<const Block> blocks, double slack) {
  return execute([&] { return add_bodies(blocks, slack); });
}

BodyRange Engine::reserve_ids(const Fill& fill) {
  const BodyRange ids{next_id_, static_cast<BodyId>(fill_count(model_, fill, next_id_))};
  next_id_ += ids.count;
  return ids;
}

BodyRange Engine::add(const Fill& fill) {
  const BodyRange ids{next_id_, static_cast<BodyId>(fill_count(model_, fill, next_id_))};
  add({&fill, 1}, {&ids, 1});
  next_id_ += ids.count;
  return ids;
}

void Engine::add(std::span<const Fill> fills, std::span<const BodyRange> reserved) {
  execute([&] {
    rebuild_fixtures();
    const std::vector<FillPlan> plans = [&] {
      const Obstacles obstacles(*this, shared_region(model_, fills));
      const auto is_clear = [&](Vec2 position, double radius) {
        return !obstacles.clash({Species{.radius = radius}, position});
      };
      const auto contacts = [&](Vec2 position, double radius, double margin) {
        return obstacles.contacts({Species{.radius = radius}, position}, margin);
      };
      return FillPlan::plan(model_, fills, reserved, {is_clear, contacts});
    }();
    for (std::size_t index = 0; index < fills.size(); ++index) launch_fill(fills[index], plans[index], reserved[index]);
  });
}

void Engine::launch_fill(const Fill& fill, const FillPlan& plan, BodyRange ids) {
  const auto species_of = [&](std::int64_t ball) {
    return Species{.radius = plan.radius(ball),
                   .mass = plan.mass(ball),
                   .restitution = fill.restitution.value_or(settings_.restitution),
                   .friction = fill.friction.value_or(settings_.friction)};
  };
  const bool alike = fill.radius.smallest == fill.radius.largest;
  const std::size_t first_species =
      alike ? share_species(species_of(0), fill.restitution.has_value()) : model_.species.size();
  if (!alike) {
    model_.species.resize(first_species + ids.count);
    has_own_restitution_.resize(model_.species.size(), fill.restitution ? 1 : 0);
    for_each_in_runs(ids.count, [&](std::int64_t ball) { model_.species[first_species + ball] = species_of(ball); });
  }
  launch(ids.count, [&](std::int64_t ball) {
    return BodyState{.position = wrapped(model_, plan.position(ball)),
                     .velocity = plan.velocity(ball),
                     .spin = fill.spin,
                     .id = static_cast<BodyId>(ids.first + ball),
                     .species = static_cast<std::uint32_t>(first_species + (alike ? 0 : ball))};
  });
  labels_.assign(ids, {fill.name, fill.color});
  body_count_ += ids.count;
  choice_due_ = true;
}

void Engine::launch_arrivals() {
  rebuild_fixtures();
  for (const BodyTree& tree : arrivals_.trees()) {
    launch(std::ssize(tree.bodies()), [&](std::int64_t index) { return tree.bodies()[index]; });
  }
  arrivals_.clear();
}

void Engine::hand_over() {
  launch_arrivals();
  if (choice_due_) choose_solver();
}

}  // namespace carom
