#include "page.hpp"

#include <fmt/format.h>

#include <utility>

#include <carom/errors.hpp>

#include "markup.hpp"

namespace carom::viz {
namespace {

/// Base64 of four floats, and what a frame's totals and tags take.
constexpr double kBytesPerBody = 16 * 4.0 / 3;
constexpr double kBytesPerFrame = 460;
constexpr double kManifestBytes = 1000;

struct Chunk {
  std::string_view name;
  std::uint8_t type = 0;
  std::uint32_t columns = 1;
  std::size_t rows = 0;
  std::vector<std::byte> bytes;
};

void append_base64(std::string& text, std::span<const std::byte> bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(bytes.size() - at, 3);
    unsigned group = 0;
    for (std::size_t i = 0; i < count; ++i) group |= std::to_integer<unsigned>(bytes[at + i]) << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i) text.push_back(i <= count ? kDigits[(group >> (18 - 6 * i)) & 63U] : '=');
  }
}

/// The viewer needs no z, and takes one row of a table of bodies to stand for all.
void shrink(Chunk& chunk) {
  if (chunk.rows == 0 || chunk.name.find("particles/") == std::string_view::npos || chunk.name.ends_with("/types"))
    return;
  const auto row_bytes = static_cast<std::ptrdiff_t>(chunk.bytes.size() / chunk.rows);
  if (std::equal(chunk.bytes.begin() + row_bytes, chunk.bytes.end(), chunk.bytes.begin())) chunk.rows = 1;
  const std::uint32_t columns = std::min(chunk.columns, 2U);
  const std::size_t kept_bytes = row_bytes / chunk.columns * columns;
  for (std::size_t row = 1; row < chunk.rows && columns < chunk.columns; ++row) {
    std::copy_n(&chunk.bytes[row * row_bytes], kept_bytes, &chunk.bytes[row * kept_bytes]);
  }
  chunk.columns = columns;
  chunk.bytes.resize(chunk.rows * kept_bytes);
}

/// The user's text is in base64 with everything else, so none of it can end the element.
std::string frame_markup(frames::ChunkEncoder& encoder, const frames::Frame& frame) {
  std::vector<Chunk> chunks;
  encoder.encode(frame, [&chunks](const frames::ChunkPart& part) {
    if (chunks.empty() || chunks.back().name != part.name) chunks.push_back({part.name, part.type, part.columns});
    chunks.back().rows += part.rows;
    chunks.back().bytes.insert(chunks.back().bytes.end(), part.bytes.begin(), part.bytes.end());
  });
  std::string markup = fmt::format(R"(<script class="frame" data-time="{}" type="application/json">{{)", frame.time);
  for (Chunk& chunk : chunks) {
    shrink(chunk);
    markup += fmt::format(R"("{}":[{},{},")", chunk.name, chunk.type, chunk.columns);
    append_base64(markup, chunk.bytes);
    markup += R"("],)";
  }
  markup.back() = '}';
  return markup + "</script>\n";
}

double expected_bytes(const frames::Frame& frame) {
  const double spins = frame.spins.empty() ? 0 : kBytesPerBody / 4;
  const double chains = frame.chains ? 5 * kBytesPerBody / 4 * static_cast<double>(frame.chains->size()) : 0;
  return kBytesPerFrame + chains + (kBytesPerBody + spins) * static_cast<double>(frame.cast().size());
}

}  // namespace

void Page::check_body_count(std::size_t count) {
  if (count <= kMostBodies) return;
  throw InputError(fmt::format(
      "a page holds at most {} bodies, and this run has {}: write a .gsd file, and render it or drop it on any page",
      kMostBodies, count));
}

Page::Page(std::size_t expected_frames, const Limit& limit)
    : expected_(expected_frames),
      limit_(limit),
      room_(limit.megabytes * 1e6 - static_cast<double>(kViewerMarkup.size()) - kManifestBytes) {}

void Page::add(const frames::Frame& frame) {
  const std::size_t place = offered_++;
  if (!is_wanted(place)) return;
  keep(frame, place);
  if (place == 0 && expected_ > 1) {
    // One is kept free for a last moment that falls between frames.
    const double fitting = std::max(std::floor(room_ / expected_bytes(frame)) - 1, 1.0);
    stride_ = static_cast<std::size_t>(std::ceil(static_cast<double>(expected_ - 1) / fitting));
  }
  keep_within_room();
}

void Page::insert(const frames::Frame& frame) {
  const auto same = std::ranges::find(kept_, frame.time, &KeptFrame::time);
  if (same == kept_.end()) {
    keep(frame, std::nullopt);
  } else {
    same->is_fixed = true;
  }
  keep_within_room();
}

bool Page::has_room_for(std::int64_t count, const frames::Frame& frame) const {
  return static_cast<double>(count) * expected_bytes(frame) <= limit_.megabytes * 1e6 / 2;
}

void Page::keep(const frames::Frame& frame, std::optional<std::size_t> place) {
  check_body_count(frame.cast().size());
  KeptFrame kept{place, !place, frame.time, frame_markup(encoder_, frame)};
  room_ -= static_cast<double>(kept.markup.size());
  // Added frames stay in their order, since another program's clock may stand still or start again.
  kept_.insert(place ? kept_.end() : std::ranges::upper_bound(kept_, frame.time, {}, &KeptFrame::time),
               std::move(kept));
}

void Page::keep_within_room() {
  while (room_ < 0 && kept_.size() > 2 && stride_ < offered_) {
    stride_ *= 2;
    std::erase_if(kept_, [this](const KeptFrame& frame) {
      const bool stays = frame.is_fixed || is_wanted(frame.place.value_or(0));
      if (!stays) room_ += static_cast<double>(frame.markup.size());
      return !stays;
    });
  }
}

std::string Page::thinning_notice() const {
  const auto added = std::ranges::count_if(kept_, [](const KeptFrame& frame) { return frame.place.has_value(); });
  if (!limit_.is_told || std::cmp_equal(added, offered_)) return "";
  return fmt::format(
      "To keep near {} MB, this page holds {} of the run's {} frames (one in {}). Drop a .gsd file of the run on it to "
      "see them all.",
      limit_.megabytes, added, offered_, stride_);
}

std::string Page::text() const {
  std::string page = std::string(kViewerMarkup) + manifest_markup(thinning_notice());
  for (const KeptFrame& frame : kept_) page += frame.markup;
  return page.append(kPageEnd);
}

}  // namespace carom::viz
