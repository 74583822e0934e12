#include "world/bodies.hpp"

#include <fmt/format.h>

namespace carom {
namespace {

bool are_alike(const Species& a, const Species& b) {
  return a.radius == b.radius && a.mass == b.mass && a.restitution == b.restitution && a.friction == b.friction &&
         a.shape == b.shape && a.half_size == b.half_size && a.mobility == b.mobility &&
         a.rolling_friction == b.rolling_friction;
}

}  // namespace

void refuse_absent(std::string_view what, std::int32_t id, std::int32_t issued) {
  throw InputError(
      fmt::format("{} {} {}", what, id, id >= 0 && id < issued ? "has been removed" : "has never been added"));
}

void Bodies::check_present(BodyId id) const {
  if (!contains(id)) refuse_absent("body", id, next_id);
}

void Bodies::enrol(BodyRange ids, const Label& label) {
  labels.assign(ids, label);
  count += ids.count;
}

void Bodies::strike_off(std::span<const BodyId> ids) {
  CAROM_ASSERT(std::ranges::all_of(ids, std::bind_front(&Bodies::contains, this)));
  removed.insert(ids);
  count -= std::ssize(ids);
  for (const BodyId id : ids) labels.forget(id);
}

std::uint32_t Bodies::share_species(std::vector<Species>& all, const Species& species, bool own_restitution) {
  // Scenes have either a few kinds of body or a kind for each, so it is enough to look at the latest.
  constexpr std::size_t kRecent = 32;
  for (std::size_t index = all.size() - std::min(all.size(), kRecent); index < all.size(); ++index) {
    if (are_alike(all[index], species) && (has_own_restitution[index] != 0) == own_restitution) return index;
  }
  all.push_back(species);
  has_own_restitution.push_back(own_restitution ? 1 : 0);
  return all.size() - 1;
}

}  // namespace carom
