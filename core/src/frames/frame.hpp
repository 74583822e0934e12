// A sample of a world as plain data: what frame files hold and pictures are made from.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/plane.hpp"
#include "exchange/ranks.hpp"

namespace carom::frames {

struct Segment {
  Vec2 from;
  Vec2 to;
  double thickness = 0;
};

struct Circle {
  Vec2 centre;
  double radius = 0;
};

/// The region of a source or a sensor, as far as it lies in the box. In open space its corners may be infinite.
struct Zone {
  enum class Kind : std::uint8_t { source, sensor, drain };

  Bounds region;
  Kind kind = Kind::source;
};

/// The world without its bodies.
struct Scenery {
  std::string title;
  std::optional<Vec2> size;  ///< A box from (0, 0), or open space.
  std::array<bool, 2> periodic{};
  Vec2 gravity;
  std::vector<Segment> walls;  ///< Arcs too, as chords, and the sides of the box that oscillate.
  std::vector<Circle> pegs;
  std::vector<Circle> rings;
  std::vector<Zone> zones;

  /// Whether bodies may come or go.
  [[nodiscard]] bool has_turnover() const {
    return std::ranges::any_of(zones, [](const Zone& zone) { return zone.kind != Zone::Kind::sensor; });
  }
};

struct BlockShape {
  std::size_t row = 0;
  Vec2 size;
  bool hollow = false;
};

/// Bodies of one name, or those of one kind that have no name.
struct BodyType {
  std::string label;  ///< The name, or else the kind.
  bool is_name = true;
};

inline constexpr std::int32_t kNoColor = -1;

/// The bodies without their motion: a row for each, in order of id. Over ranks, each has its share of the rows, here
/// and in the frames, and all make the calls that take either together.
struct Cast {
  std::vector<std::int32_t> ids;
  std::vector<double> radii;  ///< 0 for a block.
  std::vector<double> masses;
  std::vector<std::int32_t> colors;  ///< 0xrrggbb, or kNoColor.
  std::vector<std::uint32_t> type_ids;
  std::vector<BodyType> types;
  std::vector<BlockShape> blocks;  ///< In order of row.
  Ranks ranks;
  std::size_t first_row = 0;  ///< Of this rank's, among all. Those of `blocks` count from it.

  [[nodiscard]] std::size_t size() const { return ids.size(); }
};

/// What frames share until a body or a wall is added or removed, unless it moves or grows.
struct Setting {
  Scenery scenery;
  Cast cast;
  bool varies = false;  ///< Bodies come, go or grow, so no frame of a file can rely on the cast of the first.
  bool moves = false;   ///< Nor on its scenery.
};

struct Totals {
  std::int64_t collisions = 0;
  double kinetic_energy = 0;
  double potential_energy = 0;
  Vec2 momentum;
};

/// A lasting contact, from one centre to the other or to the point on something fixed.
struct ChainLink {
  Vec2 from;
  Vec2 to;
  double force = 0;  ///< Along the normal.
};

struct Frame {
  std::shared_ptr<const Setting> setting;
  std::uint64_t number = 0;  ///< Counted from time 0, whenever the file began.
  double time = 0;
  std::optional<Totals> totals;  ///< Other programs' files have none.
  std::vector<Vec2> positions;
  std::vector<Vec2> velocities;
  std::vector<double> spins;   ///< May be empty if nothing spins.
  bool has_velocities = true;  ///< If not, they are all zero, and say nothing of the motion.
  /// The laps that each body has made of a periodic box. Empty where they are not counted.
  std::vector<std::array<std::int32_t, 2>> images;
  /// Where they were asked for. A link across a periodic side is there once for each of its ends.
  std::optional<std::vector<ChainLink>> chains;

  [[nodiscard]] const Scenery& scenery() const { return setting->scenery; }
  [[nodiscard]] const Cast& cast() const { return setting->cast; }
  [[nodiscard]] const Ranks& ranks() const { return setting->cast.ranks; }
  [[nodiscard]] double spin(std::size_t row) const { return spins.empty() ? 0 : spins[row]; }
};

/// Somewhere that frames go. Both calls throw OutputError.
class FrameWriter {
 public:
  FrameWriter() = default;
  FrameWriter(const FrameWriter&) = delete;
  FrameWriter& operator=(const FrameWriter&) = delete;
  virtual ~FrameWriter() = default;

  virtual void write(const Frame& frame) = 0;
  virtual void finish() = 0;
};

/// Round the bodies, the fixed geometry and the sources, but not the box.
Bounds contents_bounds(const Frame& frame);

/// The least and the greatest of the balls' radii and the blocks' half sides. Both are 1 if there is no body.
std::array<double, 2> size_range(const Cast& cast);

/// The radii for programs that know only spheres: a block is the largest ball inside it, and a frame is a point.
std::vector<double> sphere_radii(const Cast& cast);

}  // namespace carom::frames
