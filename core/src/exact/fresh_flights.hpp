// The usual case of publishing, a batch at a time: balls in the cells of one tile, on flights that have just begun.
#pragma once

#include "exact/tile.hpp"

namespace carom::exact {

/// Working memory for one thread.
class FreshFlights {
 public:
  /// Makes the proxies of `flights`, and widens the tile's margin to hold them, as Tile::publish() would.
  void publish(const Window& window, Tile& tile, std::span<const Untested> flights);

  /// Lets the filter pass each flight's partner after all.
  void forget_partners() { std::ranges::fill(batch_.partner_place, -1); }

  [[nodiscard]] const QueryBatch& batch() const { return batch_; }
  /// Those that are too fast for this, or need a periodic shift, by index. They are skipped in the batch, and still
  /// need Tile::publish().
  [[nodiscard]] std::span<const std::uint32_t> unusual() const { return unusual_; }
  /// The others that may meet something fixed, by index.
  [[nodiscard]] std::span<const std::uint32_t> unclear() const { return unclear_; }

 private:
  template <class Motion>
  void write_proxies(const Window& window, const Motion& motion, Tile& tile, std::span<const Untested> flights);
  void sweep_boxes(Tile& tile);

  QueryBatch batch_;
  std::vector<float> anchor_x_, anchor_y_, swerve_;
  std::vector<std::uint32_t> unusual_, unclear_;
};

}  // namespace carom::exact
