// Adding balls, blocks and fills. Everything is checked before anything is changed.
#include <fmt/format.h>

#include "fill/fill.hpp"
#include "model/validation.hpp"
#include "parallel/loops.hpp"
#include "world/obstacles.hpp"
#include "world/room.hpp"
#include "world/solver_choice.hpp"

namespace carom {
namespace {

/// The bodies that are handed to the solver at once.
constexpr std::int64_t kBodiesAtOnce = 1 << 16;
constexpr std::int64_t kLargeFill = 4096;
/// The most that the contact solver leaves bodies pressed into each other, as a share of the smaller width.
constexpr double kMostContactOverlap = 0.25;

Species species_for(const Ball& ball, const WorldSettings& world) {
  return {.radius = ball.radius,
          .mass = ball_mass(ball.radius, ball.mass, ball.density),
          .restitution = ball.restitution.value_or(world.restitution),
          .friction = ball.friction.value_or(world.friction),
          .rolling_friction = ball.rolling_friction.value_or(world.rolling_friction)};
}

Species species_for(const Block& block, const WorldSettings& world) {
  const auto is_free = [&](Axis axis) { return block.mass != kInfinity && block.axis.value_or(axis) == axis; };
  return {.radius = length(block.size / 2),
          .mass = block.mass,
          .restitution = block.restitution.value_or(world.restitution),
          .friction = block.friction.value_or(world.friction),
          .shape = block.hollow ? Shape::frame : Shape::block,
          .half_size = block.size / 2,
          .mobility = {is_free(Axis::x) ? 1.0 : 0.0, is_free(Axis::y) ? 1.0 : 0.0},
          .rolling_friction = block.rolling_friction.value_or(world.rolling_friction)};
}

/// In a sheared box, a fill starts with the flow.
Vec2 with_flow(const Box& box, Vec2 velocity, Vec2 position) {
  return box.shears() ? velocity + box.flow_at(position) : velocity;
}

double spin_of(const Ball& ball) { return ball.spin; }
double spin_of(const Block& /*block*/) { return 0; }
bool has_motor(const Ball& /*ball*/) { return false; }
bool has_motor(const Block& block) { return block.max_force.has_value(); }

}  // namespace

/// Gives the solver this rank's share of some bodies, a few at a time, so that they are never all held twice.
template <class MakeBody>
void Engine::launch(Share share, const MakeBody& make_body) {
  const std::int64_t count = share.count;
  solver_->expect(count);
  std::vector<BodyState> bodies;
  for (std::int64_t done = 0; done < count; done += kBodiesAtOnce) {
    bodies.resize(std::min(kBodiesAtOnce, count - done));
    for_each_in_runs(std::ssize(bodies),
                     [&](std::int64_t index) { bodies[index] = make_body(share.first + done + index); });
    solver_->add(model_, bodies);
    if (count >= kLargeFill) places_.clear();
    if (places_.empty()) continue;
    for (const BodyState& body : bodies) places_.insert(PlaceGrid::Entry::of(model_, body));
  }
}

template <class Definition>
BodyRange Engine::add_bodies(std::span<const Definition> definitions, Fit fit, double slack, OnOverlap overlap) {
  if (std::ssize(definitions) > kMaxBodies - bodies_.next_id) {
    throw DefinitionError("", fmt::format("a world has no more than {} ids for bodies", kMaxBodies));
  }
  const BodyRange ids{bodies_.next_id, static_cast<BodyId>(definitions.size())};
  if (ids.count == 0) return ids;
  rebuild_fixtures();
  if (overlap == OnOverlap::push) launch_arrivals();
  const std::size_t species_before = model_.species.size();
  const auto forget_species = [&] {
    model_.species.resize(species_before);
    bodies_.has_own_restitution.resize(species_before);
  };
  std::vector<Definition> fitting;
  try {
    std::vector<BodyState> bodies;
    bodies.reserve(definitions.size());
    Bounds bounds;
    validate_each(definitions, [&](const Definition& definition) {
      validate_rolling(settings(), definition.rolling_friction);
      if constexpr (std::is_same_v<Definition, Block>) validate_among(model_, definition);
      if (has_motor(definition)) check_contact_solver_for("max_force");
      const Species species = species_for(definition, settings());
      const Vec2 position = model_.box.wrapped(definition.position);
      validate_scale(model_, species, position, "position");
      bounds.include(bounds_of(species, position));
      bodies.push_back({.position = position,
                        .velocity = definition.velocity,
                        .spin = spin_of(definition),
                        .id = ids.first + static_cast<BodyId>(bodies.size()),
                        .species = bodies_.share_species(model_.species, species, definition.restitution.has_value())});
    });
    BodyTree newcomers(model_, bodies);
    if (overlap == OnOverlap::skip) {
      for (const BodyId id : Obstacles(*this, bounds, &newcomers).those_that_fit(bodies)) {
        fitting.push_back(definitions[id - ids.first]);
      }
    } else if (overlap == OnOverlap::push) {
      const bool launched = push_in(bodies, Obstacles(*this, bounds, &newcomers));
      if (!launched) bodies_.arrivals.add(model_, std::move(newcomers));
    } else {
      const bool pressed = fit == Fit::pressed && may_need_contact_solver(settings(), model_) &&
                           Obstacles(*this, bounds, &newcomers, slack).first_clashing(bodies) < ids.count;
      Obstacles(*this, bounds, &newcomers, pressed ? kMostContactOverlap : slack).check(bodies);
      if (pressed) take_contact_solver();
      bodies_.arrivals.add(model_, std::move(newcomers));
    }
  } catch (...) {
    forget_species();
    throw;
  }
  if (overlap == OnOverlap::skip) {
    forget_species();
    return add_bodies<Definition>(fitting, fit);
  }
  for (const Definition& definition : definitions)
    bodies_.enrol({bodies_.next_id++, 1}, {definition.name, definition.color});
  hand_over_due_ = true;
  if constexpr (std::is_same_v<Definition, Block>) give_motors(definitions, ids);
  return ids;
}

bool Engine::push_in(std::span<const BodyState> newcomers, const Obstacles& obstacles) {
  if (obstacles.first_clashing(newcomers) == std::ssize(newcomers)) return false;
  const bool is_soft = solver_kind() == SolverKind::contact || is_bound_to_pile(settings(), model_);
  const std::vector<BodyState> moved = make_room(*this, is_soft, newcomers);
  if (is_soft) take_contact_solver();
  launch(ranks_.share_of(std::ssize(newcomers)), [&](std::int64_t index) { return newcomers[index]; });
  for (const BodyState& body : moved) replace(body);
  return true;
}

BodyRange Engine::add(std::span<const Ball> balls, OnOverlap overlap) {
  return execute([&] { return add_bodies(balls, Fit::touching, 0, overlap); });
}

BodyRange Engine::add(std::span<const Block> blocks, OnOverlap overlap) {
  return execute([&] { return add_bodies(blocks, Fit::touching, 0, overlap); });
}

BodyRange Engine::add(std::span<const Ball> balls, Fit fit, double slack) {
  return execute([&] { return add_bodies(balls, fit, slack); });
}

BodyRange Engine::add(std::span<const Block> blocks, Fit fit) {
  return execute([&] { return add_bodies(blocks, fit); });
}

BodyRange Engine::reserve_ids(const Fill& fill) {
  const BodyRange ids{bodies_.next_id, static_cast<BodyId>(fill_count(model_, fill, bodies_.next_id, ranks_.size()))};
  bodies_.next_id += ids.count;
  return ids;
}

BodyRange Engine::add(const Fill& fill) {
  const BodyRange ids{bodies_.next_id, static_cast<BodyId>(fill_count(model_, fill, bodies_.next_id, ranks_.size()))};
  add({&fill, 1}, {&ids, 1});
  bodies_.next_id += ids.count;
  return ids;
}

void Engine::add(std::span<const Fill> fills, std::span<const BodyRange> reserved) {
  validate_each(fills, [&](const Fill& fill) { validate_rolling(settings(), fill.rolling_friction); });
  execute([&] {
    rebuild_fixtures();
    const auto stamp = [&] {
      return std::array<std::int64_t, 3>{body_count(), model_.fixtures.issued().ids, std::ssize(model_.fixtures.all())};
    };
    if (bodies_.arrivals.trees().empty() || bodies_.clear_sites.stamp != stamp()) bodies_.clear_sites = {};
    const std::vector<FillPlan> plans = [&] {
      std::optional<Obstacles> obstacles;
      const auto look_at = [&](const Bounds& bounds) {
        if (!ranks_.is_alone()) obstacles.emplace(*this, bounds);
        if (!obstacles) obstacles.emplace(*this, shared_region(model_, fills));
      };
      const auto is_clear = [&](Vec2 position, double radius) {
        return !obstacles->clash({Species{.radius = radius}, position});
      };
      const auto contacts = [&](Vec2 position, double radius, double margin) {
        return obstacles->contacts({Species{.radius = radius}, position}, margin);
      };
      return FillPlan::plan(model_, fills, reserved, {is_clear, contacts, bodies_.clear_sites, ranks_, look_at});
    }();
    for (std::size_t index = 0; index < fills.size(); ++index) launch_fill(fills[index], plans[index], reserved[index]);
    bodies_.clear_sites.stamp = stamp();
  });
}

void Engine::launch_fill(const Fill& fill, const FillPlan& plan, BodyRange ids) {
  const auto species_of = [&](std::int64_t ball) {
    return Species{.radius = plan.radius(ball),
                   .mass = plan.mass(ball),
                   .restitution = fill.restitution.value_or(settings().restitution),
                   .friction = fill.friction.value_or(settings().friction),
                   .rolling_friction = fill.rolling_friction.value_or(settings().rolling_friction)};
  };
  const bool alike = fill.radius.smallest == fill.radius.largest;
  const std::size_t first_species =
      alike ? bodies_.share_species(model_.species, species_of(0), fill.restitution.has_value())
            : model_.species.size();
  if (!alike) {
    model_.species.resize(first_species + ids.count);
    bodies_.has_own_restitution.resize(model_.species.size(), fill.restitution ? 1 : 0);
    for_each_in_runs(ids.count, [&](std::int64_t ball) { model_.species[first_species + ball] = species_of(ball); });
  }
  const auto make_ball = [&](std::int64_t ball) {
    return BodyState{.position = model_.box.wrapped(plan.position(ball)),
                     .velocity = with_flow(model_.box, plan.velocity(ball), plan.position(ball)),
                     .spin = fill.spin,
                     .id = static_cast<BodyId>(ids.first + ball),
                     .species = static_cast<std::uint32_t>(first_species + (alike ? 0 : ball))};
  };
  // Each later fill must sort what is in the solver anew, so only a fill that is a fair share of all goes there at
  // once. Every rank would hold all of one that waited.
  if (ids.count >= std::max(kLargeFill, body_count() / 4) || !ranks_.is_alone()) {
    bodies_.clear_sites = {};
    if (solver_kind() == SolverKind::contact) launch_arrivals();
    launch(plan.own_balls(), make_ball);
  } else {
    std::vector<BodyState> balls(ids.count);
    for_each_in_runs(ids.count, [&](std::int64_t ball) { balls[ball] = make_ball(ball); });
    for (const BodyState& ball : balls) {
      model_.box.for_each_image(bounds_of(model_, ball), [&](const Bounds& box) { bodies_.clear_sites.add(box); });
    }
    bodies_.arrivals.add(model_, BodyTree(model_, std::move(balls)));
  }
  bodies_.enrol(ids, {fill.name, fill.color});
  hand_over_due_ = true;
}

void Engine::launch_arrivals() {
  rebuild_fixtures();
  const auto launch_all = [&](std::span<const BodyState> bodies) {
    execute([&] { launch(ranks_.share_of(std::ssize(bodies)), [&](std::int64_t index) { return bodies[index]; }); });
  };
  // The contact solver's result depends on the order of its bodies, which must not depend on when they are looked at.
  std::vector<BodyState> in_order;
  for (const BodyTree& tree : bodies_.arrivals.trees()) {
    if (solver_kind() == SolverKind::contact) {
      in_order.insert(in_order.end(), tree.bodies().begin(), tree.bodies().end());
    } else {
      launch_all(tree.bodies());
    }
  }
  std::ranges::sort(in_order, {}, &BodyState::id);
  if (!in_order.empty()) launch_all(in_order);
  bodies_.arrivals.clear();
  bodies_.clear_sites = {};
}

void Engine::hand_over() {
  rebuild_fixtures();
  if (hand_over_due_ || model_.now != time()) model_.move_to(time());
  if (!hand_over_due_) return;
  launch_arrivals();
  if (solver_kind() == SolverKind::exact) model_.hands_over = is_bound_to_pile(settings(), model_);
  hand_over_due_ = false;
}

}  // namespace carom
