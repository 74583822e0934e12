// Results that a change must not move by a bit. Each line of exact.txt and contact.txt is an example, a scene or a
// checkpoint; a time; and the state_hash that `carom run` or `carom resume` prints there with --until and --json.
#include <gtest/gtest.h>

#include <fstream>

#include "checkpoint/checkpoint.hpp"
#include "measure/summary.hpp"
#include "support/scenes.hpp"

namespace carom::test {
namespace {

const std::filesystem::path kFolder = CAROM_PINNED;

struct Pin {
  std::string input;
  double until = 0;
  std::uint64_t hash = 0;
};

std::vector<Pin> pins_of(const std::string& table) {
  std::ifstream file(kFolder / table);
  std::vector<Pin> pins;
  for (Pin pin; file >> pin.input >> pin.until >> std::hex >> pin.hash;) pins.push_back(pin);
  EXPECT_TRUE(file.eof() && !pins.empty()) << table;
  return pins;
}

Scene scene_of(const std::string& input) {
  if (input.ends_with(".ckpt")) return load_checkpoint(kFolder / input).scene;
  return input.ends_with(".toml") ? load_scene(find_scene(kFolder / input)) : example(input);
}

void expect_pinned(const std::string& table) {
  for (const Pin& pin : pins_of(table)) {
    Scene scene = scene_of(pin.input);
    scene.engine.advance_to(pin.until);
    const std::uint64_t hash = state_hash(scene.engine);
    EXPECT_EQ(hash, pin.hash) << pin.input << " now gives " << std::hex << hash;
  }
}

TEST(Pinned, TheExactSolverKeepsItsBits) { expect_pinned("exact.txt"); }
TEST(Pinned, TheContactSolverKeepsItsBits) { expect_pinned("contact.txt"); }

}  // namespace
}  // namespace carom::test
