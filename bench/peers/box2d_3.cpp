// Box2D 3.2, with the four sub-steps that its manual suggests, on its own threads.
#include <box2d/box2d.h>

#include <numbers>

#include "peers/peer.hpp"

namespace carom::bench {
namespace {

b2Vec2 to_box2d(Vec2 vector) { return {static_cast<float>(vector.x), static_cast<float>(vector.y)}; }

b2WorldId make_world(const Setup& setup) {
  b2WorldDef world = b2DefaultWorldDef();
  world.gravity = to_box2d(setup.gravity);
  world.workerCount = setup.disks.size() > 1000 ? setup.threads : 1;  // Its threads slow a small world down.
  if (setup.restitution == 1) world.restitutionThreshold = 0;
  return b2CreateWorld(&world);
}

class Box2d3 : public Peer {
 public:
  explicit Box2d3(const Setup& setup) : world_(make_world(setup)) {
    b2ShapeDef shape = b2DefaultShapeDef();
    shape.material.friction = static_cast<float>(setup.friction);
    shape.material.restitution = static_cast<float>(setup.restitution);

    b2BodyDef body = b2DefaultBodyDef();
    const b2BodyId box = b2CreateBody(world_, &body);
    for (std::size_t side = 0; side < 4; ++side) {
      const b2Segment segment{to_box2d(setup.corners()[side]), to_box2d(setup.corners()[(side + 1) % 4])};
      b2CreateSegmentShape(box, &shape, &segment);
    }
    if (setup.paddle) {
      body.type = b2_kinematicBody;
      body.position = to_box2d(setup.paddle->position);
      body.linearVelocity = to_box2d(setup.paddle->velocity);
      const b2Vec2 half = to_box2d(setup.paddle->half_size);
      const b2Polygon blade = b2MakeBox(half.x, half.y);
      b2CreatePolygonShape(b2CreateBody(world_, &body), &shape, &blade);
    }
    body.type = b2_dynamicBody;
    for (const Disk& disk : setup.disks) {
      body.position = to_box2d(disk.position);
      body.linearVelocity = to_box2d(disk.velocity);
      shape.density = static_cast<float>(disk.mass / (std::numbers::pi * disk.radius * disk.radius));
      const b2Circle circle{{0, 0}, static_cast<float>(disk.radius)};
      b2CreateCircleShape(bodies_.emplace_back(b2CreateBody(world_, &body)), &shape, &circle);
    }
  }
  Box2d3(const Box2d3&) = delete;
  Box2d3& operator=(const Box2d3&) = delete;
  ~Box2d3() override { b2DestroyWorld(world_); }

  void advance(int steps) override {
    for (int step = 0; step < steps; ++step) b2World_Step(world_, static_cast<float>(kTimeStep), 4);
  }

  void read(std::vector<Disk>& disks) const override {
    for (std::size_t index = 0; index < disks.size(); ++index) {
      const auto position = b2Body_GetPosition(bodies_[index]);
      const b2Vec2 velocity = b2Body_GetLinearVelocity(bodies_[index]);
      disks[index].position = {position.x, position.y};
      disks[index].velocity = {velocity.x, velocity.y};
    }
  }

 private:
  b2WorldId world_;
  std::vector<b2BodyId> bodies_;
};

const bool kAdded = add_peer("box2d_3", make<Box2d3>, 100'000, Scenes::stirred);

}  // namespace
}  // namespace carom::bench
