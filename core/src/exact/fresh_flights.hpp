// The usual case of publishing, a batch at a time: balls in the cells of one tile, on flights that have just begun.
#pragma once

#include "exact/tile.hpp"

namespace carom::exact {

/// Working memory for one thread.
class FreshFlights {
 public:
  /// Makes the proxies and the boxes of a batch of places, and widens the tile's margin to hold them, as
  /// Tile::publish() would. Returns whether it has moved any by a period.
  bool publish(const Window& window, Tile& tile, QueryBatch& batch);

  /// Those that are too fast for this, or need a periodic shift, by index. They are skipped in the batch, and still
  /// need Tile::publish().
  [[nodiscard]] std::span<const std::uint32_t> unusual() const { return unusual_; }
  /// The others that may meet something fixed, by index.
  [[nodiscard]] std::span<const std::uint32_t> unclear() const { return unclear_; }

 private:
  static constexpr std::size_t kCapacity = 64;
  using Column = std::array<float, kCapacity>;

  template <class Motion>
  void make_lines(const Window& window, const Motion& motion, const Tile& tile, std::span<const std::uint32_t> places);
  bool bring_home(const Window& window, const Tile& tile, std::span<const std::uint32_t> places);
  void pad_for_sag(const Window& window, Tile& tile, std::span<const std::uint32_t> places) const;
  void write_proxies(Tile& tile, std::span<const std::uint32_t> places);
  void sweep_boxes(Tile& tile, QueryBatch& batch, std::size_t begin, std::size_t count);

  alignas(64) std::array<Line, kCapacity> lines_{};
  alignas(64) Column radius_{}, born_{}, swerve_{}, anchor_x_{}, anchor_y_{};
  std::vector<std::uint32_t> unusual_, unclear_;
};

}  // namespace carom::exact
