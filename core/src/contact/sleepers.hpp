// The islands that are asleep. They cost nothing until something wakes them.
#pragma once

#include <map>
#include <unordered_map>

#include "contact/state.hpp"
#include "model/body_tree.hpp"

namespace carom::contact {

/// An island of this many bodies is a pile, which the lightest touch need not wake.
inline constexpr std::size_t kLargeIsland = 256;

class Sleepers {
 public:
  void add(const Model& model, std::vector<Island> islands);
  /// Takes out the island of a body, which must be asleep.
  Island wake(const Model& model, Party id);

  /// Null unless the body is asleep.
  [[nodiscard]] const Body* find(Party id) const;
  /// How firmly a pile holds a sleeper: the second greatest compression of its contacts. 0 outside a pile.
  [[nodiscard]] double hold_on(Party id) const { return addresses_.at(id).compressions[1]; }
  /// In order of id, the bodies whose bounds touch a box in any periodic image.
  void find_near(const Model& model, const Bounds& box, std::vector<const Body*>& found) const;

  /// Books what the sleepers' forces come to in this much time.
  void book(const Model& model, double duration, Books& books) const;

  [[nodiscard]] bool empty() const { return islands_.empty(); }
  [[nodiscard]] std::int64_t count() const { return std::ssize(addresses_); }
  /// By the id of the first body.
  [[nodiscard]] const std::map<Party, Island>& islands() const { return islands_; }

 private:
  struct Address {
    Party island;
    std::uint32_t place;
    std::array<double, 2> compressions{};  ///< The two greatest.
  };
  struct Totals {
    std::map<Party, Vec2> forces;
    Virial virial;
  };

  std::map<Party, Island> islands_;
  std::unordered_map<Party, Address> addresses_;
  BodyForest forest_;      ///< Also holds bodies that have since woken,
  std::size_t woken_ = 0;  ///< this many.
  mutable std::optional<Totals> totals_;
};

}  // namespace carom::contact
