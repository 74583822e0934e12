#include "scene/writer.hpp"

#include <fmt/ranges.h>

namespace carom {
namespace {

/// TOML would take "-0" for the integer 0, and a long run of digits for an integer too large.
std::string spelt(double value) {
  std::string text = fmt::format("{}", value);
  return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
}

std::string spelt(bool value) { return value ? "true" : "false"; }
std::string spelt(std::int64_t value) { return fmt::format("{}", value); }
std::string spelt(std::uint64_t value) { return fmt::format("{}", value); }
std::string spelt(Color color) { return fmt::format("\"#{:06x}\"", color); }
std::string spelt(HasWords auto value) { return fmt::format("\"{}\"", word_of(value)); }
std::string spelt(Vec2 point) { return fmt::format("[{}, {}]", spelt(point.x), spelt(point.y)); }
std::string spelt(std::array<bool, 2> flags) { return fmt::format("[{}, {}]", flags[0], flags[1]); }
std::string spelt(std::array<double, 2> pair) { return spelt(Vec2{pair[0], pair[1]}); }
std::string spelt(const Region& region) { return fmt::format("[{}, {}]", spelt(region.low), spelt(region.high)); }

std::string spelt(RadiusRange range) {
  return range.smallest == range.largest ? spelt(range.smallest) : spelt(Vec2{range.smallest, range.largest});
}

std::string spelt(const std::vector<Vec2>& points) {
  std::string text = "[";
  for (const Vec2 point : points) text += (text.size() > 1 ? ", " : "") + spelt(point);
  return text + "]";
}

std::string spelt(const std::string& words) {
  std::string text = "\"";
  for (const char letter : words) {
    const auto code = static_cast<unsigned char>(letter);
    if (letter == '"' || letter == '\\') text += '\\';
    text += code < ' ' || code == 0x7f ? fmt::format("\\u{:04x}", code) : std::string(1, letter);
  }
  return text + '"';
}

template <class Value>
std::string spelt(const std::optional<Value>& value) {
  return value ? spelt(*value) : "";
}

template <HasKeys Definition>
std::string spelt(const Definition& table);

/// Each as `key = value`.
template <HasKeys Definition>
std::vector<std::string> spelt_keys(const Definition& definition, Home home) {
  std::vector<std::string> all;
  for_each_key<Definition>([&](const auto& key) {
    const std::string value = spelt(definition.*key.member);
    if (key.home != home || (key.need == Need::optional && value == spelt(kDefaults<Definition>.*key.member))) return;
    all.push_back(fmt::format("{} = {}", key.name, value));
  });
  return all;
}

template <HasKeys Definition>
std::string spelt(const Definition& table) {
  return fmt::format("{{{}}}", fmt::join(spelt_keys(table, Home::own), ", "));
}

template <HasKeys Definition>
void write_keys(std::string& text, const Definition& definition, Home home = Home::own) {
  for (const std::string& line : spelt_keys(definition, home)) text += line + "\n";
}

template <class Definition>
void write_all(std::string& text, std::string_view key, const std::vector<Definition>& definitions) {
  for (const Definition& definition : definitions) {
    text += fmt::format("\n[[{}]]\n", key);
    write_keys(text, definition);
  }
}

}  // namespace

std::string scene_text(const ScenePlan& plan) {
  std::string text;
  write_keys(text, plan.world, Home::top);
  text += "[world]\n";
  write_keys(text, plan.world);
  text += "\n[run]\n";
  write_keys(text, plan.run, Home::run);
  write_keys(text, plan.world, Home::run);
  write_all(text, "ball", plan.balls);
  write_all(text, "fill", plan.fills);
  write_all(text, "block", plan.blocks);
  write_all(text, "wall", plan.walls);
  write_all(text, "peg", plan.pegs);
  write_all(text, "ring", plan.rings);
  write_all(text, "source", plan.sources);
  write_all(text, "sensor", plan.sensors);
  if (plan.thermostat) {
    text += "\n[thermostat]\n";
    write_keys(text, *plan.thermostat);
  }
  return text;
}

}  // namespace carom
