// Which rank has which bodies.
#pragma once

#include "exact/tiling.hpp"
#include "exchange/ranks.hpp"
#include "ranks/partition.hpp"

namespace carom::ranks {

class Ownership {
 public:
  explicit Ownership(const Ranks& ranks) : ranks_(ranks), partition_(ranks.size(), {}) {}

  /// Between two windows, sends new bodies to the ranks of their regions. First draws those anew if some rank has come
  /// to hold too many, and returns whether it did.
  bool settle(const Model& model, double time, exact::Tiling& tiling);
  /// Ends a window at `time`, as Tiling::migrate() does, and drops the balls that sensors have removed.
  void migrate(const exact::Window& window, double time, exact::Tiling& tiling);

 private:
  [[nodiscard]] bool is_uneven(double most, double all) const;
  void divide(const Model& model, double time, exact::Tiling& tiling);
  void send_home(const Model& model, double time, exact::Tiling& tiling) const;
  [[nodiscard]] exact::Cargo trade(const Model& model, double time, const exact::Tiling& tiling,
                                   exact::Cargo leaving) const;

  Ranks ranks_;
  Partition partition_;
  std::size_t settled_count_ = 0;  ///< The bodies that this rank had, before any were added.
  double divided_count_ = 0;       ///< The world's bodies when the regions were drawn,
  double divided_excess_ = 1;      ///< and the most that a rank then got, over the mean.
};

}  // namespace carom::ranks
