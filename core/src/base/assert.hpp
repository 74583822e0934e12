// Checks of what the code takes for granted. Builds with NDEBUG compile them, and do not run them.
#pragma once

#include <cassert>

#ifdef NDEBUG
#define CAROM_ASSERT(...) static_cast<void>(sizeof(!(__VA_ARGS__)))
#else
#define CAROM_ASSERT(...) assert((__VA_ARGS__))
#endif
