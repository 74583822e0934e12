// What a world knows of its bodies apart from their motion.
#pragma once

#include "base/id_set.hpp"
#include "fill/clear_sites.hpp"
#include "model/body_tree.hpp"
#include "world/labels.hpp"

namespace carom {

struct Bodies {
  [[nodiscard]] bool contains(BodyId id) const { return id >= 0 && id < next_id && !removed.contains(id); }
  /// How many bodies have a lower id.
  [[nodiscard]] BodyId row_of(BodyId id) const { return id - removed.count_below(id); }
  /// Throws InputError for an id that no body has.
  void check_present(BodyId id) const;

  /// Counts bodies whose ids have been set aside.
  void enrol(BodyRange ids, const Label& label);
  void strike_off(std::span<const BodyId> ids);

  /// The number of a species like this in `all`, which it is added to if need be.
  std::uint32_t share_species(std::vector<Species>& all, const Species& species, bool own_restitution);

  BodyId next_id = 0;
  std::int64_t count = 0;
  IdSet removed;
  Labels labels;
  std::vector<std::uint8_t> has_own_restitution;  ///< By species. The others follow a change of the world's.
  BodyForest arrivals;     ///< Listed since the last window. Kept here so that the next can be checked against them.
  ClearSites clear_sites;  ///< Forgotten with the arrivals.
};

/// Throws InputError for a body or a fixture that is not there, when `issued` ids have been given out.
[[noreturn]] void refuse_absent(std::string_view what, std::int32_t id, std::int32_t issued);

}  // namespace carom
