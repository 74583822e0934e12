// The pairs that may touch within a slice, and which of them each body is in.
#pragma once

#include "batch/contact_batch.hpp"
#include "broadphase/grid.hpp"
#include "contact/barrier.hpp"
#include "contact/state.hpp"

namespace carom::contact {

inline constexpr std::uint32_t kNoPlace = ~std::uint32_t{0};
inline constexpr std::uint32_t kLanes = ContactBatch::kLanes;

/// For each length of the slice. Beyond these, a contact's force is too slight to matter, or too stiff for a batch.
inline constexpr double kLeastFrequency = 0x1p-50;
inline constexpr double kMostFrequency = 0x1p20;

/// A lane of the batches or, with kScalar set, a scalar contact.
using LinkId = std::uint32_t;
inline constexpr LinkId kScalar = 1U << 31;
constexpr bool is_lane(LinkId link) { return link < kScalar; }

/// A pair that is followed on its own, in the world's units: with fixed geometry, a block, a giant or a sleeper, or
/// one that needs shorter steps than the batches take. A lane is also read into one of these, to be worked on.
struct ScalarContact {
  std::uint32_t first = 0;
  std::uint32_t second = kNoPlace;  ///< Unless the other party is fixed or asleep.
  Party other = kNobody;
  std::uint16_t number = 0;  ///< Among the pair's barriers.
  bool lasting = false;
  bool was_hit = false;  ///< In this slice.
  bool dropped = false;  ///< The two can no longer meet.
  bool other_is_ball = false;
  bool other_is_immovable = false;
  bool other_moves = false;     ///< It is a side or a feature, and its shape or its skin moves.
  bool other_is_posed = false;  ///< Its shape does, or it is an arc: see movers.cpp.
  bool other_is_warm = false;
  Vec2 shift;               ///< From the other party to its periodic image.
  mutable Barrier barrier;  ///< If it is posed, Slice::relative_motion() brings it to the present.

  contact_law::Spring<double> spring{};
  double mass = 0;          ///< Reduced.
  double longest_step = 0;  ///< Below the knee, while it lasts.
  /// The overlap at which the contact began, and from which it is compressed. So beginning adds no energy.
  double dent = 0;
  contact_law::Memory<double> memory;
  double memory_time = 0;

  std::array<double, 4> force{};  ///< As in ContactBatch.
  Vec2 normal;                    ///< Of that force.
  double step = kInfinity;        ///< For which the force holds, if that is less than a sub-step,
  double due = kInfinity;         ///< and when that ends.
  std::uint32_t round = 0;        ///< In which the force was found.
  Vec2 impulse;                   ///< On the first body in this slice,
  double impulse_time = 0;        ///< up to this time.

  double rolling_friction = 0;
  double rolling_memory = 0;
  double rolling_force = 0;  ///< As in RollingBatch.

  Vec2 skin_velocity;       ///< Of a side or a feature, where and while the force acts.
  double skin_turning = 0;  ///< Its spin, times the radius of the body that rolls on it.
  double work = 0;          ///< That these have done, up to `impulse_time`.

  [[nodiscard]] bool is_with_sleeper() const { return second == kNoPlace && other >= 0; }
  [[nodiscard]] Vec2 impulse_until(double time) const {
    return impulse + Vec2{force[0], force[1]} * (time - impulse_time);
  }
  [[nodiscard]] double work_until(double time) const {
    return work + (dot(Vec2{force[0], force[1]}, skin_velocity) - rolling_force * skin_turning) * (time - impulse_time);
  }
  /// Before the force changes.
  void book_until(double time) {
    impulse = impulse_until(time);
    work = work_until(time);
    impulse_time = time;
  }
};

/// What the update of a batch has no use for. The masks have a bit for each lane.
struct BatchExtra {
  ContactBatch::Column<float> dent{};
  std::uint16_t was_hit = 0;
  std::uint16_t is_fresh = 0;  ///< Its force has been found on its own, in this round.
  Node node = kRoot;
};

constexpr std::uint16_t bit_of(LinkId lane) { return static_cast<std::uint16_t>(1U << lane % kLanes); }

/// A lane's longest step, from one in lengths of the slice. Its square fits a float.
inline float lane_step(double step) { return static_cast<float>(std::clamp(step, 0x1p-126, 0x1p50)); }

/// Each body's links, as a run of one array. A run that grows moves to the end, and there its limit comes before it.
class Edges {
 public:
  /// Then each body is to be cleared, and its edges counted, before lay_out() makes room for them.
  void reset(std::size_t bodies) { renew_snugly(bodies, runs_); }
  void clear(std::uint32_t place) { runs_[place].end = 0; }
  void count(std::uint32_t place) { ++runs_[place].end; }
  void lay_out() {
    laid_out_ = 0;
    for (Run& run : runs_) {
      const std::uint32_t begin = std::exchange(laid_out_, laid_out_ + run.end);
      run = {begin, begin};
    }
    renew_snugly(laid_out_, edges_);
  }

  /// Adds an edge that was counted. Several threads may do so for different bodies.
  void fill(std::uint32_t place, LinkId edge) { edges_[runs_[place].end++] = edge; }

  /// Adds one that may not have been.
  void add(std::uint32_t place, LinkId edge, bool was_counted) {
    Run& run = runs_[place];
    const bool has_room = run.begin > laid_out_ ? run.end < edges_[run.begin - 1] : was_counted;
    if (!has_room) {
      const auto begin = static_cast<std::uint32_t>(edges_.size()) + 1;
      const std::uint32_t count = run.end - run.begin;
      const std::uint32_t limit = begin + 2 * count + 2;
      grow_snugly(edges_, limit - edges_.size());
      edges_.resize(limit, limit);
      std::copy_n(edges_.begin() + run.begin, count, edges_.begin() + begin);
      run = {begin, begin + count};
    }
    fill(place, edge);
  }

  template <class Unwanted>
  void erase_if(std::uint32_t place, const Unwanted& unwanted) {
    const std::span<LinkId> own = of(place);
    runs_[place].end -= static_cast<std::uint32_t>(own.end() - std::remove_if(own.begin(), own.end(), unwanted));
  }

  /// Good until an edge is next added.
  [[nodiscard]] std::span<LinkId> of(std::uint32_t place) {
    return {edges_.data() + runs_[place].begin, edges_.data() + runs_[place].end};
  }
  [[nodiscard]] std::span<const LinkId> of(std::uint32_t place) const {
    return {edges_.data() + runs_[place].begin, edges_.data() + runs_[place].end};
  }

 private:
  UnsetList<Run> runs_;
  UnsetList<LinkId> edges_;
  std::uint32_t laid_out_ = 0;
};

/// A CachedContact's part: the periodic image in which two bodies `apart` touch, and the barrier's number.
inline std::uint16_t part_of(const Box& box, Vec2 apart, std::uint16_t number) {
  int image = 0;
  for (int axis = 0; axis < 2; ++axis) {
    if (!box.periodic[axis] || 4 * std::abs(along(apart, axis)) < along(*box.size, axis)) continue;
    image |= (along(apart, axis) > 0 ? 1 : 2) << 2 * axis;
  }
  return static_cast<std::uint16_t>(image * Barriers::kNumbers + number);
}

}  // namespace carom::contact
