#include "frames/text_writers.hpp"

#include <fmt/compile.h>

#include "output/csv.hpp"

namespace carom::frames {
namespace {

/// ASE finds a velocity by dividing momentum by mass, so a driven block needs a finite one.
constexpr double kDrivenMass = 1e30;
constexpr std::int32_t kPlainGrey = 0xb0b0b0;

/// A column of XYZ has no quoting.
std::string as_one_word(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter <= ' ' || letter >= 0x7f; }, '_');
  return text;
}

std::string xyz_heading(const Frame& frame, bool has_blocks, bool has_colors) {
  const Scenery& scenery = frame.scenery();
  Bounds cell = scenery.size ? Bounds{{0, 0}, *scenery.size} : contents_bounds(frame);
  if (cell.empty()) cell = {{0, 0}, {1, 1}};
  const double depth = 2 * size_range(frame.cast())[0];
  return fmt::format(
      "{}\nLattice=\"{} 0 0 0 {} 0 0 0 {}\" Origin=\"{} {} {}\" pbc=\"{} {} F\" Time={} "
      "Properties=species:S:1:pos:R:3:velo:R:3:momenta:R:3:masses:R:1:radius:R:1:spin:R:1:id:I:1:name:S:1{}{}\n",
      frame.ranks().sum(frame.cast().size()), cell.size().x, cell.size().y, depth, cell.low.x, cell.low.y, -depth / 2,
      scenery.periodic[0] ? 'T' : 'F', scenery.periodic[1] ? 'T' : 'F', frame.time, has_blocks ? ":kind:S:1" : "",
      has_colors ? ":color:R:3" : "");
}

Species species_of(const Cast& cast, std::size_t row) {
  if (cast.radii[row] > 0) return {.radius = cast.radii[row], .mass = cast.masses[row]};
  const BlockShape& block = *std::ranges::lower_bound(cast.blocks, row, {}, &BlockShape::row);
  return {
      .radius = length(block.size / 2), .mass = cast.masses[row], .shape = block.hollow ? Shape::frame : Shape::block};
}

/// Writes the text that `text_of` gives for each row of all ranks.
template <class TextOf>
void write_lines(OutputFile& file, const Cast& cast, const TextOf& text_of) {
  constexpr std::size_t kBytesAtOnce = 1 << 18;
  const auto produce = [&](const Ranks::Emit& emit) {
    std::string lines;
    for (std::size_t row = 0; row < cast.size(); ++row) {
      lines += text_of(row);
      if (lines.size() < kBytesAtOnce && row + 1 < cast.size()) continue;
      emit(std::as_bytes(std::span(lines)));
      lines.clear();
    }
  };
  cast.ranks.relay(produce, [&](std::span<const std::byte> bytes) {
    file.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  });
  file.flush();
}

}  // namespace

void XyzWriter::write(const Frame& frame) {
  const Cast& cast = frame.cast();
  const bool has_colors =
      cast.ranks.any(std::ranges::any_of(cast.colors, [](std::int32_t color) { return color != kNoColor; }));
  const bool has_blocks = cast.ranks.any(!cast.blocks.empty());
  const std::vector<double> radii = sphere_radii(cast);
  file_.write(xyz_heading(frame, has_blocks, has_colors));
  fmt::memory_buffer line;
  write_lines(file_, cast, [&](std::size_t row) {
    const double mass = cast.masses[row] == kInfinity ? kDrivenMass : cast.masses[row];
    const Vec2 position = frame.positions[row];
    const Vec2 velocity = frame.velocities[row];
    line.clear();
    fmt::format_to(fmt::appender(line), FMT_COMPILE("X {} {} 0 {} {} 0 {} {} 0 {} {} {} {} {}"), position.x, position.y,
                   velocity.x, velocity.y, mass * velocity.x, mass * velocity.y, mass, radii[row], frame.spin(row),
                   cast.ids[row], as_one_word(cast.types[cast.type_ids[row]].label));
    if (has_blocks) line.append(std::string_view(cast.radii[row] > 0 ? " ball" : " block"));
    if (has_colors) {
      const auto color = static_cast<unsigned>(cast.colors[row] == kNoColor ? kPlainGrey : cast.colors[row]);
      for (const unsigned shift : {16U, 8U, 0U})
        fmt::format_to(fmt::appender(line), " {:.3g}", (color >> shift & 255U) / 255.0);
    }
    line.push_back('\n');
    return std::string_view(line.data(), line.size());
  });
}

CsvWriter::CsvWriter(const OutputTarget& target) : file_(target, fmt::format("time,name,{}\n", kBodyColumns)) {}

void CsvWriter::write(const Frame& frame) {
  const Cast& cast = frame.cast();
  CsvText csv;
  write_lines(file_, cast, [&](std::size_t row) {
    const BodyType& type = cast.types[cast.type_ids[row]];
    csv.clear();
    csv << frame.time << (type.is_name ? type.label : "");
    add_body_cells(csv, species_of(cast, row),
                   {frame.positions[row], frame.velocities[row], frame.spin(row), cast.ids[row]});
    csv.end_row();
    return csv.text();
  });
}

}  // namespace carom::frames
