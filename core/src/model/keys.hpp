// The keys of each definition. These lists drive the reading and the writing of scenes, the checks of single values,
// and checkpoints. Rules that join several keys are in validation.cpp.
#pragma once

#include <array>
#include <string_view>
#include <tuple>

#include <carom/definitions.hpp>

namespace carom {

/// Throws DefinitionError for a bad number. It is given each number of a value, or the length of a text.
using Rule = void (*)(std::string_view key, double value);

namespace rule {
inline void any(std::string_view /*key*/, double /*value*/) {}
void finite(std::string_view key, double value);
void finite_or_infinite(std::string_view key, double value);
void not_negative(std::string_view key, double value);
void positive(std::string_view key, double value);
void positive_or_infinite(std::string_view key, double value);
void from_0_to_1(std::string_view key, double value);
void from_minus_1_to_1(std::string_view key, double value);
void time(std::string_view key, double value);
void overlap(std::string_view key, double value);
void name(std::string_view key, double bytes);
void color(std::string_view key, double value);
}  // namespace rule

enum class Need : std::uint8_t { optional, required };
/// The table of a scene that a key stands in: that of its definition, [run], or the top level.
enum class Home : std::uint8_t { own, run, top };

template <class Definition, class Value>
struct Key {
  constexpr Key(std::string_view word, Value Definition::*field, Rule check = rule::any, Need presence = Need::optional,
                Home table = Home::own)
      : name(word), member(field), rule(check), need(presence), home(table) {}

  std::string_view name;
  Value Definition::*member;
  Rule rule;
  Need need;
  Home home;
};

/// A tuple of Key, in the order in which messages list them. Checkpoints go by name, so a new key may stand anywhere.
template <class Definition>
inline constexpr std::nullptr_t kKeys = nullptr;

template <class Definition>
concept HasKeys = !std::is_null_pointer_v<decltype(kKeys<Definition>)>;

template <HasKeys Definition>
inline const Definition kDefaults{};

template <HasKeys Definition, class Visit>
void for_each_key(const Visit& visit) {
  std::apply([&](const auto&... key) { (visit(key), ...); }, kKeys<Definition>);
}

template <>
inline constexpr auto kKeys<Oscillation> = std::tuple{
    Key("amplitude", &Oscillation::amplitude, rule::finite, Need::required),
    Key("frequency", &Oscillation::frequency, rule::positive, Need::required),
    Key("phase", &Oscillation::phase, rule::finite),
};

template <>
inline constexpr auto kKeys<SideSettings> = std::tuple{
    Key("restitution", &SideSettings::restitution, rule::from_0_to_1),
    Key("friction", &SideSettings::friction, rule::not_negative),
    Key("rolling_friction", &SideSettings::rolling_friction, rule::not_negative),
    Key("temperature", &SideSettings::temperature, rule::positive),
    Key("oscillation", &SideSettings::oscillation),
    Key("belt_speed", &SideSettings::belt_speed, rule::finite),
};

template <>
inline constexpr auto kKeys<Sides> = std::tuple{
    Key("left", &Sides::left),
    Key("right", &Sides::right),
    Key("bottom", &Sides::bottom),
    Key("top", &Sides::top),
};

template <>
inline constexpr auto kKeys<WorldSettings> = std::tuple{
    Key("size", &WorldSettings::size, rule::positive),
    Key("periodic", &WorldSettings::periodic),
    Key("gravity", &WorldSettings::gravity, rule::finite),
    Key("restitution", &WorldSettings::restitution, rule::from_0_to_1),
    Key("wall_restitution", &WorldSettings::wall_restitution, rule::from_0_to_1),
    Key("friction", &WorldSettings::friction, rule::not_negative),
    Key("tangential_restitution", &WorldSettings::tangential_restitution, rule::from_minus_1_to_1),
    Key("contact_duration", &WorldSettings::contact_duration, rule::not_negative),
    Key("rolling_friction", &WorldSettings::rolling_friction, rule::not_negative),
    Key("drag", &WorldSettings::drag, rule::not_negative),
    Key("law", &WorldSettings::law),
    Key("shear_rate", &WorldSettings::shear_rate, rule::finite),
    Key("growth_rate", &WorldSettings::growth_rate, rule::not_negative),
    Key("side", &WorldSettings::side, rule::any, Need::optional, Home::top),
    Key("solver", &WorldSettings::solver, rule::any, Need::optional, Home::run),
    Key("time_step", &WorldSettings::time_step, rule::positive, Need::optional, Home::run),
    Key("overlap", &WorldSettings::overlap, rule::overlap, Need::optional, Home::run),
    Key("until_pressure", &WorldSettings::until_pressure, rule::positive, Need::optional, Home::run),
};

/// A definition's own keys, and then those that all bodies and fixtures have.
template <class Definition>
constexpr auto with_surface_keys(const auto&... own) {
  return std::tuple{
      own...,
      Key("restitution", &Definition::restitution, rule::from_0_to_1),
      Key("friction", &Definition::friction, rule::not_negative),
      Key("rolling_friction", &Definition::rolling_friction, rule::not_negative),
      Key("name", &Definition::name, rule::name),
  };
}

template <class Definition>
constexpr auto with_body_keys(Rule mass_rule, const auto&... own) {
  return std::tuple_cat(with_surface_keys<Definition>(own..., Key("velocity", &Definition::velocity, rule::finite),
                                                      Key("mass", &Definition::mass, mass_rule)),
                        std::tuple{Key("color", &Definition::color, rule::color)});
}

template <class Definition>
constexpr auto motion_keys() {
  return std::tuple{
      Key("velocity", &Definition::velocity, rule::finite),
      Key("spin", &Definition::spin, rule::finite),
      Key("pivot", &Definition::pivot, rule::finite),
      Key("oscillation", &Definition::oscillation),
  };
}

template <class Definition>
constexpr auto with_fixture_keys(const auto&... own) {
  return std::tuple_cat(with_surface_keys<Definition>(own...), motion_keys<Definition>(),
                        std::tuple{Key("temperature", &Definition::temperature, rule::positive)});
}

template <>
inline constexpr auto kKeys<FixtureMotion> = std::tuple_cat(motion_keys<FixtureMotion>(),
                                                            std::tuple{Key("belt_speed", &FixtureMotion::belt_speed,
                                                                           rule::finite)});

// clang-format off
template <>
inline constexpr auto kKeys<Ball> = with_body_keys<Ball>(
    rule::positive,
    Key("position", &Ball::position, rule::finite, Need::required),
    Key("spin", &Ball::spin, rule::finite),
    Key("radius", &Ball::radius, rule::positive),
    Key("density", &Ball::density, rule::positive));

template <>
inline constexpr auto kKeys<Fill> = with_body_keys<Fill>(
    rule::positive,
    Key("count", &Fill::count, rule::not_negative),
    Key("area_fraction", &Fill::area_fraction, rule::positive),
    Key("region", &Fill::region, rule::finite),
    Key("layout", &Fill::layout),
    Key("spacing", &Fill::spacing, rule::positive),
    Key("jitter", &Fill::jitter, rule::not_negative),
    Key("temperature", &Fill::temperature, rule::not_negative),
    Key("seed", &Fill::seed),
    Key("spin", &Fill::spin, rule::finite),
    Key("radius", &Fill::radius, rule::positive),
    Key("density", &Fill::density, rule::positive));

template <>
inline constexpr auto kKeys<Block> = with_body_keys<Block>(
    rule::positive_or_infinite,
    Key("position", &Block::position, rule::finite, Need::required),
    Key("size", &Block::size, rule::positive, Need::required),
    Key("hollow", &Block::hollow),
    Key("axis", &Block::axis),
    Key("max_force", &Block::max_force, rule::positive));

template <>
inline constexpr auto kKeys<Wall> = with_fixture_keys<Wall>(
    Key("points", &Wall::points, rule::finite, Need::required),
    Key("thickness", &Wall::thickness, rule::not_negative),
    Key("closed", &Wall::closed),
    Key("belt_speed", &Wall::belt_speed, rule::finite));

template <>
inline constexpr auto kKeys<Peg> = with_fixture_keys<Peg>(
    Key("position", &Peg::position, rule::finite, Need::required),
    Key("radius", &Peg::radius, rule::positive));

template <>
inline constexpr auto kKeys<Ring> = with_fixture_keys<Ring>(
    Key("position", &Ring::position, rule::finite, Need::required),
    Key("radius", &Ring::radius, rule::positive, Need::required),
    Key("arc", &Ring::arc, rule::finite));

template <>
inline constexpr auto kKeys<Source> = with_body_keys<Source>(
    rule::positive,
    Key("region", &Source::region, rule::finite),
    Key("rate", &Source::rate, rule::positive, Need::required),
    Key("count", &Source::count, rule::not_negative),
    Key("temperature", &Source::temperature, rule::not_negative),
    Key("seed", &Source::seed),
    Key("spin", &Source::spin, rule::finite),
    Key("radius", &Source::radius, rule::positive),
    Key("density", &Source::density, rule::positive));

template <>
inline constexpr auto kKeys<Sensor> = std::tuple{
    Key("region", &Sensor::region, rule::finite_or_infinite, Need::required),
    Key("remove", &Sensor::remove),
    Key("name", &Sensor::name, rule::name)};

template <>
inline constexpr auto kKeys<Thermostat> = std::tuple{
    Key("kind", &Thermostat::kind, rule::any, Need::required),
    Key("temperature", &Thermostat::temperature, rule::positive),
    Key("heating", &Thermostat::heating, rule::positive),
    Key("interval", &Thermostat::interval, rule::positive),
    Key("seed", &Thermostat::seed)};
// clang-format on

/// How a scene spells the values of an enumeration, in their order.
template <std::size_t N>
using Words = std::array<std::string_view, N>;
constexpr Words<2> words_of(Law /*any*/) { return {"normal", "per_axis"}; }
constexpr Words<3> words_of(SolverKind /*any*/) { return {"auto", "exact", "contact"}; }
constexpr Words<4> words_of(Layout /*any*/) { return {"lattice", "square", "hexagonal", "random"}; }
constexpr Words<2> words_of(Axis /*any*/) { return {"x", "y"}; }
constexpr Words<3> words_of(ThermostatKind /*any*/) { return {"rescale", "andersen", "white_noise"}; }

template <class Value>
concept HasWords = std::is_enum_v<Value> && requires(Value value) {
  words_of(value);
};

constexpr std::string_view word_of(HasWords auto value) { return words_of(value).at(static_cast<std::size_t>(value)); }

}  // namespace carom
