// The halo: copies of other ranks' bodies, which a rank solves with its own and then holds against the originals.
//
// The history that one rank has solved is consistent. That of all ranks' own bodies is so too, and is then the only
// one, if two things hold on each. Every copy that has met one of its bodies did so on its original's flights. And no
// original whose copy is wrong or missing hits one of its bodies on the way.
#pragma once

#include <unordered_map>

#include "exchange/ranks.hpp"
#include "ranks/territory.hpp"

namespace carom::ranks {

/// Boxes of the window's frame, by the rank that names them.
using BoxesByRank = std::vector<std::vector<Bounds>>;

class Halo {
 public:
  /// What comes with a body that is asked for.
  enum class Company : std::uint8_t {
    none,
    partners,  ///< Those that it has hit, theirs and so on, as far as they are its owner's.
  };

  /// The tiling has been solved, and has no copies yet.
  Halo(const Ranks& ranks, const exact::Window& window, const exact::Tiling& tiling)
      : ranks_(ranks), window_(window), tiling_(tiling), territory_(window, tiling), own_count_(tiling.body_count()) {}

  [[nodiscard]] const Territory& territory() const { return territory_; }
  [[nodiscard]] bool has_copy_of(Party id) const { return copies_.contains(id); }

  /// Sends each rank the bodies that have come within `depth` of the boxes that it wants, as they began the window.
  /// Returns those from each rank that sent any new ones.
  [[nodiscard]] std::vector<exact::Cargo> fetch(const BoxesByRank& wanted, double depth, Company company);

  /// Sends each rank the flights that have been in its zone. Returns the boxes about which this rank's halo is too
  /// thin: none if its history is true up to `end`. `halted` are the parties to a hit that it could not take.
  [[nodiscard]] std::vector<Bounds> audit(const BoxesByRank& zones, Instant end, std::span<const Party> halted);

 private:
  /// The count of a copy's flights that are true, if all are and the original has no more.
  static constexpr std::size_t kAllTrue = std::numeric_limits<std::size_t>::max();

  struct Copy {
    std::uint32_t index = 0;  ///< Body::index().
    std::size_t true_legs = 0;
  };

  void add_partners(std::vector<std::uint32_t>& bodies) const;
  [[nodiscard]] std::vector<Message> histories_for(const BoxesByRank& zones, Instant end) const;
  [[nodiscard]] bool hits_own_body(std::span<const Leg> legs, Instant end) const;
  [[nodiscard]] std::size_t legs_relied_on(exact::Body copy, std::span<const Leg> legs) const;

  const Ranks& ranks_;
  const exact::Window& window_;
  const exact::Tiling& tiling_;
  Territory territory_;
  std::size_t own_count_;
  std::unordered_map<Party, Copy> copies_;
};

}  // namespace carom::ranks
