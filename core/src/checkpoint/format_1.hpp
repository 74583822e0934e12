#pragma once

#include "checkpoint/container.hpp"

namespace carom::checkpoint {

/// Rewrites the sections of a file in format 1 as format 2 has them.
void upgrade_format_1(SectionReader& file);

}  // namespace carom::checkpoint
