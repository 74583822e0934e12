// Finding bodies by place between two windows.
#include <atomic>

#include "world/engine.hpp"

namespace carom {

void Engine::expect_searches() {
  rebuild_fixtures();
  constexpr std::int64_t kCheapSearch = 256;
  if (!places_.empty() || solver_->search_cost() <= kCheapSearch) return;
  places_.assign([&](std::vector<PlaceGrid::Entry>& entries) {
    // With room for edits, which would else have to move it all.
    entries.reserve(body_count() + body_count() / 8);
    entries.resize(body_count());
    std::atomic<std::size_t> filled = 0;
    const auto enter = [&](std::span<const BodyState> bodies) {
      std::size_t index = filled.fetch_add(bodies.size());
      for (const BodyState& body : bodies) entries[index++] = PlaceGrid::Entry::of(model_, body);
    };
    execute([&] { solver_->visit_bodies(model_, enter); });
    entries.resize(filled);
  });
}

std::vector<BodyState> Engine::launched_bodies_near(const Bounds& bounds) const {
  std::vector<BodyState> found;
  if (places_.empty()) {
    found = solver_->bodies_near(model_, bounds);
    for (BodyState& body : found) body = wrapped(model_, body);
    return found;
  }
  for (const Party id : places_.near(model_.box, bounds)) {
    const BodyState body = wrapped(model_, solver_->body(model_, id));
    if (model_.box.touches_in_any_image(bounds, bounds_of(model_, body))) found.push_back(body);
  }
  return found;
}

}  // namespace carom
