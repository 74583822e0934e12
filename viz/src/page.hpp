// The viewer, with frames inside it, as one page.
#pragma once

#include <string>
#include <string_view>

#include "frames/chunk_encoder.hpp"

namespace carom::viz {

/// The page up to its frames. The build makes it from viz/viewer.
extern const std::string_view kViewerMarkup;

/// Collects frames, and keeps every so many of them if all would not fit. The first and the last always stay.
class Page {
 public:
  static constexpr double kDefaultMegabytes = 64;
  static constexpr double kMostMegabytes = 500;
  /// Browsers hold a text of at most 2^29 characters, and a frame is one text.
  static constexpr std::size_t kMostBodies = 5'000'000;

  /// Throws InputError past kMostBodies.
  static void check_body_count(std::size_t count);

  /// `expected_frames` is how many will be offered. A guess will do, but the page then fills its room less well.
  explicit Page(std::size_t expected_frames, double megabytes = kDefaultMegabytes);

  /// If not, skip() can take the place of the next add(), and spare the making of that frame.
  [[nodiscard]] bool wants_next() const { return is_wanted(offered_); }
  void skip() { ++offered_; }
  void add(const frames::Frame& frame);

  /// Says which frames were left out. Empty if none were.
  [[nodiscard]] std::string thinning_notice() const;
  [[nodiscard]] std::string text() const;

 private:
  struct KeptFrame {
    std::size_t place = 0;  ///< Among those offered.
    std::string markup;
  };

  [[nodiscard]] bool is_wanted(std::size_t place) const { return place % stride_ == 0 || place + 1 == expected_; }
  void keep_within_room();

  std::size_t expected_;
  double megabytes_;
  double room_;  ///< Bytes left.
  std::size_t offered_ = 0;
  std::size_t stride_ = 1;
  frames::ChunkEncoder encoder_;
  std::vector<KeptFrame> kept_;
};

}  // namespace carom::viz
