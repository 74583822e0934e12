// Fixed geometry: walls, pegs and rings.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "model/feature_grid.hpp"

namespace carom {

using FixtureShape = std::variant<Wall, Peg, Ring>;
/// What scenes and messages call each alternative.
inline constexpr std::array<std::string_view, std::variant_size_v<FixtureShape>> kFixtureKinds{"wall", "peg", "ring"};

/// None of its numbers changes when other fixtures come and go.
struct Fixture {
  FixtureId id{};
  FixtureShape shape;
  Surface surface;
  std::int32_t number = 0;       ///< Among its kind: the 2 of "peg 2".
  std::int32_t first_piece = 0;  ///< The serial of its first feature.

  [[nodiscard]] std::string_view kind() const { return kFixtureKinds[shape.index()]; }
  [[nodiscard]] const std::string& name() const {
    return std::visit([](const auto& definition) -> const std::string& { return definition.name; }, shape);
  }
};

/// The list of fixtures, cut into features and entered in a grid. A feature's party is made of its rank (tip, peg,
/// ring, face) and a serial that is never used twice. Features are in order of falling party.
class Fixtures {
 public:
  /// A point of a wall makes two features, and a periodic axis doubles them, or more if a wall spans many periods.
  static constexpr int kMostFeatures = 20'000'000;
  static constexpr std::int32_t kMostSerials = 1 << 28;

  /// How many of each have been given out, to removed fixtures too.
  struct Issued {
    std::int32_t ids = 0;
    std::int32_t serials = 0;
    std::array<std::int32_t, kFixtureKinds.size()> numbers{};
  };

  Fixtures() = default;
  /// `period` is Box::period(). Like append(), these throw std::length_error past a limit.
  Fixtures(std::vector<FixtureShape> shapes, Vec2 period);
  /// From what all() and issued() gave.
  Fixtures(std::vector<Fixture> list, const Issued& issued, Vec2 period);

  /// Throws as append() would.
  void check_room_for(const Fixtures& added) const;
  /// append() and remove() leave the features and the grid out of date until rebuild(), which is slow.
  void append(Fixtures added);
  void remove(FixtureId id);
  void rebuild();

  /// In order of id.
  [[nodiscard]] std::span<const Fixture> all() const { return list_; }
  [[nodiscard]] const Issued& issued() const { return issued_; }
  [[nodiscard]] bool contains(FixtureId id) const { return std::ranges::binary_search(list_, id, {}, &Fixture::id); }

  [[nodiscard]] bool empty() const { return features_.empty(); }
  [[nodiscard]] int feature_count() const { return static_cast<int>(features_.size()); }
  [[nodiscard]] const Feature& feature(int index) const { return features_[index]; }
  [[nodiscard]] const FeatureGrid& grid() const {
    CAROM_ASSERT(!stale_);
    return grid_;
  }

  /// Whether a party is a feature that is there now.
  [[nodiscard]] bool contains(Party party) const { return std::ranges::binary_search(parties_, party, std::greater{}); }
  [[nodiscard]] const Feature& feature_of(Party party) const {
    CAROM_ASSERT(!stale_ && contains(party));
    return features_[std::ranges::lower_bound(parties_, party, std::greater{}) - parties_.begin()];
  }
  [[nodiscard]] const Fixture& fixture_of(Party party) const { return list_[feature_of(party).owner]; }

  /// The directions in which walls run on from a tip. They hide it from that side, so that a joint is no bump.
  [[nodiscard]] std::span<const Vec2> shoulders(const Feature& tip) const {
    return std::span(shoulders_).subspan(tip.first_shoulder, tip.shoulder_count);
  }

 private:
  void cut_into_features();

  std::vector<Fixture> list_;
  Issued issued_;
  Vec2 period_;
  bool stale_ = false;
  std::int64_t most_features_ = 0;  ///< That rebuild() will make.
  std::vector<Feature> features_;
  std::vector<Party> parties_;  ///< Of the features, close together for the search.
  std::vector<Vec2> shoulders_;
  FeatureGrid grid_;
};

/// Whether a tip can be touched by something that lies in the direction `outward` from it.
inline bool is_exposed(std::span<const Vec2> shoulders, Vec2 outward) {
  return std::ranges::none_of(shoulders, [outward](Vec2 shoulder) { return dot(shoulder, outward) > 0; });
}

}  // namespace carom
