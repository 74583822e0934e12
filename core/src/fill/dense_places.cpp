// The balls are made a little too large and soft, and their elastic energy is lowered by FIRE (Bitzek et al., Phys.
// Rev. Lett. 97, 170201) until they are clear at their true size. Stiffness and mass are about 1, so time has no unit.
#include "fill/dense_places.hpp"

#include "model/neighbours.hpp"
#include "parallel/loops.hpp"

namespace carom {
namespace {

/// Shares of a radius. The second swelling is for packings so near to jamming that the first would jam them.
constexpr std::array kSwellings{1e-2, 1e-3};
constexpr double kSkin = 0.5;
constexpr int kStepsPerList = 20;
/// The balls have jammed if this many lists have not lowered the energy by a twentieth.
constexpr int kListsPerCheck = 10;
constexpr double kLeastProgress = 0.95;

constexpr double kLongestStep = 0.5;
constexpr double kShortestStep = 0.05;
constexpr double kFirstSteering = 0.15;
constexpr int kStepsBeforeSpeedUp = 5;

struct Sums {
  double energy = 0;
  double power = 0;
  double squared_speeds = 0;
  double squared_forces = 0;
  double worst_overlap = 0;  ///< At the true size, as a share of a diameter.

  friend Sums operator+(const Sums& a, const Sums& b) {
    return {a.energy + b.energy, a.power + b.power, a.squared_speeds + b.squared_speeds,
            a.squared_forces + b.squared_forces, std::max(a.worst_overlap, b.worst_overlap)};
  }
};

class Relaxation {
 public:
  Relaxation(const Model& model, std::span<LooseBall> balls, std::span<const Bounds> rooms,
             const Surroundings& surroundings)
      : model_{.box = model.box},
        balls_(balls),
        rooms_(rooms),
        surroundings_(surroundings),
        motions_(balls.size()),
        lists_(run_count(std::ssize(balls))) {
    for (const LooseBall& ball : balls) model_.species.push_back({.radius = ball.radius * (1 + kSkin)});
  }

  /// Returns the worst overlap that is left.
  double run(double swelling) {
    swelling_ = swelling;
    double checked_energy = kInfinity;
    for (int list = 0;; ++list) {
      list_neighbours();
      Sums sums = find_forces();
      if (sums.worst_overlap == 0) return 0;
      if (list % kListsPerCheck == 0) {
        if (!(sums.energy < kLeastProgress * checked_energy)) return sums.worst_overlap;
        checked_energy = sums.energy;
      }
      // A list may go stale on the way, which only slows the descent: the verdict is always that of a fresh one.
      for (int step = 0; step < std::min(kStepsPerList, 4 + 2 * list) && sums.worst_overlap > 0; ++step) {
        move(sums);
        sums = find_forces();
      }
    }
  }

 private:
  struct Motion {
    Vec2 velocity;
    Vec2 force;
    std::uint32_t first = 0;  ///< Its neighbours, in the list of its run.
    std::uint32_t count = 0;
    bool near_obstacle = false;
  };

  void list_neighbours() {
    std::vector<BodyState> states;
    for (std::uint32_t index = 0; index < balls_.size(); ++index) {
      states.push_back({.position = balls_[index].position, .id = static_cast<Party>(index), .species = index});
    }
    const BodyTree tree(model_, std::move(states));
    for (std::vector<Party>& list : lists_) list.clear();
    for_each_in_runs(std::ssize(balls_), [&](std::int64_t index) {
      const Vec2 position = balls_[index].position;
      const Species& own = model_.species[index];
      std::vector<Party>& list = lists_[index / kIndicesPerRun];
      const auto first = std::ssize(list);
      tree.near(model_, bounds_of(own, position), [&](const BodyState& other) {
        const Vec2 offset = model_.box.shortest_offset(other.position - position);
        const double reach = own.radius + model_.species[other.species].radius;
        if (other.id != index && dot(offset, offset) < reach * reach) list.push_back(other.id);
      });
      std::sort(list.begin() + first, list.end());
      list.erase(std::unique(list.begin() + first, list.end()), list.end());
      Motion& motion = motions_[index];
      motion.first = first;
      motion.count = list.size() - first;
      motion.near_obstacle = !surroundings_.is_clear(position, own.radius * (1 + kSkin));
    });
  }

  /// Calls `press(gap, normal, radii)` for all that a ball is near, where `radii` is the sum of those that swell.
  template <class Press>
  void visit_contacts_of(std::int64_t index, const Press& press) const {
    const LooseBall& ball = balls_[index];
    const Motion& motion = motions_[index];
    for (const Party id : std::span(lists_[index / kIndicesPerRun]).subspan(motion.first, motion.count)) {
      const Vec2 offset = model_.box.shortest_offset(balls_[id].position - ball.position);
      const double radii = ball.radius + balls_[id].radius;
      const double reach = radii * (1 + swelling_);
      if (dot(offset, offset) >= reach * reach) continue;
      const double distance = length(offset);
      press(distance - radii, distance > 0 ? offset / distance : Vec2{id > index ? 1.0 : -1.0, 0}, radii);
    }
    const Bounds& room = rooms_[ball.room];
    for (int axis = 0; axis < 2; ++axis) {
      press(along(ball.position - room.low, axis) - ball.radius, on_axis(axis, -1), ball.radius);
      press(along(room.high - ball.position, axis) - ball.radius, on_axis(axis, 1), ball.radius);
    }
    if (!motion.near_obstacle) return;
    for (const Contact& contact : surroundings_.contacts(ball.position, ball.radius, swelling_ * ball.radius)) {
      press(contact.gap, contact.normal, ball.radius);
    }
  }

  Sums find_forces() {
    return sum_over_indices(std::ssize(balls_), [&](std::int64_t index) {
      Sums sums;
      Vec2 force;
      visit_contacts_of(index, [&](double gap, Vec2 normal, double radii) {
        const double depth = swelling_ * radii - gap;
        if (depth <= 0) return;
        force -= normal * depth;
        sums.energy += depth * depth;
        sums.worst_overlap = std::max(sums.worst_overlap, -gap / (2 * balls_[index].radius));
      });
      Motion& motion = motions_[index];
      // A ball with many neighbours is held stiffly, and needs more mass to stay stable at the same step.
      motion.force = force / std::max(1.0, motion.count / 12.0);
      sums.power = dot(force, motion.velocity);
      sums.squared_speeds = dot(motion.velocity, motion.velocity);
      sums.squared_forces = dot(motion.force, motion.force);
      return sums;
    });
  }

  void move(const Sums& sums) {
    const bool uphill = sums.power < 0;
    downhill_steps_ = uphill ? 0 : downhill_steps_ + 1;
    if (uphill) {
      step_ = std::max(step_ / 2, kShortestStep);
      steering_ = kFirstSteering;
    } else if (downhill_steps_ > kStepsBeforeSpeedUp) {
      step_ = std::min(step_ * 1.1, kLongestStep);
      steering_ *= 0.99;
    }
    const double kept = uphill ? 0 : 1 - steering_;
    const bool steers = !uphill && sums.squared_forces > 0;
    const double push = step_ + (steers ? steering_ * std::sqrt(sums.squared_speeds / sums.squared_forces) : 0);
    for_each_in_runs(std::ssize(balls_), [&](std::int64_t index) {
      Motion& motion = motions_[index];
      motion.velocity = motion.velocity * kept + motion.force * push;
      balls_[index].position = model_.box.wrapped(balls_[index].position + motion.velocity * step_);
    });
  }

  Model model_;  ///< With a species for each ball, as large as its skin.
  std::span<LooseBall> balls_;
  std::span<const Bounds> rooms_;
  const Surroundings& surroundings_;
  std::vector<Motion> motions_;
  std::vector<std::vector<Party>> lists_;  ///< Of neighbours, by run.
  double swelling_ = 0;
  double step_ = kLongestStep / 2;
  double steering_ = kFirstSteering;
  int downhill_steps_ = 0;
};

/// An order in which neighbours are near in memory: by strips a few balls high, and along each.
std::vector<std::size_t> in_strips(std::span<const LooseBall> balls) {
  const double height = 16 * std::ranges::min(balls, {}, &LooseBall::radius).radius;
  std::vector<std::size_t> order(balls.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t ball) {
    return std::pair(std::floor(balls[ball].position.y / height), balls[ball].position.x);
  });
  return order;
}

}  // namespace

double push_apart(const Model& model, std::span<LooseBall> balls, std::span<const Bounds> rooms,
                  const Surroundings& surroundings) {
  const std::vector<std::size_t> order = in_strips(balls);
  std::vector<LooseBall> sorted;
  sorted.reserve(order.size());
  for (const std::size_t ball : order) sorted.push_back(balls[ball]);
  Relaxation relaxation(model, sorted, rooms, surroundings);
  double overlap = 0;
  for (const double swelling : kSwellings) {
    overlap = relaxation.run(swelling);
    if (overlap == 0) break;
  }
  for (std::size_t place = 0; place < order.size(); ++place) balls[order[place]] = sorted[place];
  return overlap;
}

}  // namespace carom
