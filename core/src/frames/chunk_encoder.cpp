#include "frames/chunk_encoder.hpp"

#include <utility>

namespace carom::frames {
namespace {

/// Long chunks are converted this many rows at a time, so that they are still in cache when they are written.
constexpr std::size_t kRowsPerPart = 32'768;
/// Positions are also stored as doubles where a float could be out by more than this share of the smallest radius.
constexpr double kFloatTolerance = 1e-3;
constexpr double kFloatRounding = 0x1p-24;

template <class Value>
void put(const ChunkSink& sink, std::string_view name, std::initializer_list<Value> values) {
  sink(chunk_part(name, std::span(values.begin(), values.size())));
}

/// A chunk with a row for each item, of one rank after another. `row_of` returns a std::array.
template <class Item, class RowOf>
void put_rows(const ChunkSink& sink, std::string_view name, const std::vector<Item>& items, const RowOf& row_of,
              const Ranks& ranks = {}) {
  using Row = std::invoke_result_t<RowOf, Item>;
  const auto produce = [&](const Ranks::Emit& emit) {
    std::vector<Row> rows(std::min(items.size(), kRowsPerPart));
    std::size_t done = 0;
    do {
      const std::size_t count = std::min(items.size() - done, rows.size());
      std::ranges::transform(std::span(items).subspan(done, count), rows.begin(), row_of);
      emit(std::as_bytes(std::span(rows).first(count)));
      done += count;
    } while (done < items.size());
  };
  ranks.relay(produce, [&](std::span<const std::byte> bytes) {
    sink({name, type_code<typename Row::value_type>(), std::tuple_size_v<Row>, bytes.size() / sizeof(Row), bytes});
  });
}

template <class Value>
void put_column(const ChunkSink& sink, std::string_view name, const std::vector<Value>& values, const Ranks& ranks) {
  put_rows(
      sink, name, values, [](Value value) { return std::array{value}; }, ranks);
}

void put_floats(const ChunkSink& sink, std::string_view name, const std::vector<double>& values, const Ranks& ranks,
                double scale = 1) {
  put_rows(
      sink, name, values, [scale](double value) { return std::array{static_cast<float>(value * scale)}; }, ranks);
}

void put_count(const ChunkSink& sink, const Cast& cast) {
  put(sink, "particles/N", {static_cast<std::uint32_t>(cast.ranks.sum(cast.size()))});
}

/// A row for each text, padded with zeros.
void put_texts(const ChunkSink& sink, std::string_view name, std::span<const std::string> texts) {
  std::size_t width = 1;
  for (const std::string& text : texts) width = std::max(width, text.size() + 1);
  std::vector<std::int8_t> table(texts.size() * width);
  for (std::size_t row = 0; row < texts.size(); ++row) std::ranges::copy(texts[row], &table[row * width]);
  sink(chunk_part<std::int8_t>(name, table, static_cast<std::uint32_t>(width)));
}

void put_scenery(const ChunkSink& sink, const Scenery& scenery) {
  const Vec2 size = scenery.size.value_or(Vec2{});
  put_texts(sink, "carom/title", std::span(&scenery.title, 1));
  put(sink, "log/size", {size.x, size.y});
  put(sink, "log/periodic", {std::uint8_t{scenery.periodic[0]}, std::uint8_t{scenery.periodic[1]}});
  put(sink, "log/gravity", {scenery.gravity.x, scenery.gravity.y});
  put_rows(sink, "log/walls", scenery.walls, [](const Segment& wall) {
    return std::array{wall.from.x, wall.from.y, wall.to.x, wall.to.y, wall.thickness};
  });
  const auto circle_row = [](const Circle& circle) {
    return std::array{circle.centre.x, circle.centre.y, circle.radius};
  };
  put_rows(sink, "log/pegs", scenery.pegs, circle_row);
  put_rows(sink, "log/rings", scenery.rings, circle_row);
  put_rows(sink, "log/zones", scenery.zones, [](const Zone& zone) {
    const auto [low, high] = zone.region;
    return std::array{low.x, low.y, high.x, high.y, static_cast<double>(zone.kind)};
  });
}

void put_cast(const ChunkSink& sink, const Cast& cast) {
  put_count(sink, cast);
  std::vector<std::string> labels(cast.types.size());
  std::ranges::transform(cast.types, labels.begin(), &BodyType::label);
  if (!labels.empty()) put_texts(sink, "particles/types", labels);
  put_column(sink, "particles/typeid", cast.type_ids, cast.ranks);
  put_floats(sink, "particles/mass", cast.masses, cast.ranks);
  put_floats(sink, "particles/diameter", sphere_radii(cast), cast.ranks, 2);
  put_column(sink, "log/particles/id", cast.ids, cast.ranks);
  put_column(sink, "log/particles/color", cast.colors, cast.ranks);
  std::vector<BlockShape> blocks = cast.blocks;
  for (BlockShape& block : blocks) block.row += cast.first_row;
  put_rows(sink, "log/blocks", cast.ranks.gathered(std::move(blocks)), [](const BlockShape& block) {
    return std::array{static_cast<double>(block.row), block.size.x, block.size.y, block.hollow ? 1.0 : 0.0};
  });
}

void put_totals(const ChunkSink& sink, const Totals& totals) {
  put(sink, "log/collisions", {totals.collisions});
  put(sink, "log/kinetic_energy", {totals.kinetic_energy});
  put(sink, "log/potential_energy", {totals.potential_energy});
  put(sink, "log/momentum", {totals.momentum.x, totals.momentum.y});
}

/// In open space positions are stored as they are, unless the scene is so far off that floats would lose it.
Vec2 choose_origin(const Frame& frame) {
  if (frame.scenery().size) return *frame.scenery().size / 2;
  const Bounds bounds = contents_bounds(frame);
  const bool is_far = !bounds.empty() && taxicab_length(bounds.centre()) > 100 * taxicab_length(bounds.size());
  return is_far ? bounds.centre() : Vec2{};
}

/// The schema has no open space, so there each frame gets a box about the origin that holds everything.
Vec2 box_size(const Frame& frame, Vec2 origin) {
  if (frame.scenery().size) return *frame.scenery().size;
  const Bounds bounds = contents_bounds(frame);
  if (bounds.empty()) return {1, 1};
  return {2 * std::max(bounds.high.x - origin.x, origin.x - bounds.low.x),
          2 * std::max(bounds.high.y - origin.y, origin.y - bounds.low.y)};
}

void put_positions(const ChunkSink& sink, const Frame& frame, Vec2 origin, Vec2 box) {
  // The schema wants -L/2 <= x < L/2, and rounding to a float may reach L/2.
  const auto limit = [&](int axis) {
    const auto half = static_cast<float>(along(box, axis) / 2);
    return frame.scenery().periodic[axis] ? std::nextafter(half, 0.0F) : std::numeric_limits<float>::infinity();
  };
  put_rows(
      sink, "particles/position", frame.positions,
      [origin, x_limit = limit(0), y_limit = limit(1)](Vec2 position) {
        return std::array{std::min(static_cast<float>(position.x - origin.x), x_limit),
                          std::min(static_cast<float>(position.y - origin.y), y_limit), 0.0F};
      },
      frame.ranks());
}

void put_velocities(const ChunkSink& sink, const Frame& frame) {
  put_rows(
      sink, "particles/velocity", frame.velocities,
      [](Vec2 velocity) {
        return std::array{static_cast<float>(velocity.x), static_cast<float>(velocity.y), 0.0F};
      },
      frame.ranks());
}

void put_chains(const ChunkSink& sink, const std::vector<ChainLink>& chains, Vec2 origin) {
  put_rows(sink, "carom/chains", chains, [origin](const ChainLink& link) {
    const auto narrow = [](auto... numbers) { return std::array{static_cast<float>(numbers)...}; };
    return narrow(link.from.x - origin.x, link.from.y - origin.y, link.to.x - origin.x, link.to.y - origin.y,
                  link.force);
  });
}

}  // namespace

void encode_images(const Frame& frame, const ChunkSink& sink) {
  if (!frame.ranks().any(!frame.images.empty())) return;
  put_rows(
      sink, "particles/image", frame.images,
      [](auto laps) {
        return std::array{laps[0], laps[1], 0};
      },
      frame.ranks());
}

void ChunkEncoder::go_on(const Beginning& beginning) {
  has_first_ = true;
  origin_ = beginning.origin;
  first_spins_ = beginning.spins;
}

void ChunkEncoder::encode(const Frame& frame, const ChunkSink& sink) {
  const bool is_first = !std::exchange(has_first_, true);
  const Ranks& ranks = frame.ranks();
  const bool spins = ranks.any(std::ranges::any_of(frame.spins, [](double spin) { return spin != 0; }));
  if (!first_setting_) {
    first_setting_ = frame.setting;
    first_smallest_ = size_range(frame.cast())[0];
  }
  if (is_first) {
    first_spins_ = spins;
    origin_ = choose_origin(frame);
    put(sink, "configuration/dimensions", {std::uint8_t{2}});
  }
  const Vec2 origin = frame.scenery().size ? *frame.scenery().size / 2 : origin_;
  if (is_first || origin != origin_) put(sink, "log/origin", {origin.x, origin.y});
  const Setting& setting = *frame.setting;
  const bool only_moves = setting.moves && !ranks.any(setting.cast.ids != first_setting_->cast.ids ||
                                                      setting.cast.radii != first_setting_->cast.radii);
  const bool has_own_setting = is_first || setting.varies || (frame.setting != first_setting_ && !only_moves);
  if (has_own_setting || setting.moves) put_scenery(sink, frame.scenery());
  if (has_own_setting) {
    put_cast(sink, frame.cast());
  } else if (setting.moves) {
    // It is by this chunk that readers know a frame with a setting of its own.
    put_count(sink, frame.cast());
  }
  put(sink, "configuration/step", {frame.number});
  put(sink, "log/time", {frame.time});
  if (frame.totals) put_totals(sink, *frame.totals);

  const Vec2 box = box_size(frame, origin);
  if (has_own_setting || !frame.scenery().size) {
    // It is by a depth of 0 that HOOMD and freud know a box in the plane.
    put(sink, "configuration/box", {static_cast<float>(box.x), static_cast<float>(box.y), 0.0F, 0.0F, 0.0F, 0.0F});
  }
  put_positions(sink, frame, origin, box);
  const double smallest = frame.setting == first_setting_ ? first_smallest_ : size_range(frame.cast())[0];
  if (std::max(box.x, box.y) / 2 * kFloatRounding > kFloatTolerance * smallest) {
    put_rows(
        sink, "carom/position", frame.positions,
        [](Vec2 position) {
          return std::array{position.x, position.y};
        },
        ranks);
  }
  if (frame.chains) put_chains(sink, *frame.chains, origin);
  if (frame.has_velocities) put_velocities(sink, frame);
  if (spins) {
    put_floats(sink, "log/particles/spin", frame.spins, ranks);
  } else if (has_own_setting || first_spins_) {
    put_rows(
        sink, "log/particles/spin", frame.positions, [](Vec2) { return std::array{0.0F}; }, ranks);
  }
}

}  // namespace carom::frames
