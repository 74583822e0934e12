// Pours balls onto a slope, and takes away those that roll off its end.
#include <carom/carom.hpp>
#include <iostream>

int main() {
  carom::World world({.size = {{30, 30}}, .gravity = {0, -10}, .restitution = 0.5, .friction = 0.2});
  world.add(carom::Wall{.points = {{0, 15}, {20, 6}}, .name = "slope"});
  world.record_collisions();
  const carom::Region spout{{4, 27}, {6, 29}};
  const carom::Region drain{{0, 0}, {30, 1}};

  std::size_t drained = 0;
  std::size_t hits = 0;
  for (int frame = 0; frame < 1200; ++frame) {
    if (world.bodies_in(spout).empty()) world.add(carom::Ball{.position = {5, 28}, .velocity = {1, -5}});
    world.advance(1.0 / 60);
    hits += world.collisions().size();
    const std::vector<carom::BodyId> fallen = world.bodies_in(drain);
    world.remove(fallen);
    drained += fallen.size();
  }
  std::cout << drained << " drained, " << world.body_count() << " on their way, " << hits << " collisions, hash "
            << carom::summarize(world).state_hash << '\n';
}
