// Checks of single definitions. Whether things overlap is for the engine to find.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <carom/world.hpp>

#include "model/keys.hpp"
#include "model/model.hpp"

namespace carom {

/// An InputError that says enough for a reader of files to point at the line.
struct DefinitionError : InputError {
  DefinitionError(std::string_view field, const std::string& message, std::size_t which = 0,
                  std::optional<BodyId> in_the_way = {})
      : InputError(message), key(field), index(which), other(in_the_way) {}

  std::string key;              ///< The field at fault.
  std::size_t index;            ///< Of the definition, among those given to one call.
  std::optional<BodyId> other;  ///< The body that is in the way.
};

template <HasKeys Definition>
void validate_keys(const Definition& definition, Home home = Home::own);

/// Gives a rule each number of a value. A table has rules of its own.
template <class Value>
void apply_rule(Rule rule, std::string_view key, const Value& value) {
  const auto apply = [&](const auto&... parts) { (apply_rule(rule, key, parts), ...); };
  if constexpr (HasKeys<Value>) {
    if constexpr (std::equality_comparable<Value>) {
      if (value == Value{}) return;
    }
    try {
      validate_keys(value);
    } catch (const DefinitionError& error) {
      throw DefinitionError(std::string(key) + "." + error.key, std::string(key) + "." + error.what());
    }
  } else if constexpr (std::is_arithmetic_v<Value> || std::is_enum_v<Value>) {
    rule(key, static_cast<double>(value));
  } else if constexpr (std::is_same_v<Value, std::string>) {
    apply(value.size());
  } else if constexpr (requires { value.has_value(); }) {
    if (value) apply(*value);
  } else if constexpr (std::ranges::range<Value>) {
    for (const auto& part : value) apply(part);
  } else {
    const auto& [first, second] = value;
    apply(first, second);
  }
}

/// Checks each value of one table by itself.
template <HasKeys Definition>
void validate_keys(const Definition& definition, Home home) {
  for_each_key<Definition>([&](const auto& key) {
    if (key.home == home) apply_rule(key.rule, key.name, definition.*key.member);
  });
}

/// validate() checks the single values and how they go together. All checks here throw DefinitionError.
void validate(const WorldSettings& settings);
/// The part of the settings that a scene has under [run].
void validate_solver(const WorldSettings& settings);
/// The part that it has under [side].
void validate_sides(const WorldSettings& settings);
void validate(const Ball& ball);
void validate(const Fill& fill);
void validate(const Block& block);
void validate(const Wall& wall);
void validate(const Peg& peg);
void validate(const Ring& ring);
void validate(const Source& source);
void validate(const Sensor& sensor);
void validate(const Thermostat& thermostat);

/// Validates each definition and passes it to `use`. An error from either is given the definition's index.
template <class Definition, class Use>
void validate_each(std::span<const Definition> definitions, const Use& use) {
  for (std::size_t index = 0; index < definitions.size(); ++index) {
    try {
      validate(definitions[index]);
      use(definitions[index]);
    } catch (DefinitionError& error) {
      error.index = index;
      throw;
    }
  }
}

/// Refuses rolling friction in a world that may use the exact solver only.
void validate_rolling(const WorldSettings& settings, std::optional<double> rolling_friction);

/// Refuses a fixture or a block that cannot go with the world's drives, or with the other kind that is there.
void validate_among(const Model& model, const FixtureShape& shape);
void validate_among(const Model& model, const Block& block);

/// Checks that a body may be given this velocity.
void validate_velocity(const Species& species, Vec2 velocity);

/// Checks that a time is finite and not before `earliest`.
void validate_time(std::string_view key, double time, double earliest);

/// Checks that a body is small enough for a periodic box, and near enough to the origin for its size.
void validate_scale(const Model& model, const Species& species, Vec2 position, std::string_view position_key);

/// Checks that a world has ids and memory for `count` balls of a fill beside the `present` ones.
void validate_count(const Fill& fill, double count, std::int64_t present, int ranks);

/// The mass of a ball that was given a mass, a density or neither.
double ball_mass(double radius, std::optional<double> mass, std::optional<double> density);

}  // namespace carom
