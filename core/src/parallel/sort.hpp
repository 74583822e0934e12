#pragma once

#ifndef CAROM_SERIAL
#include <tbb/parallel_sort.h>
#endif

#include <algorithm>

namespace carom {

template <class Items, class Less>
void sort_in_parallel(Items& items, const Less& less) {
#if defined(CAROM_SERIAL) || defined(__SANITIZE_THREAD__)
  std::sort(items.begin(), items.end(), less);  // The sanitizer cannot see how oneTBB orders its tasks.
#else
  tbb::parallel_sort(items, less);
#endif
}

}  // namespace carom
