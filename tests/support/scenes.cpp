#include "support/scenes.hpp"

namespace carom::test {

Scene scene_from(const std::string& text, const std::vector<std::string>& overrides) {
  return load_scene({"test.toml", text}, {.overrides = overrides});
}

Scene example(const std::string& name, const std::vector<std::string>& overrides) {
  return load_scene({name, std::string(find_example(name).text)}, {.overrides = overrides});
}

Engine finished(Scene scene) {
  scene.engine.advance_to(scene.run.until.value());
  return std::move(scene.engine);
}

std::vector<BodyState> bodies_of(const Engine& engine) {
  std::vector<BodyState> all;
  engine.visit_in_id_order([&](std::span<const BodyState> run) { all.insert(all.end(), run.begin(), run.end()); });
  return all;
}

}  // namespace carom::test
