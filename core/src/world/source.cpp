// Sources: when they make balls, and where.
#include <fmt/format.h>

#include <map>

#include "base/random.hpp"
#include "fill/fill.hpp"
#include "model/validation.hpp"
#include "world/obstacles.hpp"
#include "world/solver_choice.hpp"

namespace carom {
namespace {

/// A region has no room once this many places in a row are taken.
constexpr int kPlacesTried = 64;
/// Adding costs a pass over all bodies, so a fast source adds up to this share of them at once.
constexpr double kBatchShare = 1.0 / 64;

/// The most balls in a batch. A flood goes faster once it is large, or reaching the memory limit would take minutes.
double batch_size(const Engine& engine) {
  constexpr double kLarge = 1 << 15;
  const auto bodies = static_cast<double>(engine.body_count());
  return std::max(kBatchShare * bodies, (bodies - kLarge) / 4);
}

/// The balls of one batch, by cells as wide as the largest.
class Batch {
 public:
  explicit Batch(double width) : width_(width) {}

  [[nodiscard]] bool is_clear(Vec2 position, double radius) const {
    const auto [column, row] = cell_of(position);
    for (const std::int64_t near : {column - 1, column, column + 1}) {
      const auto end = cells_.upper_bound({near, row + 1});
      for (auto entry = cells_.lower_bound({near, row - 1}); entry != end; ++entry) {
        const Ball& other = balls[entry->second];
        if (length(other.position - position) < other.radius + radius) return false;
      }
    }
    return true;
  }
  void add(const Ball& ball) {
    cells_.emplace(cell_of(ball.position), balls.size());
    balls.push_back(ball);
  }

  std::vector<Ball> balls;

 private:
  using Cell = std::pair<std::int64_t, std::int64_t>;
  [[nodiscard]] Cell cell_of(Vec2 position) const {
    return {std::llround(position.x / width_), std::llround(position.y / width_)};
  }

  double width_;
  std::multimap<Cell, std::size_t> cells_;
};

/// Like sources with one seed still differ.
Draws draws_for(const SourceState& state, Draws::Purpose purpose, std::int64_t item) {
  return {state.source.seed, purpose, static_cast<std::int64_t>(state.id) << 40 ^ item};
}

/// All but its place. It stays the same while the source waits, so that large balls are not passed over.
Ball next_ball(const SourceState& state) {
  const Source& source = state.source;
  Draws draws = draws_for(state, Draws::Purpose::source_ball, state.made);
  const auto [smallest, largest] = source.radius;
  Ball ball{.velocity = source.velocity,
            .spin = source.spin,
            .radius = smallest + (largest - smallest) * draws.in_square().x,
            .mass = source.mass,
            .density = source.density,
            .restitution = source.restitution,
            .friction = source.friction,
            .name = source.name,
            .color = source.color,
            .rolling_friction = source.rolling_friction};
  if (source.temperature > 0) {
    ball.velocity += draws.gaussian() * std::sqrt(source.temperature / ball_mass(ball.radius, ball.mass, ball.density));
  }
  return ball;
}

/// About the time in which a new ball moves by its radius.
double clearing_time(const Model& model, const Source& source) {
  const double radius = source.radius.smallest;
  const double thermal = std::sqrt(2 * source.temperature / ball_mass(radius, source.mass, source.density));
  return radius / (length(source.velocity) + thermal + std::sqrt(length(model.gravity) * radius / 2));
}

double time_of_turn(const SourceState& state, double turn) { return state.start + turn / state.source.rate; }

double time_of_next_batch(const Engine& engine, const SourceState& state, bool found_no_room) {
  if (state.made == state.source.count) return kInfinity;
  const double now = engine.time();
  const double clearing = clearing_time(engine.model(), state.source);
  if (found_no_room) {
    // Where new balls do not move off, only others can make room, and nothing says when.
    const double wait = clearing < kInfinity ? clearing : kBatchShare * (now - state.start);
    return next_multiple(power_of_two_below(std::max(wait, 1 / state.source.rate)), now);
  }
  const double turn = std::max(time_of_turn(state, state.turns + 1), std::nextafter(now, kInfinity));
  const double wait = std::min(clearing, batch_size(engine) / state.source.rate);
  return wait * state.source.rate < 2 ? turn : next_multiple(power_of_two_below(wait), std::nextafter(turn, 0.0));
}

/// How many turns that found no room are made up for: enough that a ball which is briefly in the way does not lower the
/// rate, and so few that no burst follows a long wait.
double most_arrears(const Model& model, const Source& source) {
  constexpr double kRadiiToClear = 8;
  const double clearing = clearing_time(model, source);
  return 2 + (clearing < kInfinity ? std::floor(kRadiiToClear * clearing * source.rate) : 0);
}

/// A world may need as much again as it has, for a moment, when its lists grow or its outputs are written.
void check_room_for_more(const Engine& engine, const SourceState& state, std::int64_t wanted) {
  constexpr std::int64_t kIdsBetweenLooks = 1024;
  constexpr std::int64_t kSpareBytes = std::int64_t{96} << 20;
  constexpr std::int64_t kBytesPerId = 32;
  /// The contact solver takes this many times the exact one's memory.
  constexpr std::int64_t kContactShare = 6;
  const std::int64_t ids = engine.next_id() + wanted;
  const auto stop = [&](const std::string& cause) {
    throw MotionError(fmt::format(
        "source {} stops the run at time {}, with {} bodies: {}. Give it a count, or add a sensor that removes balls",
        static_cast<int>(state.id), engine.time(), engine.body_count(), cause));
  };
  if (ids > kMaxBodies) stop(fmt::format("a world has no more than {} ids for bodies", kMaxBodies));
  if (ids / kIdsBetweenLooks == engine.next_id() / kIdsBetweenLooks) return;
  const std::int64_t each =
      kBytesPerBall * (may_need_contact_solver(engine.settings(), engine.model()) ? kContactShare : 1);
  const Ranks& ranks = engine.ranks();
  const std::int64_t held = (engine.body_count() * each + ids * kBytesPerId) / ranks.size();
  if (ranks.least(memory_left()) > kSpareBytes + held + 4 * wanted * each) return;
  stop(fmt::format("more would not fit the memory limit of {:.3g} GB", static_cast<double>(memory_limit()) / 1e9));
}

}  // namespace

Bounds region_of(const Engine& engine, const Source& source) {
  if (!source.region && !engine.model().box.size) {
    throw DefinitionError("region", "a source needs a region, or a world with a size");
  }
  return fill_region(engine.model(), {.region = source.region});
}

SourceState start_source(const Engine& engine, SourceId id, const Source& source) {
  const Model& model = engine.model();
  validate_rolling(engine.settings(), source.rolling_friction);
  const Bounds region = region_of(engine, source);
  validate_scale(model, {.radius = source.radius.largest}, {}, "region");
  for (const Vec2 corner : {region.low, region.high}) {
    validate_scale(model, {.radius = source.radius.smallest}, corner, "region");
  }
  for (const BoxSide side : kBoxSides) {
    if (!model.box.is_walled(side) || model.box.distance_to(side, region.centre()) >= source.radius.largest) continue;
    throw DefinitionError("region", fmt::format("region has no room for a ball of radius {} beside {}",
                                                source.radius.largest, engine.describe(side.party())));
  }
  SourceState state{.id = id, .source = source, .start = engine.time()};
  state.next_time = time_of_next_batch(engine, state, false);
  return state;
}

std::vector<Ball> run_source(const Engine& engine, SourceState& state) {
  const Source& source = state.source;
  double turns = std::max(std::floor((engine.time() - state.start) * source.rate), state.turns + 1);
  if (time_of_turn(state, turns + 1) <= engine.time()) ++turns;
  const std::int64_t most = std::min(source.count.value_or(kMaxBodies) - state.made, 1024 + engine.body_count() / 4);
  const auto wanted = static_cast<std::int64_t>(std::clamp(turns - state.turns, 1.0, static_cast<double>(most)));
  check_room_for_more(engine, state, wanted);

  const Bounds region = region_of(engine, source);
  const Obstacles obstacles(engine, region.grown(source.radius.largest));
  Batch batch(2 * source.radius.largest);
  const auto place = [&](Ball& ball) {
    const Vec2 room{std::max(region.size().x - 2 * ball.radius, 0.0), std::max(region.size().y - 2 * ball.radius, 0.0)};
    Draws draws = draws_for(state, Draws::Purpose::source_place, state.searches++);
    for (int tries = 0; tries < kPlacesTried; ++tries) {
      ball.position = region.centre() + scaled(draws.in_square() - Vec2{0.5, 0.5}, room);
      if (batch.is_clear(ball.position, ball.radius) &&
          !obstacles.clash({Species{.radius = ball.radius}, engine.model().box.wrapped(ball.position)})) {
        return true;
      }
    }
    return false;
  };
  for (; std::ssize(batch.balls) < wanted; ++state.made) {
    Ball ball = next_ball(state);
    if (!place(ball)) break;
    ball.velocity += engine.model().box.flow_at(ball.position);
    batch.add(ball);
  }
  const bool found_no_room = std::ssize(batch.balls) < wanted;
  state.turns += static_cast<double>(batch.balls.size());
  if (found_no_room) state.turns = std::max(state.turns, turns - most_arrears(engine.model(), source));
  state.next_time = time_of_next_batch(engine, state, found_no_room);
  return std::move(batch.balls);
}

}  // namespace carom
