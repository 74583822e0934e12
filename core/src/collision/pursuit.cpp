#include "collision/pursuit.hpp"

namespace carom {
namespace {

constexpr std::array<Vec2, 4> kCornerSigns{{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}}};
constexpr std::array<Vec2, 4> kSideNormals{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};

/// A Touch holds the probe, and below it the laps on each axis, modulo this.
constexpr int kLapCodes = 16;
static_assert(kLapCodes >= 2 * Fixtures::kMostCarriedPeriods);

int code_of(double laps) { return static_cast<int>(laps - kLapCodes * std::floor(laps / kLapCodes)); }

/// The number with this code that is nearest to `about`.
double laps_of(int code, double about) { return code + kLapCodes * std::rint((about - code) / kLapCodes); }

Feature face_of(const Box& box, BoxSide side) {
  return {.centre = side.is_low() ? Vec2{} : *box.size,
          .direction = perpendicular(side.outward_normal()),
          .party = side.party(),
          .kind = Feature::Kind::face};
}

}  // namespace

/// The two parties at one time, read by one probe.
class Pursuit::Instant {
 public:
  Instant(const Pursuit& pursuit, int probe, double time)
      : pursuit_(pursuit),
        species_(pursuit.model_.species_of(pursuit.flight_)),
        pose_(pursuit.motion_.at(time)),
        position_(pursuit.model_.position_at(pursuit.flight_, time)),
        velocity_(pursuit.model_.velocity_at(pursuit.flight_, time)),
        fall_(pursuit.model_.acceleration_of(pursuit.flight_)) {
    const Model& model = pursuit.model_;
    const Feature& piece = pursuit.piece_;
    pose_.shift += scaled(pursuit.laps_, model.box.period());
    centre_ = pose_.place_of(piece.centre);
    direction_ = turned(piece.direction, pose_.turn);
    if (species_.shape == Shape::ball)
      radius_ = model.grows() ? species_.first_radius * model.swell_at(time) : species_.radius;
    swelling_ = species_.first_radius * model.growth_rate;
    const double size = piece.half_length + piece.radius + radius_ + taxicab_length(species_.half_size);
    const double reach = pose_.spin == 0 ? 0 : taxicab_length(pose_.arm_to(centre_)) + size;
    const double speeds = taxicab_length(velocity_) + pursuit.motion_.top_speed(reach) + swelling_;
    reading.slack = rounding_at(position_, size + reach + speeds * std::abs(time));
    reading.least_speed = least_approach(speeds);

    if (is_side(piece.party)) {
      read_side();
    } else if (piece.kind == Feature::Kind::face) {
      radius_ > 0 ? read_ball_on_face() : read_corner_on_face(probe);
    } else {
      radius_ > 0 ? read_ball_on_circle() : read_block_on_circle(probe);
    }
  }

  [[nodiscard]] Touching touching() const { return {-outward_, corner_ - outward_ * radius_, curvature_}; }
  [[nodiscard]] SurfaceMotion motion(double belt_speed) const {
    const Feature& piece = pursuit_.piece_;
    const bool is_flat = piece.kind == Feature::Kind::face;
    const Vec2 belt = (is_side(piece.party) ? belt_direction(BoxSide::of(piece.party)) : direction_) * belt_speed;
    return surface_motion(pose_, is_flat ? position_ + corner_ : centre_, is_flat, position_ + touching().lever,
                          -outward_, belt);
  }

  Reading reading;

 private:
  /// Boxes that overlap by less than this slide past sharp tips,
  [[nodiscard]] double flush() const { return pursuit_.piece_.radius > 0 ? 0 : kTouch / 4 * width_of(species_); }
  /// and a point that is this far behind a line is not touching it.
  [[nodiscard]] double deepest() const { return 4 * kTouch * width_of(species_) + 2 * reading.slack; }

  /// Bounds the acceleration of the body towards the pivot, against a unit vector or in any direction.
  [[nodiscard]] double pull_against(Vec2 direction) const {
    return std::max(
        std::abs(dot(direction, pursuit_.motion_.peak_acceleration())) - acceleration_along(fall_, direction), 0.0);
  }
  [[nodiscard]] double any_pull() const { return length(fall_) + length(pursuit_.motion_.peak_acceleration()); }
  /// What the centre of a circle adds to that.
  [[nodiscard]] double whirl() const {
    return pose_.spin == 0 ? 0 : pose_.spin * pose_.spin * length(pose_.arm_to(centre_));
  }

  /// How far a point of the body is beyond a line of the piece, which lies `offset` from its centre along `normal`.
  [[nodiscard]] Clearance beyond_line(Vec2 corner, Vec2 normal, double offset) const {
    const Vec2 point = position_ + corner;
    const double bend = pose_.spin == 0 ? pull_against(normal)
                                        : bend_in_turning(pose_.arm_to(point), velocity_ - pose_.velocity, any_pull(),
                                                          pose_.spin, pursuit_.beat_);
    return {dot(normal, point - centre_) - offset, dot(normal, velocity_ - pose_.velocity_at(point)), bend};
  }
  /// The same for a line that goes with the centre and does not turn.
  [[nodiscard]] Clearance beyond_centre(Vec2 corner, Vec2 normal, double offset) const {
    return {dot(normal, position_ + corner - centre_) - offset, dot(normal, velocity_ - pose_.velocity_at(centre_)),
            pull_against(normal) + whirl()};
  }

  void read_line(Vec2 outward, double offset) {
    outward_ = outward;
    reading.gap = beyond_line(corner_, outward, offset);
    reading.gap.rate -= swelling_;
  }

  void bar_beyond_ends(double half_length) {
    reading.add_bar(beyond_line(corner_, direction_, half_length));
    reading.add_bar(beyond_line(corner_, -direction_, half_length));
  }

  void read_side() {
    const Vec2 inward = perpendicular(direction_);
    corner_ = -scaled(inward, species_.half_size);
    read_line(inward, radius_);
  }

  void read_ball_on_face() {
    read_line(perpendicular(direction_) * (cross(direction_, position_ - centre_) < 0 ? -1 : 1),
              pursuit_.piece_.radius + radius_);
    bar_beyond_ends(pursuit_.piece_.half_length);
  }

  void read_corner_on_face(int probe) {
    corner_ = scaled(kCornerSigns[probe % 4], species_.half_size);
    read_line(perpendicular(direction_) * (probe < 4 ? -1 : 1), pursuit_.piece_.radius);
    bar_beyond_ends(pursuit_.piece_.half_length - flush());
    reading.add_bar(beyond_line(corner_, -outward_, deepest() - pursuit_.piece_.radius));
    reading.add_bar(beyond_line({}, -outward_, 0));
  }

  [[nodiscard]] bool is_within_ring() const {
    return pursuit_.piece_.kind == Feature::Kind::ring && length(position_ - centre_) < pursuit_.piece_.radius;
  }

  void read_circle(bool within) {
    const Vec2 offset = position_ + corner_ - centre_;
    const Vec2 velocity = velocity_ - pose_.velocity_at(centre_);
    const double distance = length(offset);
    const Vec2 away = distance > 0 ? offset / distance : Vec2{1, 0};
    outward_ = within ? -away : away;
    curvature_ = distance > 0 ? (within ? -1 : 1) / distance : 0;
    const double room = std::max(pursuit_.piece_.radius - radius_, kMissedGraze * radius_);
    reading.gap = within ? inside_circle(offset, velocity, any_pull() + whirl(), room, swelling_)
                         : outside_circle(offset, velocity, pull_against(away) + whirl(),
                                          pursuit_.piece_.radius + radius_, swelling_);
  }

  void read_ball_on_circle() {
    read_circle(is_within_ring());
    if (!pursuit_.piece_.is_arc()) return;
    const Arc arc{direction_, pursuit_.model_.fixtures.arc_of(pursuit_.piece_).half};
    const Clearance first = beyond_line({}, -perpendicular(arc.end(-1)), 0);
    const Clearance last = beyond_line({}, perpendicular(arc.end(1)), 0);
    // Up to half a ring, being past either end is enough to miss it. Of more, the ball must be past both.
    if (arc.half.x >= 0) {
      reading.add_bar(first);
      reading.add_bar(last);
    } else if (std::min(first.value, last.value) > reading.slack) {
      const double graze = kMissedGraze * 2 * radius_;
      reading.add_bar(first.lasts(graze) < last.lasts(graze) ? first : last);
    }
  }

  void read_block_on_circle(int probe) {
    const bool within = is_within_ring();
    const Vec2 half = species_.half_size;
    if (probe >= 4) {
      const Vec2 signs = kCornerSigns[probe % 4];
      corner_ = scaled(signs, half);
      read_circle(within);
      for (int axis = 0; axis < 2 && !within; ++axis)
        reading.add_bar(beyond_centre(corner_, on_axis(axis, along(signs, axis)), 0));
    } else if (!within) {
      outward_ = kSideNormals[probe];
      const Vec2 across = perpendicular(outward_);
      const double offset = dot(absolute(outward_), half) + pursuit_.piece_.radius;
      corner_ = across * dot(across, centre_ - position_) - scaled(outward_, half);
      reading.gap = beyond_centre({}, outward_, offset);
      reading.add_bar(beyond_centre({}, across, dot(absolute(across), half) - flush()));
      reading.add_bar(beyond_centre({}, -across, dot(absolute(across), half) - flush()));
      reading.add_bar(beyond_centre({}, -outward_, deepest() - offset));
    }
  }

  const Pursuit& pursuit_;
  const Species& species_;
  Pose pose_;
  Vec2 position_;
  Vec2 velocity_;
  Vec2 fall_;
  double radius_ = 0;  ///< Of a ball.
  double swelling_ = 0;
  Vec2 centre_;  ///< Of the piece, like the next.
  Vec2 direction_;
  Vec2 corner_;   ///< From the body's centre to the point that the probe follows.
  Vec2 outward_;  ///< Unit, from the piece towards that point.
  double curvature_ = 0;
};

Pursuit::Pursuit(const Model& model, const Flight& flight, const Feature& feature, Vec2 laps)
    : model_(model),
      flight_(flight),
      motion_(model.fixtures.carrier_of(feature).motion()),
      piece_(feature),
      laps_(laps),
      beat_(model.fixtures.carrier_of(feature).beat()) {}

Pursuit::Pursuit(const Model& model, const Flight& flight, BoxSide side)
    : model_(model),
      flight_(flight),
      motion_(model.side_motions[side.index]),
      piece_(face_of(model.box, side)),
      beat_(motion_.beat({})) {}

int Pursuit::probe_count() const {
  if (is_side(piece_.party) || model_.species_of(flight_).shape == Shape::ball) return 1;
  return piece_.kind != Feature::Kind::face && piece_.radius == 0 ? 4 : 8;
}

FixedImpact Pursuit::first_impact(double start, double end, double until) const {
  const double graze = kMissedGraze * width_of(model_.species_at(flight_, start));
  FixedImpact first;
  for (int probe = 0, count = probe_count(); probe < count; ++probe) {
    const auto read = [&](double time) { return Instant(*this, probe, time).reading; };
    const double time = first_hit(read, start, end, std::min(until, first.time), graze);
    if (!(time < first.time)) continue;
    first = {time, piece_.party,
             static_cast<Touch>((probe * kLapCodes + code_of(laps_.y)) * kLapCodes + code_of(laps_.x))};
  }
  return first;
}

std::pair<Touching, SurfaceMotion> Pursuit::meeting(const Model& model, const Flight& flight, FixedImpact impact) {
  const auto in_its_image = [&] {
    const Feature& feature = model.fixtures.feature_of(impact.party);
    const Vec2 apart =
        flight.position - model.fixtures.carrier_of(feature).motion().at(impact.time).place_of(feature.centre);
    const Vec2 period = model.box.period();
    return Pursuit(model, flight, feature,
                   {period.x == 0 ? 0 : laps_of(impact.touch % kLapCodes, apart.x / period.x),
                    period.y == 0 ? 0 : laps_of(impact.touch / kLapCodes % kLapCodes, apart.y / period.y)});
  };
  const Pursuit pursuit = is_side(impact.party) ? Pursuit(model, flight, BoxSide::of(impact.party)) : in_its_image();
  const Instant instant(pursuit, impact.touch / (kLapCodes * kLapCodes), impact.time);
  return {instant.touching(), instant.motion(model.surface_of(impact.party).belt_speed)};
}

}  // namespace carom
