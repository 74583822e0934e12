#pragma once

#include <string>

namespace carom {

/// Reads just past the limit at most, so that a huge file or an endless pipe costs no more than that.
std::string read_file(const std::string& path, std::size_t limit);

}  // namespace carom
