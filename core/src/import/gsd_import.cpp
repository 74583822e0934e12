// GSD files, whether Carom or HOOMD wrote them.
#include <fmt/format.h>

#include "gsd/hoomd_frame.hpp"
#include "import/formats.hpp"
#include "import/frame_choice.hpp"
#include "import/rows.hpp"
#include "import/spelling.hpp"

namespace carom {
namespace {

/// Rounding may have moved each of two floats by half a unit in the last place, along both axes.
constexpr double kFloatError = 0x1p-22;
/// Past this, floats are too coarse to say where the balls are, and overlaps are refused.
constexpr double kMostFloatSlack = 0.01;

class GsdImporter {
 public:
  GsdImporter(const Import& import, const HoomdFrame& frame, ImportedTable& table)
      : import_(import), frame_(frame), table_(table) {}

  void read() {
    check_room(frame_.count(), 0);
    read_motion();
    read_looks();
    if (const auto positions = frame_.per_particle("particles/position", 3); positions && wants("z")) {
      check_plane(table_, [&](std::size_t row) { return positions->at(row, 2); });
    }
    set_blocks_apart();
    table_.is_final_state = frame_.is_caroms();
    // Carom's positions are those of its scene.
    if (!frame_.is_caroms()) {
      table_.box = {frame_.box_size() / -2, frame_.box_size(), {true, true}, frame_.is_tilted()};
    } else if (const auto size = frame_.point("log/size"), periodic = frame_.point("log/periodic"); size && periodic) {
      table_.box = {{}, *size, {periodic->x != 0, periodic->y != 0}};
    }
    double least = kInfinity;
    for (const Ball& ball : table_.balls) least = std::min(least, 2 * ball.radius);
    table_.slack = std::fmin(kFloatError * (taxicab_length(frame_.box_size()) / least + 1), kMostFloatSlack);
  }

 private:
  [[nodiscard]] bool wants(std::string_view name) const { return !is_ignored(import_, name); }

  template <class Set>
  void for_each_ball(const Set& set) {
    for (std::size_t row = 0; row < table_.balls.size(); ++row) set(table_.balls[row], row);
  }

  void read_motion() {
    const std::vector<Vec2> positions = frame_.positions({});
    table_.balls.assign(positions.size(), import_.defaults);
    for_each_ball([&](Ball& ball, std::size_t row) {
      ball.position = positions[row];
      table_.lines.push_back(row + 1);
    });
    if (const auto velocities = frame_.velocities()) {
      if (wants("vx")) for_each_ball([&](Ball& ball, std::size_t row) { ball.velocity.x = (*velocities)[row].x; });
      if (wants("vy")) for_each_ball([&](Ball& ball, std::size_t row) { ball.velocity.y = (*velocities)[row].y; });
    }
    if (const auto spins = frame_.spins(); spins && wants("spin")) {
      for_each_ball([&](Ball& ball, std::size_t row) { ball.spin = (*spins)[row]; });
    }
    if (const auto masses = frame_.per_particle("particles/mass"); masses && wants("mass")) {
      for_each_ball([&](Ball& ball, std::size_t row) {
        ball.mass = masses->at(row);
        ball.density.reset();
      });
    }
  }

  void read_looks() {
    if (wants("radius") && wants("diameter")) read_sizes();
    if (const auto colors = frame_.per_particle("log/particles/color");
        colors && frame_.is_caroms() && wants("color")) {
      for_each_ball([&](Ball& ball, std::size_t row) {
        if (const double color = colors->at(row); color >= 0 && color <= 0xffffff)
          ball.color = static_cast<Color>(color);
      });
    }
    const std::vector<std::string> names = frame_.type_names();
    // A lone type tells nothing apart, and "ball" is Carom's word for no name.
    if (!wants("name") || (names.size() == 1 && !frame_.is_caroms())) return;
    if (!std::ranges::all_of(names, is_utf8)) throw TableFault{0, "the name of a type is not in UTF-8"};
    const std::vector<std::uint32_t> types = frame_.type_ids();
    for_each_ball([&](Ball& ball, std::size_t row) {
      if (names[types[row]] != "ball") ball.name = names[types[row]];
    });
  }

  void read_sizes() {
    if (const std::optional<std::string> shape = frame_.other_shape()) {
      throw TableFault{0, fmt::format("holds shapes of the type {}. To take them as balls, give a radius and "
                                      "ignore = [\"diameter\"] under [[import]]",
                                      in_quotes(*shape))};
    }
    if (const auto diameters = frame_.diameters()) {
      for_each_ball([&](Ball& ball, std::size_t row) { ball.radius = (*diameters)[row] / 2; });
    }
  }

  void set_blocks_apart() {
    const GsdChunk blocks = frame_.blocks();
    for (std::size_t block = 0; block < blocks.rows; ++block) {
      const auto row = static_cast<std::size_t>(blocks.at(block));
      table_.blocks.push_back({row + 1, table_.balls[row].position, table_.balls[row].velocity});
      table_.lines[row] = 0;
    }
    close_gaps(table_);
  }

  const Import& import_;
  const HoomdFrame& frame_;
  ImportedTable& table_;
};

}  // namespace

void read_gsd(const Import& import, ImportedTable& table) {
  table.has_lines = false;
  if (!import.columns.empty()) throw TableFault{0, "is a GSD file, which names its own columns: leave columns out"};
  GsdFile file(table.path);
  const HoomdFrame frame(file, choose_frame(import, file.frame_count()));
  GsdImporter(import, frame, table).read();
}

}  // namespace carom
