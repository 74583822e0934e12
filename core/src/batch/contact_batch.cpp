#include "batch/contact_batch.hpp"

#include <hwy/highway.h>

#include <Eigen/Core>

#include "collision/contact_law.hpp"
#include "parallel/prefetch.hpp"

namespace carom {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using FloatTag = hn::CappedTag<float, ContactBatch::kLanes>;
/// A batch is taken two vectors at a time. The law is one long chain of dependent steps, and more would not stay in
/// registers. No lane's bits depend on the width.
constexpr int kWidth = std::clamp<int>(2 * hn::MaxLanes(FloatTag{}), 4, ContactBatch::kLanes);
using Lanes = Eigen::Array<float, kWidth, 1>;
/// Four floats in each lane.
using Fields = std::array<Lanes, 4>;

}  // namespace

template <>
struct contact_law::Arithmetic<Lanes> {
  static Lanes larger(const Lanes& a, const auto& b) { return a.max(b); }
  static Lanes smaller(const Lanes& a, const auto& b) { return a.min(b); }
  /// On AVX-512, Eigen's exact root takes one lane at a time.
  static Lanes root(Lanes values) {
    for (float* first = values.data(); first < values.data() + kWidth; first += hn::Lanes(FloatTag{})) {
      hn::StoreU(hn::Sqrt(hn::LoadU(FloatTag{}, first)), FloatTag{}, first);
    }
    return values;
  }
};

namespace {

using Math = contact_law::Arithmetic<Lanes>;

/// Covers the rounding of floats, and what gravity adds to an approach in one sub-step. In typical widths.
constexpr float kGapPadding = 0x1p-15F;
/// In knees. Any deeper, and powers would overflow, so such a contact is left unsettled however short the sub-step.
constexpr float kDeepest = 2.5F;

#if HWY_TARGET == HWY_SCALAR || HWY_HAVE_SCALABLE || HWY_TARGET == HWY_SVE_256 || HWY_TARGET == HWY_SVE2_128

Fields gather(const Probe* probes, const std::uint32_t* places, const float Probe::*first) {
  Fields fields;
  for (int lane = 0; lane < kWidth; ++lane) {
    for (int field = 0; field < 4; ++field) fields[field][lane] = (&(probes[places[lane]].*first))[field];
  }
  return fields;
}

void store_by_lane(const Fields& fields, std::array<float, 4>* rows) {
  for (int lane = 0; lane < kWidth; ++lane) {
    for (int field = 0; field < 4; ++field) rows[lane][field] = fields[field][lane];
  }
}

#else

constexpr int kVector = hn::MaxLanes(FloatTag{});
using Rows = std::array<hn::Vec<FloatTag>, 4>;

/// Transposes each block of four lanes. That takes a third of the time of a gather instruction for each field.
HWY_INLINE Rows transposed(const Rows& rows) {
  const auto shuffled = [](const Rows& in) -> Rows {
    return {hn::InterleaveLower(FloatTag{}, in[0], in[2]), hn::InterleaveUpper(FloatTag{}, in[0], in[2]),
            hn::InterleaveLower(FloatTag{}, in[1], in[3]), hn::InterleaveUpper(FloatTag{}, in[1], in[3])};
  };
  return shuffled(shuffled(rows));
}

template <class Tag>
HWY_INLINE auto load_row(Tag tag, const Probe* probes, const std::uint32_t* places, const float Probe::*first) {
  if constexpr (hn::MaxLanes(Tag{}) == 4) {
    return hn::Load(tag, &(probes[*places].*first));
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_row(half, probes, places + hn::MaxLanes(half), first),
                       load_row(half, probes, places, first));
  }
}

/// Four fields of the probes at `places`, from `first` on.
HWY_INLINE Fields gather(const Probe* probes, const std::uint32_t* places, const float Probe::*first) {
  Fields fields;
  for (int lane = 0; lane < kWidth; lane += kVector) {
    Rows rows;
    for (int row = 0; row < 4; ++row) rows[row] = load_row(FloatTag{}, probes, places + lane + row, first);
    rows = transposed(rows);
    for (int field = 0; field < 4; ++field) hn::StoreU(rows[field], FloatTag{}, fields[field].data() + lane);
  }
  return fields;
}

HWY_INLINE void store_by_lane(const Fields& fields, std::array<float, 4>* rows) {
  for (int lane = 0; lane < kWidth; lane += kVector) {
    const auto load = [&](int field) { return hn::LoadU(FloatTag{}, fields[field].data() + lane); };
    hn::StoreInterleaved4(load(0), load(1), load(2), load(3), FloatTag{}, rows[lane].data());
  }
}

#endif

/// 1 or 0. Eigen has no vector select.
Lanes is_positive(Lanes values) {
  for (float* first = values.data(); first < values.data() + kWidth; first += hn::Lanes(FloatTag{})) {
    const auto positive = hn::Gt(hn::LoadU(FloatTag{}, first), hn::Zero(FloatTag{}));
    hn::StoreU(hn::IfThenElseZero(positive, hn::Set(FloatTag{}, 1)), FloatTag{}, first);
  }
  return values;
}

bool any_positive(const Lanes& values) {
  bool any = false;
  for (int first = 0; first < kWidth; first += static_cast<int>(hn::Lanes(FloatTag{}))) {
    any |= !hn::AllFalse(FloatTag{}, hn::Gt(hn::LoadU(FloatTag{}, values.data() + first), hn::Zero(FloatTag{})));
  }
  return any;
}

auto lanes(ContactBatch::Column<float>& column, int first) { return Lanes::MapAligned(&column[first]); }

/// Pairs of balls in the middle of the sub-step.
struct Pairs {
  Lanes nx, ny, compression, approach, slip;
  Lanes first_approach;  ///< Along the normal at the sub-step's start, whose velocities these are, if they still touch.
  Lanes deepest;         ///< A bound on the compression all through the sub-step.
};

void measure(ContactBatch& batch, int first, const Probe* probes, float step, Pairs& pairs) {
  const auto [ax, ay, avx, avy] = gather(probes, &batch.first[first], &Probe::x);
  const auto [bx, by, bvx, bvy] = gather(probes, &batch.second[first], &Probe::x);
  const Lanes moved_x = bx - ax;
  const Lanes moved_y = by - ay;
  const Lanes apart_x = lanes(batch.apart_x, first) + moved_x;
  const Lanes apart_y = lanes(batch.apart_y, first) + moved_y;
  const Lanes distance = Math::root((apart_x.square() + apart_y.square()).max(0x1p-60F));
  // The change of distance, as a difference of squares.
  const Lanes widening =
      (moved_x * (lanes(batch.apart_x, first) + apart_x) + moved_y * (lanes(batch.apart_y, first) + apart_y)) /
      (distance + lanes(batch.distance, first));
  pairs.compression = lanes(batch.compression, first) - widening;
  const Lanes bend = 1.0F / distance;
  pairs.nx = apart_x * bend;
  pairs.ny = apart_y * bend;
  pairs.approach = (avx - bvx) * pairs.nx + (avy - bvy) * pairs.ny;
  pairs.slip = (avy - bvy) * pairs.nx - (avx - bvx) * pairs.ny;
  pairs.first_approach = pairs.approach + pairs.slip.square() * bend * (step / 2) * is_positive(pairs.compression);
  // A gap is convex in time, so its tangent in the middle bounds it through the sub-step.
  pairs.deepest = pairs.compression + pairs.approach.abs() * (step / 2);
}

/// Returns a positive number in each lane that is left unsettled.
Lanes find_forces(ContactBatch& batch, int first, const Probe* probes, const BatchStep& step, const Pairs& pairs) {
  const auto [a_rim, a_frequency, a_per_knee, a_friction] = gather(probes, &batch.first[first], &Probe::rim_speed);
  const auto [b_rim, b_frequency, b_per_knee, b_friction] = gather(probes, &batch.second[first], &Probe::rim_speed);
  const contact_law::Spring<Lanes> spring{a_frequency.max(b_frequency), a_per_knee.max(b_per_knee),
                                          a_friction.min(b_friction), lanes(batch.imbalance, first)};
  const Lanes has_parted = is_positive(pairs.approach * (step.length / 2) - pairs.compression);
  const Lanes lasting = is_positive(lanes(batch.longest_step, first)) * (1 - has_parted);
  const Lanes knees = (pairs.deepest * spring.per_knee).min(kDeepest);
  const bool is_below_knee = !any_positive(knees * lasting - 1);
  Lanes step_squared = Lanes::Constant(step.length * step.length);
  Lanes fitting = lasting;
  if (!is_below_knee) {
    step_squared *= contact_law::stiffening(spring, contact_law::hardening(knees));
    fitting *= is_positive(kDeepest - knees);
  }
  const Lanes settled = fitting * is_positive(lanes(batch.longest_step, first).square() - step_squared);
  const Lanes too_stiff = lasting - settled;

  contact_law::Memory<Lanes> memory{lanes(batch.relaxing, first) * settled, lanes(batch.shear, first) * settled};
  const auto [normal, tangent] =
      contact_law::force_at<Lanes>(spring, is_below_knee, pairs.compression * settled, pairs.first_approach * settled,
                                   (pairs.slip + (a_rim + b_rim)) * settled, step.elapsed, memory);
  lanes(batch.longest_step, first) *= lasting;
  lanes(batch.relaxing, first) = memory.relaxing + lanes(batch.relaxing, first) * too_stiff;
  lanes(batch.shear, first) = memory.shear + lanes(batch.shear, first) * too_stiff;
  const Lanes push = normal * lanes(batch.mass, first);
  const Lanes drag = tangent * lanes(batch.mass, first);
  store_by_lane({drag * pairs.ny - push * pairs.nx, (drag * pairs.nx + push * pairs.ny) * -1.0F, drag * -1.0F, push},
                &batch.force[first]);
  return too_stiff + (pairs.deepest + kGapPadding) * (1 - lasting);
}

constexpr int kParts = ContactBatch::kLanes / kWidth;

/// Returns whether the batch may have any force. A lane that is open already has none, and no memory.
bool update_batch(ContactBatch& batch, std::uint32_t first_lane, const Probe* probes, const BatchStep& step,
                  const std::array<Pairs, kParts>& pairs, std::vector<std::uint32_t>& unsettled) {
  bool has_force = false;
  for (int part = 0; part < kParts; ++part) {
    const int first = part * kWidth;
    const bool any_lasts = any_positive(lanes(batch.longest_step, first));
    has_force |= any_lasts;
    const Lanes left =
        any_lasts ? find_forces(batch, first, probes, step, pairs[part]) : Lanes(pairs[part].deepest + kGapPadding);
    if (!any_positive(left)) continue;
    for (int lane = 0; lane < kWidth; ++lane) {
      if (left[lane] > 0) unsettled.push_back(first_lane + first + lane);
    }
  }
  return has_force;
}

/// In doubles, so that the two balls get opposite forces to the last bit, and momentum is kept.
void add_forces(const ContactBatch& batch, SolverBody* bodies, double unit) {
  using Doubles [[gnu::vector_size(32), gnu::may_alias]] = double;
  const Doubles on_first{unit, unit, unit, 0};
  const Doubles on_second{-unit, -unit, unit, 0};
  for (int lane = 0; lane < ContactBatch::kLanes; ++lane) {
    const auto& [x, y, rim, push] = batch.force[lane];
    const Doubles force{x, y, rim, push};
    // NOLINTBEGIN(*-reinterpret-cast)
    *reinterpret_cast<Doubles*>(&bodies[batch.first[lane]]) += force * on_first;
    *reinterpret_cast<Doubles*>(&bodies[batch.second[lane]]) += force * on_second;
    // NOLINTEND(*-reinterpret-cast)
  }
}

}  // namespace

// Flattened, or Eigen's expressions are left as calls.
[[gnu::flatten]] void update_contacts(std::span<ContactBatch> batches, std::uint32_t first_lane, const Probe* probes,
                                      SolverBody* bodies, BatchStep step, std::vector<std::uint32_t>& unsettled) {
  // Each stage is one long chain of dependent steps, so it runs over several batches, which the processor overlaps.
  constexpr std::size_t kGroup = 8;
  std::array<std::array<Pairs, kParts>, kGroup> pairs;
  for (; !batches.empty(); first_lane += kGroup * ContactBatch::kLanes) {
    const std::span<ContactBatch> group = batches.first(std::min(kGroup, batches.size()));
    batches = batches.subspan(group.size());
    for (std::size_t index = 0; index < group.size(); ++index) {
      if (index < batches.size()) prefetch_all(batches.subspan(index, 1));
      for (int part = 0; part < kParts; ++part)
        measure(group[index], part * kWidth, probes, step.length, pairs[index][part]);
    }
    std::array<bool, kGroup> has_forces{};
    for (std::size_t index = 0; index < group.size(); ++index) {
      has_forces[index] =
          update_batch(group[index], first_lane + index * ContactBatch::kLanes, probes, step, pairs[index], unsettled);
    }
    for (std::size_t index = 0; index < group.size(); ++index) {
      if (has_forces[index]) add_forces(group[index], bodies, step.force_unit);
    }
  }
}

}  // namespace carom
