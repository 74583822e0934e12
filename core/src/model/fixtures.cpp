#include "model/fixtures.hpp"

#include <fmt/format.h>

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

/// Calls `visit` with the rank and the outline of each piece of a shape. Repeated points of a wall are harmless.
template <class Visit>
void for_each_piece(const FixtureShape& shape, const Visit& visit) {
  const auto of_wall = [&](const Wall& wall) {
    const double radius = wall.thickness / 2;
    for (const Vec2 point : wall.points) visit(Rank::tip, Feature{.centre = point, .radius = radius, .of_wall = true});
    const std::size_t count = wall.points.size();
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
    visit(Rank::ring, Feature{.centre = ring.position, .radius = ring.radius, .kind = Feature::Kind::ring});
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

Surface surface_of(const FixtureShape& shape) {
  return std::visit(
      [](const auto& one) {
        return Surface{one.restitution, one.friction, one.rolling_friction};
      },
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

Fixtures::Fixtures(std::vector<FixtureShape> shapes, Vec2 period) : period_(period), stale_(true) {
  for (FixtureShape& shape : shapes) {
    double serials = 0;
    for_each_piece(shape, [&](Rank, const Feature& piece) { serials += PieceImages(piece, period).total(); });
    if (!(serials <= kMostSerials)) check_feature_count(serials);
    check_serial_count(issued_.serials + serials);
    const std::int32_t number = issued_.numbers[shape.index()]++;
    const Surface surface = surface_of(shape);
    list_.push_back({FixtureId{issued_.ids++}, std::move(shape), surface, number, issued_.serials});
    issued_.serials += static_cast<std::int32_t>(serials);
  }
  rebuild();
}

Fixtures::Fixtures(std::vector<Fixture> list, const Issued& issued, Vec2 period)
    : list_(std::move(list)), issued_(issued), period_(period), stale_(true) {
  for (Fixture& fixture : list_) fixture.surface = surface_of(fixture.shape);
  rebuild();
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

/// Walls that share a point share its tip, which belongs to the first of them. The others keep their serials for it.
void Fixtures::cut_into_features() {
  std::array<std::vector<Feature>, 4> by_rank;
  std::set<std::tuple<double, double, double>> tips;
  double count = 0;
  for (std::uint32_t owner = 0; owner < list_.size(); ++owner) {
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
  most_features_ = feature_count();
  stale_ = false;
}

}  // namespace carom
