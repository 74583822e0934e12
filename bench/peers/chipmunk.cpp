// Chipmunk 7, on its spatial hash, with its default iterations. Debian builds it with assertions on.
#include <chipmunk/chipmunk.h>

#include <cmath>

#include "peers/peer.hpp"

namespace carom::bench {
namespace {

cpVect to_chipmunk(Vec2 vector) { return {vector.x, vector.y}; }

class Chipmunk : public Peer {
 public:
  explicit Chipmunk(const Setup& setup) {
    cpSpaceSetGravity(space_.get(), to_chipmunk(setup.gravity));
    cpSpaceSetCollisionSlop(space_.get(), 0.005);  // The default suits pixels; this is Box2D's.
    cpSpaceUseSpatialHash(space_.get(), 1.5, 10 * static_cast<int>(setup.disks.size()));
    const auto add = [&](cpShape* shape) {
      shapes_.emplace_back(shape, cpShapeFree);
      // It multiplies the values of the two shapes.
      cpShapeSetElasticity(shape, std::sqrt(setup.restitution));
      cpShapeSetFriction(shape, std::sqrt(setup.friction));
      cpSpaceAddShape(space_.get(), shape);
    };
    // Its walls need some thickness to hold a pile, so they are set back by that.
    constexpr double kWallRadius = 2;
    const auto corner = [&](std::size_t number) {
      const Vec2 inner = setup.corners()[number % 4];
      return to_chipmunk(inner + Vec2{inner.x > 0 ? 1.0 : -1.0, inner.y > 0 ? 1.0 : -1.0} * kWallRadius);
    };
    for (std::size_t side = 0; side < 4; ++side) {
      add(cpSegmentShapeNew(cpSpaceGetStaticBody(space_.get()), corner(side), corner(side + 1), kWallRadius));
    }
    for (const Disk& disk : setup.disks) {
      cpBody* const body = cpBodyNew(disk.mass, cpMomentForCircle(disk.mass, 0, disk.radius, cpvzero));
      bodies_.emplace_back(body, cpBodyFree);
      cpBodySetPosition(body, to_chipmunk(disk.position));
      cpBodySetVelocity(body, to_chipmunk(disk.velocity));
      add(cpCircleShapeNew(cpSpaceAddBody(space_.get(), body), disk.radius, cpvzero));
    }
  }

  void advance(int steps) override {
    for (int step = 0; step < steps; ++step) cpSpaceStep(space_.get(), kTimeStep);
  }

  void read(std::vector<Disk>& disks) const override {
    for (std::size_t index = 0; index < disks.size(); ++index) {
      const cpVect position = cpBodyGetPosition(bodies_[index].get());
      const cpVect velocity = cpBodyGetVelocity(bodies_[index].get());
      disks[index].position = {position.x, position.y};
      disks[index].velocity = {velocity.x, velocity.y};
    }
  }

 private:
  template <class Thing>
  using Owned = std::unique_ptr<Thing, void (*)(Thing*)>;

  std::vector<Owned<cpBody>> bodies_;
  std::vector<Owned<cpShape>> shapes_;
  Owned<cpSpace> space_{cpSpaceNew(), cpSpaceFree};  ///< Last, so that it is freed while its bodies still exist.
};

const bool kAdded = add_peer("chipmunk", make<Chipmunk>, 100'000, Scenes::pile);

}  // namespace
}  // namespace carom::bench
