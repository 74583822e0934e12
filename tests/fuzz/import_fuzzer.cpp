// A libFuzzer target for tables, dumps, XYZ and GSD: any bytes give either balls or an InputError that names the file.
// The length of the input picks the keys of the import.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include <carom/errors.hpp>

#include "frames/gsd_reader.hpp"
#include "import/import.hpp"

namespace carom {
namespace {

void expect(bool holds) {
  if (!holds) std::abort();
}

template <class Read>
void try_reading(const std::string& path, const Read& read) {
  try {
    read();
  } catch (const InputError& error) {
    expect(std::string_view(error.what()).starts_with(path));
  }
}

void try_file(const std::string& path, std::size_t choice) {
  Import import{.file = path};
  if (choice % 3 != 0) import.frame = choice % 3 == 1 ? -1 : 1;
  if (choice % 5 == 0) import.columns = {"x", "y", "diameter"};
  if (choice % 7 == 0) import.ignore = {"z", "momenta"};
  WorldSettings world;
  if (choice % 2 == 0) world = {.size = {{10, 8}}, .periodic = {true, false}};
  try_reading(path, [&] {
    const ImportedTable table = read_table(import, {}, world);
    expect(table.balls.size() == table.lines.size() && std::ranges::count(table.lines, 0U) == 0);
  });
  try_reading(path, [&] {
    frames::GsdReader reader(path);
    const frames::Frame frame = reader.frame(reader.size() - 1);
    const frames::Cast& cast = frame.cast();
    for (const std::size_t size : {frame.positions.size(), frame.velocities.size(), frame.spins.size(),
                                   cast.radii.size(), cast.masses.size(), cast.colors.size(), cast.type_ids.size()}) {
      expect(size == cast.size());
    }
    for (const std::uint32_t type : cast.type_ids) expect(type < cast.types.size());
  });
}

}  // namespace
}  // namespace carom

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const int file = memfd_create("table", 0);
  carom::expect(write(file, data, size) == static_cast<ssize_t>(size));
  carom::try_file("/proc/self/fd/" + std::to_string(file), size);
  close(file);
  return 0;
}
