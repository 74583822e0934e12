#pragma once

#include <malloc.h>

namespace carom {

/// What the process has allocated and not freed. With a glibc before 2.33, it wraps round at 4 GB.
inline double allocated_bytes() {
#if __GLIBC_PREREQ(2, 33)
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
#else
  const struct mallinfo heap = mallinfo();
  return static_cast<double>(static_cast<unsigned>(heap.uordblks)) + static_cast<unsigned>(heap.hblkhd);
#endif
}

}  // namespace carom
