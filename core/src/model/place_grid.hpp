// Finding bodies by place while single ones come, go and move.
#pragma once

#include <vector>

#include "model/body_state.hpp"

namespace carom {

/// A uniform grid for each class of sizes, folded over itself so that it covers the plane. Building it takes one pass.
class PlaceGrid {
 public:
  /// A square around a body.
  struct Entry {
    Vec2 centre;
    double reach = 0;
    Party key = kNobody;
    std::int32_t next = -1;  ///< The grid's own.

    static Entry of(const Model& model, const BodyState& body) {
      const Vec2 half = half_extent(model.species[body.species]);
      return {model.box.wrapped(body.position), std::max(half.x, half.y), body.id};
    }
  };

  /// Begins again with the entries that `fill` puts in an empty vector, which keeps its memory from the last time.
  template <class Fill>
  void assign(const Fill& fill) {
    clear();
    fill(entries_);
    link_all();
  }
  void clear();
  [[nodiscard]] bool empty() const { return levels_.empty(); }

  void insert(const Entry& entry);
  void erase(const Entry& entry);

  /// In rising order, the keys of the squares that touch `bounds` in any periodic image.
  [[nodiscard]] std::vector<Party> near(const Box& box, const Bounds& bounds) const;

 private:
  struct Level {
    double cell = 0;
    double reach = 0;  ///< The greatest here.
    Bounds centres;
    std::int64_t columns = 1;  ///< Powers of two.
    std::int64_t rows = 1;
    std::vector<std::int32_t> heads;

    [[nodiscard]] std::int64_t line_of(double coordinate) const;
    [[nodiscard]] std::size_t cell_at(std::int64_t column, std::int64_t row) const {
      return (row & (rows - 1)) * columns + (column & (columns - 1));
    }
  };

  void link_all();
  void link(std::int32_t index);
  Level& level_for(double reach);
  void find_in(const Level& level, const Bounds& bounds, std::vector<Party>& keys) const;

  std::vector<Entry> entries_;  ///< Erased ones have no key.
  std::vector<Level> levels_;   ///< Each has cells four times as wide as the last.
  std::size_t planned_ = 0;     ///< The entries that the cells were chosen for.
};

}  // namespace carom
