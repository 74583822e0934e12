// Making lanes and scalar contacts, taking up their state from the cache, and turning the one into the other.
#include "contact/slice.hpp"

namespace carom::contact {
namespace {

/// A contact that lasted to the end of the last slice is no further open than this share of a typical width.
constexpr double kRoundedGap = 0x1p-7;

/// How far a new body may press on what it overlaps. Up to the knee, that is the load that it bore before.
double first_compression(double overlap, double per_knee) { return std::min(overlap, 1 / per_knee); }

}  // namespace

bool Slice::fits_batch(std::uint32_t place) const {
  constexpr double kSizes = 64;
  constexpr double kMasses = 0x1p30;
  const SolverBody& body = solver_bodies_[place];
  const double lightness = body.inverse_mass.x * plan_.mass;
  return body.radius * kSizes > plan_.width && body.radius < kSizes * plan_.width && lightness < kMasses &&
         lightness * kMasses > 1;
}

// The shards are still those of the last slice, and nobody writes to them. `apart` leads from the lower id.
std::optional<CachedContact> Slice::find_cached(std::uint32_t first, std::uint32_t second, Party other, Vec2 apart,
                                                std::uint16_t number, double overlap) const {
  const Body& body = bodies_[first];
  const std::uint16_t part = part_of(model().box, apart, number);
  const ContactCache& cache = context_->state.cache;
  const PairKey key{std::min(body.id, other), std::max(body.id, other)};
  const auto matches = [&](std::uint16_t one) {
    return one == part || (one == CachedContact::kAnyPart && overlap > 0);
  };
  Node node = second == kNoPlace ? body.tile : common_node(body.tile, bodies_[second].tile);
  std::uint32_t index = indices_[node].find(cache[node], key, matches);
  if (index == ShardIndex::kNone && node != kRoot && model().box.period() != Vec2{}) {
    // One of them may have wrapped.
    node = kRoot;
    index = indices_[node].find(cache[node], key, matches);
  }
  if (index == ShardIndex::kNone) return std::nullopt;
  return cache[node][index].contact;
}

// How fast a body can ring follows from the sum of n n^T over its contacts, whose greatest eigenvalue is `share`.
// Up to six balls around a ball lie on all sides of it. More, or those on a block, may all lie on one.
double Slice::longest_step(std::uint32_t first, std::uint32_t second, double mass,
                           const contact_law::Spring<double>& spring) const {
  const auto crowding = [&](std::uint32_t place) {
    if (place == kNoPlace) return 0.0;
    const SolverBody& body = solver_bodies_[place];
    const double count = body.radius > 0 ? histories_[place].touching : static_cast<double>(edges_.of(place).size());
    const double share = body.radius > 0 && count <= 7 ? 1.4 + 0.32 * count : count + 1;
    return share * std::max(body.inverse_mass.x, body.inverse_mass.y);
  };
  const double phase = contact_law::longest_phase(spring, mass * (crowding(first) + crowding(second)));
  return std::min(phase / spring.frequency, plan_.settings.time_step);
}

double Slice::longest_step(const ScalarContact& contact) const {
  const double slowing = slowing_of(contact);
  contact_law::Spring<double> spring = contact.spring;
  spring.frequency /= slowing;
  // A force that is held for an eighth of a beat follows an oscillation to 2e-4.
  constexpr double kStepsPerBeat = 8;
  const double step = longest_step(contact.first, contact.second, contact.mass * slowing * slowing, spring);
  return contact.other_is_posed ? std::min(step, motion_of(contact.other).beat({}) / kStepsPerBeat) : step;
}

void Slice::count_steps(double step, double stiffening, Patch& patch) const {
  // A little to spare, so that a load which rises within the slice does not at once need steps of its own.
  constexpr double kSpare = 1.04;
  const double substeps = kSpare * plan_.length * std::sqrt(stiffening) / step;
  // The exponent and three bits of the mantissa, rounded up.
  const auto bits = std::bit_cast<std::uint64_t>(std::max(substeps, 1.0)) - std::bit_cast<std::uint64_t>(1.0);
  ++patch.step_counts[std::min<std::uint64_t>((bits + (1ULL << 49) - 1) >> 49, patch.step_counts.size() - 1)];
}

void Slice::fill_lane(LinkId id, Link link, Vec2 shift, Patch& patch) {
  ContactBatch& batch = batches_[id / kLanes];
  const std::uint32_t lane = id % kLanes;
  const SolverBody& a = solver_bodies_[link.first];
  const SolverBody& b = solver_bodies_[link.second];
  const Vec2 apart = first_offset(link.first, link.second) + shift;
  const double distance = length(apart);
  const double overlap = a.radius + b.radius - distance;
  const double mass = 1 / (a.inverse_mass.x + b.inverse_mass.x);
  batch.first[lane] = link.first;
  batch.second[lane] = link.second;
  batch.apart_x[lane] = static_cast<float>(apart.x * per_width_);
  batch.apart_y[lane] = static_cast<float>(apart.y * per_width_);
  batch.distance[lane] = static_cast<float>(distance * per_width_);
  batch.compression[lane] = static_cast<float>(overlap * per_width_);
  batch.mass[lane] = static_cast<float>(mass / plan_.mass);
  batch.imbalance[lane] = static_cast<float>(contact_law::imbalance_of(a.inverse_mass.x, b.inverse_mass.x));
  edges_.fill(link.first, id);
  edges_.fill(link.second, id);
  if (has_rolling_) fill_rolling_lane(id, link);
  if (overlap < -kRoundedGap * plan_.width) return;

  const Body& first = bodies_[link.first];
  const Body& second = bodies_[link.second];
  const auto cached =
      find_cached(link.first, link.second, second.id, first.id < second.id ? apart : -apart, 0, overlap);
  const double width = 2 * std::min(a.radius, b.radius);
  if (!cached && !((first.arrived || second.arrived) && overlap > touch_depth(first.position, width))) return;
  const bool moved = first.moved || second.moved;
  if (moved && (!cached || overlap <= 0)) return;
  const auto spring = lane_spring(id);
  CachedContact contact = cached ? *cached : CachedContact{first_compression(overlap, spring.per_knee)};
  if (moved) contact.compression = std::min(contact.compression, overlap);
  const double step = longest_step(link.first, link.second, mass, spring);
  batch.compression[lane] = static_cast<float>(contact.compression * per_width_);
  batch.longest_step[lane] = lane_step(step / plan_.length);
  batch.relaxing[lane] = static_cast<float>(contact.memory.relaxing / speed_unit());
  batch.shear[lane] = static_cast<float>(contact.memory.shear / speed_unit());
  if (has_rolling_) {
    const double memory = turned_for_cache(link.first, second.id, contact.rolling_memory);
    rolling_[id / kLanes].memory[lane] = static_cast<float>(memory / speed_unit());
  }
  extras_[id / kLanes].dent[lane] = static_cast<float>((overlap - contact.compression) * per_width_);
  count_steps(step, contact_law::stiffening(spring, contact.compression), patch);
  patch.deepest = std::max(patch.deepest, contact.compression * spring.per_knee);
}

// The body of lower id comes first, so that the barriers keep their numbers. A pair that `is_counted` has been so as
// one edge.
void Slice::add_contacts(Pair pair, bool is_counted) {
  if (pair.second != kNoPlace && bodies_[pair.first].id > pair.other) {
    pair = {pair.second, pair.first, bodies_[pair.first].id, -pair.shift};
  }
  const Species& own = species(pair.first);
  const Vec2 origin = bodies_[pair.first].position;
  const Vec2 moved = relative_motion(pair.first, pair.second).displacement;
  const Body* other = pair.second != kNoPlace ? &bodies_[pair.second] : context_->state.sleepers.find(pair.other);
  ScalarContact contact{.first = pair.first, .second = pair.second, .other = pair.other, .shift = pair.shift};
  double friction = own.friction;
  double other_inverse_mass = 0;
  Barriers barriers{.count = 1, .width = width_of(own)};
  const double blur = rounding_at(origin + moved, own.radius + taxicab_length(moved));
  if (other != nullptr) {
    const Species& kind = pair.second != kNoPlace ? species(pair.second) : model().species[other->species];
    barriers = barriers_between(own, {Outline::of(kind)}, std::min(width_of(own), width_of(kind)),
                                other->position - origin + pair.shift, moved, blur);
    friction = std::min(friction, kind.friction);
    other_inverse_mass = 1 / kind.mass;
    contact.other_is_ball = is_ball(kind);
    contact.other_is_immovable = is_driven(kind);
  } else {
    friction = model().surface_of(pair.other).friction.value_or(friction);
    contact.other_is_immovable = true;
    note_drives(contact);
    if (is_side(pair.other)) {
      const BoxSide side = BoxSide::of(pair.other);
      barriers.parts[0] = {.kind = Barrier::Kind::plane,
                           .radius = model().box.distance_to(side, origin) - along(half_extent(own), side.axis()),
                           .normal = side.outward_normal()};
    } else if (const Feature feature = present_feature(pair); feature.is_arc()) {
      barriers.count = 2;
    } else {
      barriers = barriers_between(own, {Outline::of(feature), feature.direction * feature.half_length}, width_of(own),
                                  feature.centre - origin, moved, blur);
    }
  }
  contact.spring = plan_.spring(barriers.width, friction);
  contact.spring.imbalance = contact_law::imbalance_of(1 / own.mass, other_inverse_mass);
  contact.mass = 1 / (1 / own.mass + other_inverse_mass);
  if (has_rolling_) contact.rolling_friction = rolling_friction_of(pair.first, pair.second, pair.other);
  contact.impulse_time = now_;
  for (int part = 0; part < barriers.count; ++part) {
    contact.barrier = barriers.parts[part];
    contact.number = barriers.first_number + part;
    if (contact.other_is_posed) static_cast<void>(relative_motion(contact));  // Poses the barrier.
    const auto link = static_cast<LinkId>(kScalar + contacts_.size());
    grow_snugly(contacts_, 1);
    contacts_.push_back(contact);
    for (const std::uint32_t place : {pair.first, pair.second}) {
      if (place != kNoPlace) edges_.add(place, link, is_counted && part == 0);
    }
  }
}

// Takes up what the contact was as the last slice ended.
void Slice::resume(ScalarContact& contact, Patch& patch) {
  if (contact.is_with_sleeper() || contact.mass == kInfinity) return;
  const Body& body = bodies_[contact.first];
  const bool paired = contact.second != kNoPlace;
  const Vec2 apart = paired                   ? bodies_[contact.second].position - body.position + contact.shift
                     : contact.other_is_posed ? contact.barrier.centre
                                              : Vec2{};
  const double overlap = -contact.barrier.at({}).gap;
  // The periodic images of a carried feature all have one party.
  if (contact.other_is_posed && overlap < -kRoundedGap * plan_.width) return;
  const auto cached = find_cached(contact.first, contact.second, contact.other, apart, contact.number, overlap);
  const Species& own = species(contact.first);
  const double allowed = touch_depth(body.position, width_of(own)) +
                         (own.shape == Shape::frame ? Barriers::kFrameSkin * width_of(own) : 0);
  const bool lay_here = (body.arrived || (paired && bodies_[contact.second].arrived)) && overlap > allowed;
  if (!cached && (!lay_here || is_shadowed(static_cast<LinkId>(kScalar + (&contact - contacts_.data()))))) return;
  const bool moved = body.moved || (paired && bodies_[contact.second].moved);
  if (moved && (!cached || overlap <= 0)) return;
  double compression = cached ? cached->compression : first_compression(overlap, contact.spring.per_knee);
  if (moved) compression = std::min(compression, overlap);
  contact.lasting = true;
  contact.dent = overlap - compression;
  contact.normal = contact.barrier.at({}).normal;
  if (cached) contact.memory = cached->memory;
  if (cached) contact.rolling_memory = turned_for_cache(contact.first, contact.other, cached->rolling_memory);
  contact.longest_step = longest_step(contact);
  count_steps(contact.longest_step, contact_law::stiffening(contact.spring, compression), patch);
  patch.deepest = std::max(patch.deepest, compression * contact.spring.per_knee);
}

Vec2 Slice::lane_shift(LinkId id) const {
  const Vec2 period = model().box.period();
  if (period == Vec2{}) return {};
  const ContactBatch& batch = batches_[id / kLanes];
  const std::uint32_t lane = id % kLanes;
  const Vec2 direct = bodies_[batch.second[lane]].position - bodies_[batch.first[lane]].position;
  const Vec2 rough = Vec2{batch.apart_x[lane], batch.apart_y[lane]} * plan_.width - direct;
  const auto whole = [](double shift, double size) {
    return 2 * std::abs(shift) > size ? std::copysign(size, shift) : 0;
  };
  return {whole(rough.x, period.x), whole(rough.y, period.y)};
}

contact_law::Spring<double> Slice::lane_spring(LinkId id) const {
  const ContactBatch& batch = batches_[id / kLanes];
  const std::uint32_t first = batch.first[id % kLanes];
  const std::uint32_t second = batch.second[id % kLanes];
  const Probe& a = probes_[first];
  const Probe& b = probes_[second];
  const float frequency = std::max(a.frequency, b.frequency);
  contact_law::Spring<double> spring{frequency * per_length_, std::max(a.per_knee, b.per_knee) * per_width_};
  if (!(frequency > kLeastFrequency && frequency < kMostFrequency)) [[unlikely]] {
    spring = plan_.spring(2 * std::min(solver_bodies_[first].radius, solver_bodies_[second].radius), 0);
  }
  spring.friction = std::min(a.friction, b.friction);
  spring.imbalance = batch.imbalance[id % kLanes];
  return spring;
}

ScalarContact Slice::read_lane(LinkId id) const {
  const ContactBatch& batch = batches_[id / kLanes];
  const std::uint32_t lane = id % kLanes;
  const std::uint32_t first = batch.first[lane];
  const std::uint32_t second = batch.second[lane];
  const SolverBody& a = solver_bodies_[first];
  const SolverBody& b = solver_bodies_[second];
  const Vec2 shift = lane_shift(id);
  const auto& force = batch.force[lane];
  const double unit = force_unit();
  const RollingBatch* rolling = has_rolling_ ? &rolling_[id / kLanes] : nullptr;
  return {.first = first,
          .second = second,
          .other = bodies_[second].id,
          .lasting = batch.lasts(lane),
          .was_hit = (extras_[id / kLanes].was_hit & bit_of(id)) != 0,
          .other_is_ball = true,
          .shift = shift,
          .barrier = {.centre = first_offset(first, second) + shift, .radius = a.radius + b.radius},
          .spring = lane_spring(id),
          .mass = batch.mass[lane] * plan_.mass,
          .longest_step = batch.longest_step[lane] * plan_.length,
          .dent = extras_[id / kLanes].dent[lane] * plan_.width,
          .memory = {batch.relaxing[lane] * speed_unit(), batch.shear[lane] * speed_unit()},
          .memory_time = lane_memory_time_,
          .force = {force[0] * unit, force[1] * unit, force[2] * unit, force[3] * unit},
          .impulse_time = now_,
          .rolling_friction = rolling != nullptr ? rolling->friction[lane] : 0,
          .rolling_memory = rolling != nullptr ? rolling->memory[lane] * speed_unit() : 0,
          .rolling_force = rolling != nullptr ? rolling->force[lane] * unit : 0};
}

Slice::LaneGlance Slice::glance_at(LinkId id) const {
  const ContactBatch& batch = batches_[id / kLanes];
  const std::uint32_t lane = id % kLanes;
  const std::uint32_t first = batch.first[lane];
  const std::uint32_t second = batch.second[lane];
  const Motion motion = relative_motion(first, second);
  const Vec2 apart = Vec2{batch.apart_x[lane], batch.apart_y[lane]} * plan_.width - motion.displacement;
  return {dot(motion.velocity, apart) / (solver_bodies_[first].radius + solver_bodies_[second].radius),
          batch.force[lane][3] / batch.mass[lane] * acceleration_unit_,
          {std::max(probes_[first].frequency, probes_[second].frequency) * per_length_,
           std::max(probes_[first].per_knee, probes_[second].per_knee) * per_width_}};
}

LinkId Slice::promote(LinkId lane, const ScalarContact& contact) {
  const auto link = static_cast<LinkId>(kScalar + contacts_.size());
  grow_snugly(contacts_, 1);
  contacts_.push_back(contact);
  for (const std::uint32_t place : {contact.first, contact.second}) *std::ranges::find(edges_.of(place), lane) = link;
  drop_lane(lane);
  return link;
}

void Slice::drop_lane(LinkId id) {
  ContactBatch& batch = batches_[id / kLanes];
  const std::uint32_t lane = id % kLanes;
  batch.first[lane] = batch.second[lane] = static_cast<std::uint32_t>(bodies_.size()) + extras_[id / kLanes].node;
  batch.compression[lane] = -1;
  batch.longest_step[lane] = 0;
  batch.force[lane] = {};
}

// A place, or kNoPlace. The link must not be a lane that has been dropped.
std::uint32_t Slice::other_end(LinkId link, std::uint32_t place) const {
  if (!is_lane(link)) return contact_of(link).first ^ contact_of(link).second ^ place;
  return batches_[link / kLanes].first[link % kLanes] ^ batches_[link / kLanes].second[link % kLanes] ^ place;
}

bool Slice::is_dropped(LinkId link) const {
  return is_lane(link) ? batches_[link / kLanes].first[link % kLanes] >= bodies_.size() : contact_of(link).dropped;
}

bool Slice::is_lasting(LinkId link) const {
  return is_lane(link) ? batches_[link / kLanes].lasts(link % kLanes) : contact_of(link).lasting;
}

}  // namespace carom::contact
