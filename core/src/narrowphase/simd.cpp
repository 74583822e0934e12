#include "narrowphase/simd.hpp"

#include <hwy/targets.h>

namespace carom {

std::string simd_name() { return hwy::TargetName(HWY_STATIC_TARGET); }

}  // namespace carom
