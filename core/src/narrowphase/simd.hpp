#pragma once

#include <string>

namespace carom {

/// The vector instructions that the engine was built for, as Highway names them.
std::string simd_name();

}  // namespace carom
