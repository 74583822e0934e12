// Which writer a file's name asks for.
#pragma once

#include "frames/frame.hpp"
#include "output/output_file.hpp"

namespace carom {

/// In lower case, with its dot.
std::string extension_of(const std::string& path);

namespace frames {

/// Whether the name ends in .gsd, .xyz or .csv.
bool has_writer(const std::string& path);
/// For such a name. Throws OutputError.
std::unique_ptr<FrameWriter> open_writer(const OutputTarget& target, const Ranks& ranks = {});

}  // namespace frames
}  // namespace carom
