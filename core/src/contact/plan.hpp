// The scales of a slice, all from the bodies that are awake as it begins.
#pragma once

#include "contact/state.hpp"

namespace carom::contact {

/// Where a body is expected to be: within `skin` of a straight line in the plan's frame, until `expiry`.
struct Sweep {
  Vec2 start;  ///< At the slice's time 0.
  Vec2 velocity;
  Vec2 half_size;  ///< Of the box around the body.
  double skin = 0;
  double expiry = 0;

  [[nodiscard]] Vec2 at(double time) const { return start + velocity * time; }
  [[nodiscard]] Bounds bounds(double from) const {
    return Bounds::spanning(at(from), at(expiry)).grown(half_size + Vec2{skin, skin});
  }
};

struct Plan {
  /// The share of its skin that a body may be expected to use. The rest is for what is not foreseen.
  static constexpr double kUsableSkin = 0.85;
  /// A sweep covers this many widths at first. One that meets little is followed by a longer one.
  static constexpr double kFirstReach = 2;

  /// In widths. A thicker skin lists more pairs; a thinner one is left sooner, and the body must then be listed again.
  static constexpr double kThinnestSkin = 0.03;
  static constexpr double kThickestSkin = 0.2;
  /// The share of its travel that a body is expected to stray by.
  static constexpr double kSkinPerTravel = 0.25;

  Settings settings;
  double width = 0;                 ///< Of a typical body,
  double mass = 0;                  ///< and its mass.
  double weight = 0;                ///< See Progress::weight.
  double length = 0;                ///< Of the slice, at most.
  double longest_fall = kInfinity;  ///< The time of a fall that a skin has room for.
  /// The frame goes with the crowd, so that a common drift or fall costs nothing.
  Vec2 frame_velocity;
  Vec2 frame_acceleration;
  /// A sweep is at most this share of a period long, and begins at most that far outside the box.
  static constexpr double kPeriodShare = 1.0 / 16;
  double longest_travel = kInfinity;  ///< Of a sweep, so that only the nearest periodic images can meet.

  [[nodiscard]] Vec2 frame_at(double time) const { return (frame_velocity + frame_acceleration * (0.5 * time)) * time; }
  [[nodiscard]] Vec2 frame_velocity_at(double time) const { return frame_velocity + frame_acceleration * time; }

  /// For a pair whose smaller body is this wide.
  [[nodiscard]] contact_law::Spring<double> spring(double smaller_width, double friction) const {
    return contact_law::spring_for(weight, settings.overlap, smaller_width, friction);
  }
  /// The time in which a typical body falls by half its width.
  [[nodiscard]] double fall_time() const { return std::sqrt(width / weight); }

  /// From a body's state in the world at `time`.
  [[nodiscard]] Sweep sweep(const Model& model, const Species& species, Vec2 position, Vec2 velocity, double time,
                            double reach) const;
  [[nodiscard]] Sweep first_sweep(const Model& model, const Body& body) const {
    return sweep(model, model.species[body.species], body.position, body.velocity, 0, kFirstReach);
  }
  /// Holds all of a sweep from `from` on, in the world.
  [[nodiscard]] Bounds in_world(const Sweep& sweep, double from) const;
};

[[gnu::always_inline]] inline Sweep Plan::sweep(const Model& model, const Species& species, Vec2 position,
                                                Vec2 velocity, double time, double reach) const {
  // A speck is given the skin of its neighbours, within reason.
  const double size = std::min(width, 4 * width_of(species));
  const Vec2 drift = velocity - frame_velocity_at(time);
  const double speed = taxicab_length(drift);
  const double duration = std::min(length - time, std::min(reach * size, longest_travel) / speed);
  const double falling = std::min(duration, longest_fall);
  const double fall =
      taxicab_length(scaled(model.gravity, species.mobility) - frame_acceleration) * falling * falling / 2;
  const double skin = std::min(kThinnestSkin * size + kSkinPerTravel * speed * duration + fall, kThickestSkin * size);
  const double expiry = duration == length - time ? length : std::max(time + duration, std::nextafter(time, length));
  const double blur = rounding_at(position, (speed + taxicab_length(frame_velocity_at(expiry))) * expiry);
  return {.start = position - frame_at(time) - drift * time,
          .velocity = drift,
          .half_size = half_extent(species) + Vec2{blur, blur},
          .skin = skin + 2 * blur,
          .expiry = expiry};
}

/// There must be bodies. `least_weight` counts where there is no gravity.
Plan plan_slice(const Model& model, const Settings& settings, const Progress& progress, std::span<const Body> bodies,
                bool has_sleepers, double least_weight);

/// Whether doubles are fine enough for a body at this place and time.
inline bool is_within_precision(const Species& species, Vec2 position, Vec2 velocity, double time) {
  // In widths. Every slice rounds the positions anew, so doubles run out sooner than for an exact flight.
  constexpr double kFurthest = 0x1p42;
  constexpr double kLongestFlight = 0x1p46;
  const auto largest = [](Vec2 a) { return std::max(std::abs(a.x), std::abs(a.y)); };
  const double width = width_of(species);
  return largest(position) <= kFurthest * width && largest(velocity) * time <= kLongestFlight * width;
}

}  // namespace carom::contact
