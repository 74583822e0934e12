#include "model/model.hpp"

namespace carom {

Model Model::of(const WorldSettings& settings) {
  Model model{.box = {settings.size, settings.periodic, settings.shear_rate},
              .gravity = settings.gravity,
              .side_restitution = settings.wall_restitution,
              .per_axis_law = settings.law == Law::per_axis,
              .tangential_restitution = settings.tangential_restitution,
              .contact_duration = settings.contact_duration,
              .settings = settings,
              .growth_rate = settings.growth_rate};
  for (const BoxSide side : kBoxSides) {
    const SideSettings& own = settings.side.*kSideKeys[side.index];
    model.side_surfaces[side.index] = {own.restitution, own.friction, own.rolling_friction, own.temperature,
                                       own.belt_speed};
    model.side_motions[side.index].oscillation = unless_idle(own.oscillation);
  }
  return model;
}

void Model::move_to(double time) {
  if (grows()) {
    const double old_swell = swell_at(now);
    const double new_swell = swell_at(time);
    for (Species& one : species) {
      if (one.radius != one.first_radius * old_swell) one.first_radius = one.radius / old_swell;
      one.radius = one.first_radius * new_swell;
    }
  }
  box.skew = box.skew_at(time);
  now = time;
}

double Model::beat() const {
  double least = fixtures.beat();
  for (const RigidMotion& motion : side_motions) least = std::min(least, motion.beat({}));
  return least;
}

double Model::top_surface_speed() const {
  double most = fixtures.top_speed();
  for (const BoxSide side : kBoxSides) {
    most = std::max(most, side_motions[side.index].top_speed(0) + std::abs(side_surfaces[side.index].belt_speed));
  }
  return most;
}

}  // namespace carom
