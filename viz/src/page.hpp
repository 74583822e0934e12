// The viewer, with frames inside it, as one page.
#pragma once

#include <optional>
#include <string>

#include "frames/chunk_encoder.hpp"

namespace carom::viz {

/// Collects frames, and keeps every so many of them if all would not fit. The first and the last always stay.
class Page {
 public:
  struct Limit {
    double megabytes = 0;
    bool is_told = true;  ///< Whether to say that frames were left out. Not if nobody asked for them.
  };

  /// Small enough to send.
  static constexpr double kDefaultMegabytes = 10;
  /// For a run whose frames were asked for by their interval.
  static constexpr double kAskedMegabytes = 64;
  static constexpr double kMostMegabytes = 500;
  /// Browsers hold a text of at most 2^29 characters, and a frame is one text.
  static constexpr std::size_t kMostBodies = 5'000'000;

  /// Throws InputError past kMostBodies.
  static void check_body_count(std::size_t count);

  /// `expected_frames` is how many will be offered. A guess will do, but the page then fills its room less well.
  Page(std::size_t expected_frames, const Limit& limit);

  /// If not, skip() can take the place of the next add(), and spare the making of that frame.
  [[nodiscard]] bool wants_next() const { return is_wanted(offered_); }
  void skip() { ++offered_; }
  void add(const frames::Frame& frame);

  /// A frame from between or after those that were added, which stays whatever else is left out.
  void insert(const frames::Frame& frame);
  /// Whether so many more frames like this one would take at most half of the page.
  [[nodiscard]] bool has_room_for(std::int64_t count, const frames::Frame& frame) const;

  /// Says which frames were left out. Empty if none were.
  [[nodiscard]] std::string thinning_notice() const;
  [[nodiscard]] std::string text() const;

 private:
  struct KeptFrame {
    std::optional<std::size_t> place;  ///< Among those offered. One that was inserted has none.
    bool is_fixed = false;
    double time = 0;
    std::string markup;
  };

  [[nodiscard]] bool is_wanted(std::size_t place) const { return place % stride_ == 0 || place + 1 == expected_; }
  void keep(const frames::Frame& frame, std::optional<std::size_t> place);
  void keep_within_room();

  std::size_t expected_;
  Limit limit_;
  double room_;  ///< Bytes left.
  std::size_t offered_ = 0;
  std::size_t stride_ = 1;
  frames::ChunkEncoder encoder_;
  std::vector<KeptFrame> kept_;
};

}  // namespace carom::viz
