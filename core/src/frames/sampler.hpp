#pragma once

#include "frames/frame.hpp"
#include "world/engine.hpp"

namespace carom::frames {

/// Takes frames of one world. They share a setting until a body or a wall is added, removed or changed.
class Sampler {
 public:
  explicit Sampler(std::string title, bool with_chains = false) : title_(std::move(title)), with_chains_(with_chains) {}

  /// Sets all of the frame but its number, in the memory that it already has.
  void sample(const Engine& engine, Frame& frame);
  [[nodiscard]] bool has_chains() const { return with_chains_; }

 private:
  /// Ids are never used again, so these counts change whenever the setting does.
  using Census = std::array<std::int64_t, 7>;

  void keep_setting_current(const Engine& engine);

  std::string title_;
  bool with_chains_;
  std::shared_ptr<const Setting> setting_;
  Census census_{};
};

/// A time between frames that gives a smooth film of a small scene and a sane file for a huge one, and that divides
/// `until`.
double default_frame_interval(const Engine& engine, double until);

}  // namespace carom::frames
