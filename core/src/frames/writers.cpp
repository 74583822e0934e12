#include "frames/writers.hpp"

#include "base/assert.hpp"
#include "frames/gsd_writer.hpp"
#include "frames/text_writers.hpp"

namespace carom {

std::string extension_of(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension().string();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension;
}

bool frames::has_writer(const std::string& path) {
  const std::string extension = extension_of(path);
  return extension == ".gsd" || extension == ".xyz" || extension == ".csv";
}

std::unique_ptr<frames::FrameWriter> frames::open_writer(const OutputTarget& target, const Ranks& ranks) {
  CAROM_ASSERT(has_writer(target.path));
  const std::string extension = extension_of(target.path);
  if (extension == ".gsd") return std::make_unique<GsdWriter>(target, ranks);
  const OutputTarget own = ranks.leads() ? target : OutputTarget::nowhere();
  if (extension == ".xyz") return std::make_unique<XyzWriter>(own);
  return std::make_unique<CsvWriter>(own);
}

}  // namespace carom
