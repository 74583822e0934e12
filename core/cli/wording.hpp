// Numbers and tables for people to read.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace carom::cli {

/// 1,234,567.
std::string grouped(std::int64_t count);
/// "1 ball", "1,000 balls".
std::string counted(std::int64_t count, const std::string& noun);
/// "950", "12.3 k", "4.56 M".
std::string round_count(double count);
/// "0.25 s", "3.5 min", "2.1 h".
std::string round_duration(double seconds);

/// Lines up rows of cells: the first `left_columns` to the left and the others to the right.
std::string aligned(const std::vector<std::vector<std::string>>& rows, std::size_t left_columns = 1);

}  // namespace carom::cli
