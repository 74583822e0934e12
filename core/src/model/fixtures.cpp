#include "model/fixtures.hpp"

#include <fmt/format.h>

#include <map>
#include <set>
#include <stdexcept>
#include <tuple>

#include "base/overloaded.hpp"
#include "model/tolerance.hpp"

namespace carom {
namespace {

/// Of impacts at one instant the lowest party's comes first. That should be a face's, whose normal is exact.
enum class Rank : std::uint8_t { tip, peg, ring, face };

constexpr Party party_of(Rank rank, std::int32_t serial) {
  return -1 - kSideCount - (static_cast<std::int32_t>(rank) * Fixtures::kMostSerials + serial);
}

void check_feature_count(double count) {
  if (count <= Fixtures::kMostFeatures) return;
  throw std::length_error(fmt::format("fixed geometry would be past the limit of {} pieces, periodic images included",
                                      Fixtures::kMostFeatures));
}

void check_serial_count(double count) {
  if (count <= Fixtures::kMostSerials) return;
  throw std::length_error(
      fmt::format("fixed geometry would be past the limit of {} pieces in the life of a world, removed ones included",
                  Fixtures::kMostSerials));
}

/// Between the directions of the stretches that meet at a point of a wall. Zero where it has no belt.
Vec2 belt_direction(const Wall& wall, std::size_t point) {
  if (wall.belt_speed == 0) return {};
  const auto unit = [](Vec2 a) { return a == Vec2{} ? a : a / length(a); };
  const std::size_t last = wall.points.size() - 1;
  const Vec2 before = wall.points[point > 0 ? point - 1 : wall.closed ? last : 0];
  const Vec2 next = wall.points[point < last ? point + 1 : wall.closed ? 0 : last];
  return unit(unit(wall.points[point] - before) + unit(next - wall.points[point]));
}

Arc arc_of_angles(std::array<double, 2> angles) {
  return {direction_at((angles[0] + angles[1]) / 2), direction_at((angles[1] - angles[0]) / 2)};
}

/// Calls `visit` with the rank and the outline of each piece of a shape. Repeated points of a wall are harmless.
template <class Visit>
void for_each_piece(const FixtureShape& shape, const Visit& visit) {
  const auto of_wall = [&](const Wall& wall) {
    const double radius = wall.thickness / 2;
    const std::size_t count = wall.points.size();
    for (std::size_t point = 0; point < count; ++point) {
      visit(Rank::tip, Feature{.centre = wall.points[point],
                               .direction = belt_direction(wall, point),
                               .radius = radius,
                               .of_wall = true});
    }
    for (std::size_t end = 1; end < count + (wall.closed && count > 2 ? 1 : 0); ++end) {
      const Vec2 from = wall.points[end - 1];
      const Vec2 to = wall.points[end % count];
      const double span = length(to - from);
      if (span == 0) continue;
      visit(Rank::face, Feature{.centre = (from + to) * 0.5,
                                .direction = (to - from) / span,
                                .half_length = span / 2,
                                .radius = radius,
                                .kind = Feature::Kind::face,
                                .of_wall = true});
    }
  };
  const auto of_peg = [&](const Peg& peg) { visit(Rank::peg, Feature{.centre = peg.position, .radius = peg.radius}); };
  const auto of_ring = [&](const Ring& ring) {
    const Arc arc = ring.arc ? arc_of_angles(*ring.arc) : Arc{};
    visit(
        Rank::ring,
        Feature{.centre = ring.position, .direction = arc.middle, .radius = ring.radius, .kind = Feature::Kind::ring});
    if (!ring.arc) return;
    for (const double sense : {-1, 1}) {
      visit(Rank::tip, Feature{.centre = ring.position + arc.end(sense) * ring.radius, .of_wall = true});
    }
  };
  std::visit(Overloaded{of_wall, of_peg, of_ring}, shape);
}

/// The periodic images of a piece that are within half a period of the box: no body reaches further.
struct PieceImages {
  PieceImages(const Feature& piece, Vec2 period) {
    const Bounds bounds = piece.bounds();
    for (int axis = 0; axis < 2; ++axis) {
      const double span = along(period, axis);
      if (span == 0) continue;
      along(first, axis) = std::ceil(-0.5 - along(bounds.high, axis) / span);
      along(count, axis) = std::floor(1.5 - along(bounds.low, axis) / span) - along(first, axis) + 1;
    }
  }
  [[nodiscard]] double total() const { return count.x * count.y; }

  Vec2 first;
  Vec2 count{1, 1};
};

/// Adds the images of a piece, which has the party of the first.
void add_images(std::vector<Feature>& features, Feature piece, const PieceImages& images, Vec2 period) {
  for (int row = 0; row < images.count.y; ++row) {
    for (int column = 0; column < images.count.x; ++column, --piece.party) {
      features.push_back(piece);
      features.back().centre += scaled({images.first.x + column, images.first.y + row}, period);
    }
  }
}

/// Sets what follows from its shape.
void derive(Fixture& fixture) {
  const FixtureMotion motion = motion_of(fixture.shape);
  const auto surface_of = [&](const auto& one) {
    return Surface{one.restitution, one.friction,      one.rolling_friction,
                   one.temperature, motion.belt_speed, fixture.since ? 0 : motion.spin};
  };
  fixture.surface = std::visit(surface_of, fixture.shape);
  const Ring* ring = std::get_if<Ring>(&fixture.shape);
  if (ring != nullptr && ring->arc) fixture.half_arc = arc_of_angles(*ring->arc).half;
}

Vec2 default_pivot(const FixtureShape& shape) {
  return std::visit(Overloaded{[](const Wall& wall) { return wall.points.front(); },
                               [](const auto& circle) { return circle.position; }},
                    shape);
}

/// Appends the directions in which a face runs on from a tip that lies on it.
void add_shoulders(std::vector<Vec2>& shoulders, const Feature& tip, const Feature& face) {
  if (face.kind != Feature::Kind::face || face.radius < tip.radius) return;
  const double slack = rounding_at(face.centre, face.half_length);
  const Vec2 apart = tip.centre - face.centre;
  const double place = dot(apart, face.direction);
  if (std::abs(cross(face.direction, apart)) > slack || std::abs(place) > face.half_length + slack) return;
  if (place < face.half_length - slack) shoulders.push_back(face.direction);
  if (place > slack - face.half_length) shoulders.push_back(-face.direction);
}

}  // namespace

FixtureMotion motion_of(const FixtureShape& shape) {
  const Wall* wall = std::get_if<Wall>(&shape);
  const auto keys_of = [&](const auto& one) {
    return FixtureMotion{one.velocity, one.spin, one.pivot, one.oscillation, wall != nullptr ? wall->belt_speed : 0};
  };
  return std::visit(keys_of, shape);
}

RigidMotion rigid_motion_of(const FixtureShape& shape, double since) {
  const FixtureMotion keys = motion_of(shape);
  // Without a spin any pivot will do, and with the same one more fixtures share a carrier.
  const Vec2 pivot = keys.spin == 0 ? Vec2{} : keys.pivot.value_or(default_pivot(shape));
  return {since, keys.velocity, keys.spin, pivot, unless_idle(keys.oscillation)};
}

bool needs_carrier(const FixtureShape& shape) {
  const Ring* ring = std::get_if<Ring>(&shape);
  RigidMotion motion = rigid_motion_of(shape, 0);
  if (!std::holds_alternative<Wall>(shape) && motion.pivot == default_pivot(shape)) motion.spin = 0;
  return !motion.is_still() || (ring != nullptr && ring->arc);
}

FixtureShape Fixture::shape_at(double time, Vec2 shift) const {
  const RigidMotion motion = since ? rigid_motion_of(shape, *since) : RigidMotion{};
  Pose pose = motion.at(time);
  pose.shift += shift;
  const auto move_wall = [&](Wall& wall) {
    for (Vec2& point : wall.points) point = pose.place_of(point);
  };
  const auto move_circle = [&](auto& circle) { circle.position = pose.place_of(circle.position); };
  const auto move_pivot = [&](auto& one) {
    if (one.pivot) one.pivot = pose.place_of(*one.pivot);
  };
  FixtureShape present = shape;
  std::visit(Overloaded{move_wall, move_circle}, present);
  std::visit(move_pivot, present);
  if (Ring* ring = std::get_if<Ring>(&present); ring != nullptr && ring->arc) {
    const double first = std::remainder(ring->arc->front() + motion.spin * (time - motion.since), kFullTurn);
    ring->arc = {first, first + (ring->arc->back() - ring->arc->front())};
  }
  return present;
}

Fixtures::Fixtures(std::vector<FixtureShape> shapes, Vec2 period, double time, bool carry_all)
    : period_(period), stale_(true) {
  for (FixtureShape& shape : shapes) {
    const auto since = carry_all || needs_carrier(shape) ? std::optional(time) : std::nullopt;
    if (since) check_carried_size(shape, period);
    double serials = 0;
    for_each_piece(shape,
                   [&](Rank, const Feature& piece) { serials += since ? 1 : PieceImages(piece, period).total(); });
    if (!(serials <= kMostSerials)) check_feature_count(serials);
    check_serial_count(issued_.serials + serials);
    const std::int32_t number = issued_.numbers[shape.index()]++;
    list_.push_back({FixtureId{issued_.ids++}, std::move(shape), {}, number, issued_.serials, since});
    derive(list_.back());
    issued_.serials += static_cast<std::int32_t>(serials);
  }
  rebuild();
}

Fixtures::Fixtures(std::vector<Fixture> list, const Issued& issued, Vec2 period)
    : list_(std::move(list)), issued_(issued), period_(period), stale_(true) {
  for (Fixture& fixture : list_) derive(fixture);
  rebuild();
}

void Fixtures::check_carried_size(const FixtureShape& shape, Vec2 period) {
  for_each_piece(shape, [&](Rank, const Feature& piece) {
    for (const double span : {period.x, period.y}) {
      if (span == 0 || 2 * (piece.half_length + piece.radius) <= kMostCarriedPeriods * span) continue;
      throw std::length_error(fmt::format(
          "a piece of a moving fixture, or of any among growing balls, may span at most {} periods of the box",
          kMostCarriedPeriods));
    }
  });
}

void Fixtures::check_room_for(const Fixtures& added) const {
  check_feature_count(static_cast<double>(most_features_ + added.most_features_));
  check_serial_count(issued_.serials + added.issued_.serials);
}

void Fixtures::append(Fixtures added) {
  check_room_for(added);
  if (issued_.ids == 0) {
    *this = std::move(added);
    return;
  }
  for (Fixture& fixture : added.list_) {
    fixture.id = FixtureId{issued_.ids++};
    fixture.number = issued_.numbers[fixture.shape.index()]++;
    fixture.first_piece += issued_.serials;
    list_.push_back(std::move(fixture));
  }
  issued_.serials += added.issued_.serials;
  most_features_ += added.most_features_;
  stale_ = true;
}

void Fixtures::remove(FixtureId id) {
  CAROM_ASSERT(contains(id));
  list_.erase(std::ranges::lower_bound(list_, id, {}, &Fixture::id));
  stale_ = true;
}

// A carried piece has one serial, and one at rest has at least that, so the fixture's serials are enough.
void Fixtures::reshape(FixtureId id, FixtureShape shape, double time) {
  CAROM_ASSERT(contains(id));
  Fixture& fixture = *std::ranges::lower_bound(list_, id, {}, &Fixture::id);
  if (fixture.since || needs_carrier(shape)) fixture.since = time;
  fixture.shape = std::move(shape);
  derive(fixture);
  stale_ = true;
}

void Fixtures::load_carriers() {
  std::map<std::array<double, 10>, std::uint32_t> places;
  std::vector<std::pair<RigidMotion, std::vector<Feature>>> loads;
  carried_.clear();
  for (std::uint32_t owner = 0; owner < list_.size(); ++owner) {
    Fixture& fixture = list_[owner];
    if (!fixture.since) continue;
    const RigidMotion motion = rigid_motion_of(fixture.shape, *fixture.since);
    const auto& [amplitude, frequency, phase] = motion.oscillation;
    const std::array key{motion.since,   motion.velocity.x, motion.velocity.y, motion.spin, motion.pivot.x,
                         motion.pivot.y, amplitude.x,       amplitude.y,       frequency,   phase};
    const auto [entry, is_new] = places.try_emplace(key, loads.size());
    if (is_new) loads.push_back({motion, {}});
    fixture.carrier = entry->second;
    std::vector<Feature>& features = loads[fixture.carrier].second;
    std::int32_t serial = fixture.first_piece;
    for_each_piece(fixture.shape, [&](Rank rank, Feature piece) {
      check_serial_count(serial + 1);
      piece.party = party_of(rank, serial++);
      piece.fixture = fixture.id;
      piece.owner = owner;
      piece.carried = true;
      carried_.push_back({piece.party, fixture.carrier, static_cast<std::uint32_t>(features.size())});
      features.push_back(piece);
    });
    check_feature_count(static_cast<double>(features_.size() + carried_.size()));
  }
  std::ranges::sort(carried_, {}, &Address::party);
  carriers_.clear();
  for (auto& [motion, features] : loads) carriers_.emplace_back(motion, std::move(features), period_);
}

void Fixtures::house_carriers() {
  constexpr std::size_t kFewCarriers = 8;
  homes_.clear();
  roamers_.clear();
  for (std::uint32_t index = 0; index < carriers_.size(); ++index) {
    if (carriers_.size() <= kFewCarriers || carriers_[index].motion().velocity != Vec2{}) {
      roamers_.push_back(index);
      continue;
    }
    // A hundredth more covers rounding for as long as a body can be placed at all.
    const Bounds envelope = carriers_[index].envelope(0, 0);
    homes_.push_back({.centre = envelope.centre(), .radius = 0.505 * length(envelope.size()), .owner = index});
    for (int axis = 0; axis < 2; ++axis) {
      double& place = along(homes_.back().centre, axis);
      if (along(period_, axis) > 0) place = std::remainder(place, along(period_, axis));
    }
  }
  home_grid_ = FeatureGrid(homes_);
}

/// Walls that share a point share its tip, which belongs to the first of them. The others keep their serials for it.
void Fixtures::cut_into_features() {
  std::array<std::vector<Feature>, 4> by_rank;
  std::set<std::tuple<double, double, double>> tips;
  double count = 0;
  for (std::uint32_t owner = 0; owner < list_.size(); ++owner) {
    if (list_[owner].since) continue;
    std::int32_t serial = list_[owner].first_piece;
    for_each_piece(list_[owner].shape, [&](Rank rank, Feature piece) {
      const PieceImages images(piece, period_);
      check_serial_count(serial + images.total());
      piece.party = party_of(rank, serial);
      piece.fixture = list_[owner].id;
      piece.owner = owner;
      serial += static_cast<std::int32_t>(images.total());
      if (rank == Rank::tip && !tips.emplace(piece.centre.x, piece.centre.y, piece.radius).second) return;
      check_feature_count(count += images.total());
      add_images(by_rank[static_cast<std::size_t>(rank)], piece, images, period_);
    });
  }
  features_.clear();
  features_.reserve(static_cast<std::size_t>(count));
  for (const std::vector<Feature>& of_rank : by_rank) features_.insert(features_.end(), of_rank.begin(), of_rank.end());
}

void Fixtures::rebuild() {
  if (!stale_) return;
  cut_into_features();
  grid_ = FeatureGrid(features_);
  parties_.clear();
  shoulders_.clear();
  for (Feature& feature : features_) {
    parties_.push_back(feature.party);
    if (!feature.of_wall || feature.kind == Feature::Kind::face) continue;
    feature.first_shoulder = static_cast<std::uint32_t>(shoulders_.size());
    grid_.visit({feature.centre, feature.centre},
                [&](int index) { add_shoulders(shoulders_, feature, features_[index]); });
    feature.shoulder_count = static_cast<std::uint32_t>(shoulders_.size()) - feature.first_shoulder;
  }
  CAROM_ASSERT(std::ranges::adjacent_find(parties_, std::less_equal{}) == parties_.end());
  load_carriers();
  house_carriers();
  beat_ = kInfinity;
  top_speed_ = 0;
  for (const Carrier& carrier : carriers_) {
    beat_ = std::min(beat_, carrier.beat());
    top_speed_ = std::max(top_speed_, carrier.top_speed());
  }
  for (const Fixture& fixture : list_) top_speed_ = std::max(top_speed_, std::abs(fixture.surface.belt_speed));
  for (const Feature& feature : features_) {
    top_speed_ = std::max(top_speed_, std::abs(list_[feature.owner].surface.spin) * feature.radius);
  }
  most_features_ = feature_count() + std::ssize(carried_);
  stale_ = false;
}

}  // namespace carom
