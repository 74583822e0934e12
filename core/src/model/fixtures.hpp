// Fixtures: walls, pegs and rings, at rest or on the move.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "model/carrier.hpp"

namespace carom {

using FixtureShape = std::variant<Wall, Peg, Ring>;
/// What scenes and messages call each alternative.
inline constexpr std::array<std::string_view, std::variant_size_v<FixtureShape>> kFixtureKinds{"wall", "peg", "ring"};

FixtureMotion motion_of(const FixtureShape& shape);
/// `since` is when it is where it is defined.
RigidMotion rigid_motion_of(const FixtureShape& shape, double since);
/// Whether it needs a Carrier: it is an arc, or more than its surface moves.
bool needs_carrier(const FixtureShape& shape);

/// None of its numbers changes when other fixtures come and go.
struct Fixture {
  FixtureId id{};
  FixtureShape shape;
  Surface surface;
  std::int32_t number = 0;       ///< Among its kind: the 2 of "peg 2".
  std::int32_t first_piece = 0;  ///< The serial of its first feature.
  /// RigidMotion::since, if it is carried. It then stays so, even if it is brought to rest.
  std::optional<double> since;
  std::uint32_t carrier = 0;  ///< Its place in Fixtures::carriers(), if so.
  Vec2 half_arc;              ///< Arc::half.

  /// As it stands at a time, with its pivot if it names one, and then shifted.
  [[nodiscard]] FixtureShape shape_at(double time, Vec2 shift = {}) const;
  [[nodiscard]] std::string_view kind() const { return kFixtureKinds[shape.index()]; }
  [[nodiscard]] const std::string& name() const {
    return std::visit([](const auto& definition) -> const std::string& { return definition.name; }, shape);
  }
};

/// The list of fixtures, cut into features and entered in a grid. A feature's party is made of its rank (tip, peg,
/// ring, face) and a serial that is never used twice. Features are in order of falling party. Those of
/// fixtures that are carried are not among them, but with their carriers().
class Fixtures {
 public:
  /// A point of a wall makes two features, and a periodic axis doubles them, or more if a wall spans many periods.
  static constexpr int kMostFeatures = 20'000'000;
  static constexpr std::int32_t kMostSerials = 1 << 28;

  /// What is carried may span this many periods of the box, so that a hit can name its image in a few bits.
  static constexpr int kMostCarriedPeriods = 8;

  /// How many of each have been given out, to removed fixtures too.
  struct Issued {
    std::int32_t ids = 0;
    std::int32_t serials = 0;
    std::array<std::int32_t, kFixtureKinds.size()> numbers{};
  };

  Fixtures() = default;
  /// `period` is Box::period(). Like append(), these throw std::length_error past a limit.
  /// Their motion begins at `time`. Growing balls meet only what is carried, and so need `carry_all`.
  Fixtures(std::vector<FixtureShape> shapes, Vec2 period, double time = 0, bool carry_all = false);
  /// From what all() and issued() gave.
  Fixtures(std::vector<Fixture> list, const Issued& issued, Vec2 period);

  /// Throws std::length_error past kMostCarriedPeriods.
  static void check_carried_size(const FixtureShape& shape, Vec2 period);
  /// Throws as append() would.
  void check_room_for(const Fixtures& added) const;
  /// append() and remove() leave the features and the grid out of date until rebuild(), which is slow.
  void append(Fixtures added);
  void remove(FixtureId id);
  /// Gives a fixture another shape of as many pieces, which moves from `time` on. Likewise.
  void reshape(FixtureId id, FixtureShape shape, double time);
  void rebuild();

  /// In order of id.
  [[nodiscard]] std::span<const Fixture> all() const { return list_; }
  [[nodiscard]] const Issued& issued() const { return issued_; }
  [[nodiscard]] bool contains(FixtureId id) const { return std::ranges::binary_search(list_, id, {}, &Fixture::id); }

  [[nodiscard]] const Fixture& operator[](FixtureId id) const {
    CAROM_ASSERT(contains(id));
    return *std::ranges::lower_bound(list_, id, {}, &Fixture::id);
  }

  /// Of the features that are not carried, like the next three.
  [[nodiscard]] bool empty() const { return features_.empty(); }
  [[nodiscard]] int feature_count() const { return static_cast<int>(features_.size()); }
  [[nodiscard]] const Feature& feature(int index) const { return features_[index]; }
  [[nodiscard]] const FeatureGrid& grid() const {
    CAROM_ASSERT(!stale_);
    return grid_;
  }

  [[nodiscard]] std::span<const Carrier> carriers() const { return carriers_; }
  [[nodiscard]] const Carrier& carrier_of(const Feature& feature) const {
    CAROM_ASSERT(feature.carried);
    return carriers_[list_[feature.owner].carrier];
  }
  /// The least Carrier::beat().
  [[nodiscard]] double beat() const { return beat_; }
  /// Of any point of any surface.
  [[nodiscard]] double top_speed() const { return top_speed_; }
  [[nodiscard]] Arc arc_of(const Feature& ring) const { return {ring.direction, list_[ring.owner].half_arc}; }

  /// Calls `visit` with each carrier that may ever come into a box, or a periodic image of it. Some come twice.
  template <class Visit>
  void visit_carriers(const Bounds& box, const Visit& visit) const {
    CAROM_ASSERT(!stale_);
    for (const std::uint32_t index : roamers_) visit(carriers_[index]);
    if (homes_.empty()) return;
    for_each_lap(period_, box, home_grid_.bounds(), [&](Vec2 laps) {
      home_grid_.visit(box.shifted(scaled(laps, period_)), [&](int index) { visit(carriers_[homes_[index].owner]); });
    });
  }

  /// Calls `visit` with each carried feature that may touch a box at a time, as it then stands. Some come twice.
  template <class Visit>
  void visit_carried(const Bounds& box, double time, const Visit& visit) const {
    visit_carriers(box, [&](const Carrier& carrier) {
      carrier.visit_near(box, time, time, [&](const Feature& feature, Vec2 laps) {
        Feature present = posed(feature, carrier.motion().at(time));
        present.centre += scaled(laps, period_);
        visit(present);
      });
    });
  }
  /// The same for all features.
  template <class Visit>
  void visit_present(const Bounds& box, double time, const Visit& visit) const {
    grid().visit(box, [&](int index) { visit(features_[index]); });
    visit_carried(box, time, visit);
  }

  /// Whether a party is a feature that is there now.
  [[nodiscard]] bool contains(Party party) const {
    return std::ranges::binary_search(parties_, party, std::greater{}) || find_carried(party) != nullptr;
  }
  [[nodiscard]] const Feature& feature_of(Party party) const {
    CAROM_ASSERT(!stale_ && contains(party));
    if (const Feature* carried = find_carried(party)) return *carried;
    return features_[std::ranges::lower_bound(parties_, party, std::greater{}) - parties_.begin()];
  }
  [[nodiscard]] const Fixture& fixture_of(Party party) const { return list_[feature_of(party).owner]; }

  /// The directions in which walls run on from a tip. They hide it from that side, so that a joint is no bump.
  [[nodiscard]] std::span<const Vec2> shoulders(const Feature& tip) const {
    return std::span(shoulders_).subspan(tip.first_shoulder, tip.shoulder_count);
  }

 private:
  struct Address {
    Party party;
    std::uint32_t carrier;
    std::uint32_t place;
  };

  void cut_into_features();
  void load_carriers();
  void house_carriers();
  [[nodiscard]] const Feature* find_carried(Party party) const {
    const auto found = std::ranges::lower_bound(carried_, party, {}, &Address::party);
    if (found == carried_.end() || found->party != party) return nullptr;
    return &carriers_[found->carrier].features()[found->place];
  }

  std::vector<Fixture> list_;
  Issued issued_;
  Vec2 period_;
  bool stale_ = false;
  std::int64_t most_features_ = 0;  ///< That rebuild() will make.
  std::vector<Feature> features_;
  std::vector<Party> parties_;  ///< Of the features, close together for the search.
  std::vector<Vec2> shoulders_;
  FeatureGrid grid_;

  std::vector<Carrier> carriers_;
  std::vector<Address> carried_;  ///< In order of party.
  /// Where carriers are many, a disk around all that each ever reaches, with its place as the owner.
  std::vector<Feature> homes_;
  FeatureGrid home_grid_;
  std::vector<std::uint32_t> roamers_;  ///< The carriers that have no such disk.
  double beat_ = kInfinity;
  double top_speed_ = 0;
};

/// Whether a tip can be touched by something that lies in the direction `outward` from it.
inline bool is_exposed(std::span<const Vec2> shoulders, Vec2 outward) {
  return std::ranges::none_of(shoulders, [outward](Vec2 shoulder) { return dot(shoulder, outward) > 0; });
}

}  // namespace carom
