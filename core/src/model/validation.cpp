#include "model/validation.hpp"

#include <fmt/format.h>

#include <numbers>

#include "model/body_state.hpp"
#include "model/limits.hpp"

namespace carom {
namespace {

[[noreturn]] void refuse(std::string_view key, std::string_view cause) {
  throw DefinitionError(key, fmt::format("{} {}", key, cause));
}

void check_ball_matter(double radius, std::optional<double> mass, std::optional<double> density) {
  if (mass && density) refuse("density", "and mass are both given: keep one of them");
  const double result = ball_mass(radius, mass, density);
  if (result < kMinMagnitude || result > kMaxMagnitude) {
    refuse("density", fmt::format("gives a mass of {:g}, outside {} to {}", result, kMinMagnitude, kMaxMagnitude));
  }
}

void check_drives(const WorldSettings& settings) {
  if (settings.shear_rate != 0 && !(settings.periodic[0] && settings.periodic[1])) {
    refuse("shear_rate", "needs a box that is periodic on both axes: give periodic = [true, true]");
  }
  if (settings.shear_rate != 0 && settings.gravity != Vec2{}) {
    refuse("shear_rate", "cannot go with gravity: in a periodic box, all would fall for ever");
  }
  if (settings.shear_rate == 0 && settings.growth_rate == 0) return;
  const std::string_view key = settings.shear_rate != 0 ? "shear_rate" : "growth_rate";
  if (settings.solver == SolverKind::contact) refuse(key, "is for hard disks, and the contact solver does not take it");
  if (settings.drag > 0) refuse(key, "needs the exact solver, and drag the contact solver: keep one of them");
}

/// Why a fixture cannot be in one world with a block, or nothing.
std::string_view conflict_of(const FixtureShape& shape, bool hollow) {
  const Ring* ring = std::get_if<Ring>(&shape);
  if (ring != nullptr && ring->arc) return "an arc meets balls only, and cannot be in one world with a block";
  return hollow && needs_carrier(shape) ? "a moving fixture cannot be in one world with a hollow block" : "";
}

void check_amount(const Fill& fill) {
  if (!fill.count && !fill.area_fraction) refuse("count", "or area_fraction must say how many balls to add");
  constexpr double kDensestPacking = std::numbers::pi / (2 * std::numbers::sqrt3);
  if (fill.area_fraction > kDensestPacking) {
    refuse("area_fraction",
           fmt::format("{} does not fit: the densest lattice covers {:.4f}", *fill.area_fraction, kDensestPacking));
  }
}

void check_radii(RadiusRange radius, std::optional<double> mass, std::optional<double> density) {
  check_ball_matter(radius.smallest, mass, density);
  check_ball_matter(radius.largest, mass, density);
  if (radius.smallest > radius.largest) refuse("radius", "must give the smallest and then the largest");
}

/// Of a region that may have no width.
void check_corners(const Region& region) {
  if (region.low.x <= region.high.x && region.low.y <= region.high.y) return;
  refuse("region", "must give its lower left corner and then its upper right one");
}

}  // namespace

void rule::finite(std::string_view key, double value) {
  if (!std::isfinite(value)) refuse(key, fmt::format("must be a finite number, not {}", value));
  if (std::abs(value) > kMaxMagnitude) refuse(key, fmt::format("{} is past the limit of {}", value, kMaxMagnitude));
}

void rule::finite_or_infinite(std::string_view key, double value) {
  if (!std::isinf(value)) finite(key, value);
}

void rule::not_negative(std::string_view key, double value) {
  finite(key, value);
  if (value < 0) refuse(key, fmt::format("must not be negative, but is {}", value));
}

void rule::positive(std::string_view key, double value) {
  finite(key, value);
  if (value <= 0) refuse(key, fmt::format("must be positive, not {}", value));
  if (value < kMinMagnitude) refuse(key, fmt::format("{} is below the limit of {}", value, kMinMagnitude));
}

void rule::positive_or_infinite(std::string_view key, double value) {
  if (value != kInfinity) positive(key, value);
}

void rule::from_0_to_1(std::string_view key, double value) {
  if (!(value >= 0 && value <= 1)) refuse(key, fmt::format("must be from 0 to 1, not {}", value));
}

void rule::from_minus_1_to_1(std::string_view key, double value) {
  if (!(std::abs(value) <= 1)) refuse(key, fmt::format("must be from -1 to 1, not {}", value));
}

void rule::time(std::string_view key, double value) { validate_time(key, value, 0); }

void rule::overlap(std::string_view key, double value) {
  if (value >= kLeastOverlap && value <= kMostOverlap) return;
  refuse(key, fmt::format("must be from {} to {}, not {}", kLeastOverlap, kMostOverlap, value));
}

void rule::name(std::string_view key, double bytes) {
  if (bytes > kMaxNameBytes) refuse(key, fmt::format("is longer than the limit of {} bytes", kMaxNameBytes));
}

void rule::color(std::string_view key, double value) {
  if (value > 0xffffff) refuse(key, "must be from 0x000000 to 0xffffff");
}

void validate(const WorldSettings& settings) {
  if (!settings.size && (settings.periodic[0] || settings.periodic[1])) refuse("periodic", "needs a world with a size");
  if (!settings.size && settings.wall_restitution) {
    refuse("wall_restitution", "is for the sides of the box, and this world has no size");
  }
  validate_keys(settings);
  validate_solver(settings);
  validate_sides(settings);
  check_drives(settings);
  validate_rolling(settings, settings.rolling_friction);
  if (settings.drag > 0 && settings.solver == SolverKind::exact) {
    refuse(
        "drag",
        R"(bends flights out of their parabolas, which the exact solver cannot follow: give solver = "auto" or "contact")");
  }
  if (settings.until_pressure && !settings.size) refuse("until_pressure", "needs a world with a size");
  if (settings.threads < 0 || settings.threads > kMaxThreads) {
    refuse("threads", fmt::format("must be from 0 to {}, not {}", kMaxThreads, settings.threads));
  }
}

void validate_solver(const WorldSettings& settings) { validate_keys(settings, Home::run); }

void validate_sides(const WorldSettings& settings) {
  validate_keys(settings, Home::top);
  for (const BoxSide side : kBoxSides) {
    const SideSettings& own = settings.side.*kSideKeys[side.index];
    if (own == SideSettings{}) continue;
    const std::string key = fmt::format("side.{}", kSideNames[side.index]);
    if (!settings.size) refuse(key, "is a side of the box, and this world has no size");
    if (settings.periodic[side.axis()]) refuse(key, "is periodic, and so has no surface");
    if (own.rolling_friction > 0 && settings.solver == SolverKind::exact) {
      refuse(key + ".rolling_friction", "acts in lasting contacts, and the exact solver has none");
    }
  }
}

void validate(const Ball& ball) {
  validate_keys(ball);
  check_ball_matter(ball.radius, ball.mass, ball.density);
}

void validate(const Fill& fill) {
  validate_keys(fill);
  check_amount(fill);
  if (fill.region && (fill.region->low.x >= fill.region->high.x || fill.region->low.y >= fill.region->high.y)) {
    refuse("region", "must give its lower left corner and then its upper right one");
  }
  check_radii(fill.radius, fill.mass, fill.density);
  if (fill.layout == Layout::random && (fill.spacing || fill.jitter != 0)) {
    refuse(fill.spacing ? "spacing" : "jitter", R"(is for lattices, and cannot go with layout = "random")");
  }
}

void validate(const Block& block) {
  validate_keys(block);
  if (block.max_force && block.mass != kInfinity) refuse("max_force", "is for a driven block: give it mass = inf");
  if (block.axis && (*block.axis == Axis::x ? block.velocity.y : block.velocity.x) != 0) {
    refuse("velocity", fmt::format("must lie along the block's axis, {}", word_of(*block.axis)));
  }
}

void validate(const Wall& wall) {
  if (wall.points.size() < 2) refuse("points", "must list at least two points");
  if (std::ssize(wall.points) > kMaxWallPoints) {
    refuse("points", fmt::format("lists {} points, past the limit of {}", wall.points.size(), kMaxWallPoints));
  }
  validate_keys(wall);
  if (std::count(wall.points.begin(), wall.points.end(), wall.points.front()) == std::ssize(wall.points)) {
    refuse("points", "are all the same: use a peg for a single point");
  }
}

void validate(const Peg& peg) { validate_keys(peg); }

void validate(const Ring& ring) {
  validate_keys(ring);
  if (!ring.arc) return;
  const auto [first, last] = *ring.arc;
  if (!(last > first && last - first < kFullTurn)) {
    refuse("arc",
           fmt::format("must rise from its first angle to its second by less than 2 pi, in radians, not from {} to {}",
                       first, last));
  }
}

void validate_among(const Model& model, const FixtureShape& shape) {
  if (model.box.shears())
    throw DefinitionError("", "a fixture cannot go with shear_rate: its images would slide through the box");
  if (!needs_carrier(shape)) return;
  for (const Species& species : model.species) {
    const std::string_view conflict = is_ball(species) ? "" : conflict_of(shape, species.shape == Shape::frame);
    if (!conflict.empty()) throw DefinitionError("", std::string(conflict));
  }
}

void validate_among(const Model& model, const Block& block) {
  if (model.box.shears() || model.grows()) {
    throw DefinitionError("", fmt::format("a block cannot go with {}, which is for balls only",
                                          model.grows() ? "growth_rate" : "shear_rate"));
  }
  for (const Fixture& fixture : model.fixtures.all()) {
    const std::string_view conflict = conflict_of(fixture.shape, block.hollow);
    if (!conflict.empty())
      throw DefinitionError("", fmt::format("{} (see {} {})", conflict, fixture.kind(), fixture.number));
  }
}

void validate(const Source& source) {
  validate_keys(source);
  if (source.region) check_corners(*source.region);
  check_radii(source.radius, source.mass, source.density);
  if (source.count > kMaxBodies) {
    refuse("count", fmt::format("{} is past the limit of {} bodies in a world", *source.count, kMaxBodies));
  }
}

void validate(const Sensor& sensor) {
  validate_keys(sensor);
  check_corners(sensor.region);
  const auto [low, high] = sensor.region;
  if (std::max(low.x, low.y) == kInfinity || std::min(high.x, high.y) == -kInfinity) {
    refuse("region", "lies wholly at infinity");
  }
}

void validate(const Thermostat& thermostat) {
  if (thermostat.kind > ThermostatKind::white_noise) refuse("kind", "is unknown");
  validate_keys(thermostat);
  const bool heats = thermostat.kind == ThermostatKind::white_noise;
  const std::string_view needed = heats ? "heating" : "temperature";
  if (heats ? thermostat.temperature : thermostat.heating) {
    refuse(heats ? "temperature" : "heating",
           fmt::format("cannot go with kind = {:?}, which takes {}", word_of(thermostat.kind), needed));
  }
  if (!(heats ? thermostat.heating : thermostat.temperature)) {
    refuse(needed, fmt::format("is missing: kind = {:?} needs it", word_of(thermostat.kind)));
  }
}

void validate_rolling(const WorldSettings& settings, std::optional<double> rolling_friction) {
  if (!(rolling_friction > 0) || settings.solver != SolverKind::exact) return;
  refuse("rolling_friction",
         R"(acts in lasting contacts, and the exact solver has none: give solver = "auto" or "contact")");
}

void validate_velocity(const Species& species, Vec2 velocity) {
  apply_rule(rule::finite, "velocity", velocity);
  if (!is_driven(species) && scaled(velocity, species.mobility) != velocity) {
    refuse("velocity", "must lie along the block's axis");
  }
}

void validate_time(std::string_view key, double time, double earliest) {
  rule::finite(key, time);
  if (time < earliest) refuse(key, fmt::format("must be at least {}, not {}", earliest, time));
}

void validate_scale(const Model& model, const Species& species, Vec2 position, std::string_view position_key) {
  const Vec2 extent = half_extent(species) * 2;
  for (int axis = 0; axis < 2; ++axis) {
    // Otherwise a pair could touch in two periodic images at once.
    if (model.box.periodic[axis] && along(*model.box.size, axis) <= 2 * along(extent, axis)) {
      refuse(is_ball(species) ? "radius" : "size",
             fmt::format("is too large: a period must exceed twice the width of a body, and {} is not over 2 x {}",
                         along(*model.box.size, axis), along(extent, axis)));
    }
    if (std::abs(along(position, axis)) > kMaxDistance * along(extent, axis) / 2) {
      refuse(position_key, fmt::format("reaches {:g}, too far from the origin for doubles to place a body {:g} wide",
                                       along(position, axis), along(extent, axis)));
    }
  }
}

void validate_count(const Fill& fill, double count, std::int64_t present, int ranks) {
  const std::string_view key = fill.count ? "count" : "area_fraction";
  const std::string asked =
      fill.count ? fmt::format("{}", *fill.count) : fmt::format("gives a count of {:g}, which", count);
  const double total = count + static_cast<double>(present);
  if (total > kMaxBodies) refuse(key, fmt::format("{} is past the limit of {} bodies in a world", asked, kMaxBodies));
  const bool alike = fill.radius.smallest == fill.radius.largest;
  const double needed = total * kBytesPerBall / ranks + (alike ? 0 : count * sizeof(Species));
  if (const auto limit = static_cast<double>(memory_limit()); needed > limit) {
    refuse(key, fmt::format("{} needs {:.3g} GB of memory{}, and this process may use {:.3g} GB", asked, needed / 1e9,
                            ranks > 1 ? " on each rank" : "", limit / 1e9));
  }
}

double ball_mass(double radius, std::optional<double> mass, std::optional<double> density) {
  return density ? *density * (std::numbers::pi * radius * radius) : mass.value_or(1);
}

}  // namespace carom
