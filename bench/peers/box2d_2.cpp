// Box2D 2.4, with the iteration counts that its manual suggests.
#include <box2d/box2d.h>

#include <numbers>

#include "peers/peer.hpp"

namespace carom::bench {
namespace {

b2Vec2 to_box2d(Vec2 vector) { return {static_cast<float>(vector.x), static_cast<float>(vector.y)}; }

class Box2d : public Peer {
 public:
  explicit Box2d(const Setup& setup) : world_(to_box2d(setup.gravity)) {
    b2FixtureDef fixture;
    fixture.friction = static_cast<float>(setup.friction);
    fixture.restitution = static_cast<float>(setup.restitution);
    if (setup.restitution == 1) fixture.restitutionThreshold = 0;

    b2BodyDef body;
    b2Body* const box = world_.CreateBody(&body);
    for (std::size_t side = 0; side < 4; ++side) {
      b2EdgeShape edge;
      edge.SetTwoSided(to_box2d(setup.corners()[side]), to_box2d(setup.corners()[(side + 1) % 4]));
      fixture.shape = &edge;
      box->CreateFixture(&fixture);
    }
    body.type = b2_dynamicBody;
    for (const Disk& disk : setup.disks) {
      body.position = to_box2d(disk.position);
      body.linearVelocity = to_box2d(disk.velocity);
      b2CircleShape circle;
      circle.m_radius = static_cast<float>(disk.radius);
      fixture.shape = &circle;
      fixture.density = static_cast<float>(disk.mass / (std::numbers::pi * disk.radius * disk.radius));
      bodies_.emplace_back(world_.CreateBody(&body))->CreateFixture(&fixture);
    }
  }

  void advance(int steps) override {
    for (int step = 0; step < steps; ++step) world_.Step(static_cast<float>(kTimeStep), 8, 3);
  }

  void read(std::vector<Disk>& disks) const override {
    for (std::size_t index = 0; index < disks.size(); ++index) {
      const b2Body& body = *bodies_[index];
      disks[index].position = {body.GetPosition().x, body.GetPosition().y};
      disks[index].velocity = {body.GetLinearVelocity().x, body.GetLinearVelocity().y};
    }
  }

 private:
  b2World world_;
  std::vector<b2Body*> bodies_;
};

const bool kAdded = add_peer("box2d_2", make<Box2d>, 100'000, Scenes::pile);

}  // namespace
}  // namespace carom::bench
