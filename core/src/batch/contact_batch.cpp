#include "batch/contact_batch.hpp"

#include <hwy/highway.h>

#include <Eigen/Core>

#include "parallel/prefetch.hpp"

namespace carom {
namespace {

constexpr int kLanes = ContactBatch::kLanes;
/// How far the loads from memory run ahead.
constexpr std::uint32_t kBatchesAhead = 4;
constexpr std::size_t kMoversAhead = 64;
using Lanes = Eigen::Array<float, kLanes, 1>;
using Places = ContactBatch::Column<std::uint32_t>;
/// Half a Mover in each lane.
using Half = std::array<Lanes, 4>;
enum HalfIndex : std::uint8_t { kMotion, kPlace };

float* half_of(Mover& mover, HalfIndex half) { return half == kMotion ? &mover.vx : &mover.x; }

#if HWY_TARGET == HWY_SCALAR

Half gather(Mover* movers, const Places& places, HalfIndex half) {
  Half fields;
  for (int lane = 0; lane < kLanes; ++lane) {
    for (int field = 0; field < 4; ++field) fields[field][lane] = half_of(movers[places[lane]], half)[field];
  }
  return fields;
}

void scatter(const Half& fields, Mover* movers, const Places& places) {
  for (int lane = 0; lane < kLanes; ++lane) {
    for (int field = 0; field < 4; ++field) half_of(movers[places[lane]], kMotion)[field] = fields[field][lane];
  }
}

#else

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, kLanes> kTag;
constexpr int kWidth = hn::MaxLanes(kTag);
using Rows = std::array<decltype(hn::Zero(kTag)), 4>;

/// Transposes each block of four lanes. That takes a third of the time of a gather instruction for each field.
HWY_INLINE Rows transposed(const Rows& rows) {
  const auto shuffled = [](const Rows& in) -> Rows {
    return {hn::InterleaveLower(kTag, in[0], in[2]), hn::InterleaveUpper(kTag, in[0], in[2]),
            hn::InterleaveLower(kTag, in[1], in[3]), hn::InterleaveUpper(kTag, in[1], in[3])};
  };
  return shuffled(shuffled(rows));
}

template <class Tag>
HWY_INLINE auto load_row(Tag tag, Mover* movers, const std::uint32_t* places, HalfIndex half) {
  if constexpr (hn::MaxLanes(Tag{}) == 4) {
    return hn::Load(tag, half_of(movers[*places], half));
  } else {
    const hn::Half<Tag> half_tag;
    return hn::Combine(tag, load_row(half_tag, movers, places + hn::MaxLanes(half_tag), half),
                       load_row(half_tag, movers, places, half));
  }
}

template <class Tag>
HWY_INLINE void store_row(Tag tag, hn::Vec<Tag> row, Mover* movers, const std::uint32_t* places) {
  if constexpr (hn::MaxLanes(Tag{}) == 4) {
    hn::Store(row, tag, &movers[*places].vx);
  } else {
    const hn::Half<Tag> half_tag;
    store_row(half_tag, hn::LowerHalf(half_tag, row), movers, places);
    store_row(half_tag, hn::UpperHalf(half_tag, row), movers, places + hn::MaxLanes(half_tag));
  }
}

HWY_INLINE Half gather(Mover* movers, const Places& places, HalfIndex half) {
  Half fields;
  for (int first = 0; first < kLanes; first += kWidth) {
    Rows rows;
    for (int row = 0; row < 4; ++row) rows[row] = load_row(kTag, movers, &places[first + row], half);
    rows = transposed(rows);
    for (int field = 0; field < 4; ++field) hn::StoreU(rows[field], kTag, &fields[field][first]);
  }
  return fields;
}

HWY_INLINE void scatter(const Half& fields, Mover* movers, const Places& places) {
  for (int first = 0; first < kLanes; first += kWidth) {
    Rows rows;
    for (int field = 0; field < 4; ++field) rows[field] = hn::LoadU(kTag, fields[field].data() + first);
    rows = transposed(rows);
    for (int row = 0; row < 4; ++row) store_row(kTag, rows[row], movers, &places[first + row]);
  }
}

#endif

/// On AVX-512, Eigen's exact root takes one lane at a time.
Lanes square_root(Lanes values) {
  namespace hn = hwy::HWY_NAMESPACE;
  constexpr hn::CappedTag<float, kLanes> kRootTag;
  for (float* first = values.data(); first != values.data() + kLanes; first += hn::MaxLanes(kRootTag)) {
    hn::StoreU(hn::Sqrt(hn::LoadU(kRootTag, first)), kRootTag, first);
  }
  return values;
}

auto lanes(ContactBatch::Column<float>& column) { return Eigen::Map<Lanes, Eigen::Aligned64>(column.data()); }

}  // namespace

[[gnu::flatten]] Extremes move_on(std::span<Mover> movers, std::span<Coast> coasts, float pull_x, float pull_y) {
  using Quad = Eigen::Array4f;
  // Indexed by whether a body is airborne, which cannot be predicted.
  const std::array pulls{Quad{0, 0, 0, 0}, Quad{pull_x, pull_y, 0, 0}};
  const std::array repeated{Quad{1, 1, 1, 0}, Quad{0, 0, 0, 0}};
  const std::array flags{Quad{0, 0, 0, 0}, Quad{0, 0, 0, 1}};
  const Quad in_plane{1, 1, 0, 0};
  Extremes extremes;
  for (std::size_t place = 0; place < movers.size(); ++place) {
    Mover& mover = movers[place];
    __builtin_prefetch(&movers[std::min(place + kMoversAhead, movers.size() - 1)]);
    __builtin_prefetch(&coasts[std::min(place + kMoversAhead, movers.size() - 1)]);
    const auto airborne = static_cast<std::size_t>(mover.pressed == 0);
    auto before = Quad::MapAligned(&coasts[place].vx);
    const Quad last = Quad::MapAligned(&mover.vx) * repeated[0];
    Quad::MapAligned(&mover.vx) = last + (pulls[airborne] + (last - before) * repeated[airborne]);
    Quad::MapAligned(&mover.x) += (last - pulls[airborne] * 0.5F) * in_plane;
    before = last + flags[airborne];
    extremes.include({mover.vx * mover.vx + mover.vy * mover.vy, mover.x * mover.x + mover.y * mover.y});
  }
  return extremes;
}

// Flattened, or Eigen's expressions are left as calls.
[[gnu::flatten]] Extremes solve_contacts(std::span<ContactBatch> batches, std::span<Mover> movers, Softness softness,
                                         std::vector<std::uint32_t>& hits) {
  Lanes speed_squared = Lanes::Zero();
  Lanes load = Lanes::Zero();
  for (std::uint32_t index = 0; index < batches.size(); ++index) {
    ContactBatch& batch = batches[index];
    prefetch_all(batches.subspan(std::min<std::size_t>(index + kBatchesAhead, batches.size() - 1), 1));
    const auto [ax, ay, a_inverse_mass, a_radius] = gather(movers.data(), batch.first, kPlace);
    const auto [bx, by, b_inverse_mass, b_radius] = gather(movers.data(), batch.second, kPlace);
    const Lanes apart_x = lanes(batch.apart_x) + (bx - ax);
    const Lanes apart_y = lanes(batch.apart_y) + (by - ay);
    const Lanes distance = square_root(apart_x.square() + apart_y.square());
    const Lanes per_distance = distance.inverse();
    const Lanes nx = apart_x * per_distance;
    const Lanes ny = apart_y * per_distance;
    const Lanes gap = distance - (a_radius + b_radius);
    const Lanes give = a_inverse_mass + b_inverse_mass;
    const Lanes mass = give.inverse();

    const auto [avx, avy, a_rim, a_pressed] = gather(movers.data(), batch.first, kMotion);
    const auto [bvx, bvy, b_rim, b_pressed] = gather(movers.data(), batch.second, kMotion);
    const Lanes approach = (avx - bvx) * nx + (avy - bvy) * ny;
    const Lanes slip = (avy - bvy) * nx - (avx - bvx) * ny + (a_rim + b_rim);
    const Lanes old_pull = lanes(batch.impulse_x) * nx + lanes(batch.impulse_y) * ny;

    // An open contact may close its gap; an overlap must shrink.
    const Lanes allowed = gap.max(gap * softness.recovery);
    const Lanes push = (((approach - allowed) * mass - old_pull) * softness.firmness).max(0.0F);
    // With their spin, uniform disks give three times as readily along the surface.
    const Lanes grip = lanes(batch.friction) * push;
    const Lanes drag = (lanes(batch.drag) - slip * mass * (1.0F / 3)).min(grip).max(grip * -1.0F);

    // Eigen has no vector select, so `calm` is a factor: 0 for what may be a hit, else 1.
    const Lanes margin = (gap - approach).max(lanes(batch.calm_speed) - kHitOverLoad * old_pull * give - approach);
    const Lanes calm = (margin * 0x1p127F * 0x1p127F).min(1.0F).max(0.0F);
    const Lanes change_x = ((drag * ny + push * nx) * -1.0F - lanes(batch.impulse_x)) * calm;
    const Lanes change_y = (drag * nx - push * ny - lanes(batch.impulse_y)) * calm;
    const Lanes change_drag = (drag - lanes(batch.drag)) * calm;
    const Lanes pressure = push * calm;

    const Half a{avx + change_x * a_inverse_mass, avy + change_y * a_inverse_mass,
                 a_rim + (change_drag + change_drag) * a_inverse_mass, a_pressed + pressure};
    const Half b{bvx - change_x * b_inverse_mass, bvy - change_y * b_inverse_mass,
                 b_rim + (change_drag + change_drag) * b_inverse_mass, b_pressed + pressure};
    scatter(a, movers.data(), batch.first);
    scatter(b, movers.data(), batch.second);
    lanes(batch.drag) += change_drag;
    lanes(batch.total_x) += lanes(batch.impulse_x) += change_x;
    lanes(batch.total_y) += lanes(batch.impulse_y) += change_y;

    speed_squared = speed_squared.max(a[0].square() + a[1].square()).max(b[0].square() + b[1].square());
    load = load.max(pressure * give);
    if (calm.minCoeff() > 0) continue;
    for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
      if (calm[lane] == 0) hits.push_back(index * kLanes + lane);
    }
  }
  return {.speed_squared = speed_squared.maxCoeff(), .load = load.maxCoeff()};
}

}  // namespace carom
