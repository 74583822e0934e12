// The program that tutorials teach: a fixed step, all pairs, and a dense array of which pairs are touching.
#include <cstdint>

#include "base/plane.hpp"
#include "peers/peer.hpp"

namespace carom::bench {
namespace {

class Textbook : public Peer {
 public:
  explicit Textbook(const Setup& setup) : setup_(setup), touching_(setup.disks.size() * setup.disks.size()) {}

  void advance(int steps) override {
    std::vector<Disk>& disks = setup_.disks;
    for (int step = 0; step < steps; ++step) {
      for (Disk& disk : disks) move(disk);
      for (std::size_t one = 0; one < disks.size(); ++one) {
        for (std::size_t other = 0; other < one; ++other)
          meet(disks[one], disks[other], touching_[one * disks.size() + other]);
      }
    }
  }

  void read(std::vector<Disk>& disks) const override { disks = setup_.disks; }

 private:
  void move(Disk& disk) const {
    disk.position += disk.velocity * kTimeStep;
    for (const int axis : {0, 1}) {
      double& speed = along(disk.velocity, axis);
      if (along(disk.position, axis) < disk.radius) speed = std::abs(speed);
      if (along(disk.position, axis) > along(setup_.size, axis) - disk.radius) speed = -std::abs(speed);
    }
  }

  void meet(Disk& one, Disk& other, std::uint8_t& was_touching) const {
    const Vec2 apart = one.position - other.position;
    const double reach = one.radius + other.radius;
    const bool touching = dot(apart, apart) < reach * reach;
    if (touching && was_touching == 0) {
      const double strength = (1 + setup_.restitution) * dot(apart, one.velocity - other.velocity) /
                              (dot(apart, apart) * (1 / one.mass + 1 / other.mass));
      one.velocity -= apart * (strength / one.mass);
      other.velocity += apart * (strength / other.mass);
    }
    was_touching = static_cast<std::uint8_t>(touching);
  }

  Setup setup_;
  std::vector<std::uint8_t> touching_;
};

const bool kTextbookAdded = add_peer("textbook", make<Textbook>, 1000, Scenes::gas);

}  // namespace
}  // namespace carom::bench
