#include "exact/tuning.hpp"

#include <algorithm>

namespace carom::exact {

void Statistics::note_pair_set(std::size_t size, double load) {
  largest_pair_set = std::max(largest_pair_set, static_cast<std::int64_t>(size));
  pair_set_load = std::max(pair_set_load, load);
}

Statistics& Statistics::operator+=(const Statistics& other) {
  for (const auto count :
       {&Statistics::windows, &Statistics::abandoned_windows, &Statistics::cut_windows, &Statistics::strict_windows,
        &Statistics::windows_ahead, &Statistics::undone_events, &Statistics::handed_over_hits,
        &Statistics::shared_joins, &Statistics::blocked_undos, &Statistics::rewinds, &Statistics::restored_tiles,
        &Statistics::kept_sorts, &Statistics::served_hits, &Statistics::applied_events, &Statistics::batches,
        &Statistics::search_work, &Statistics::candidates}) {
    this->*count += other.*count;
  }
  largest_batch = std::max(largest_batch, other.largest_batch);
  note_pair_set(other.largest_pair_set, other.pair_set_load);
  return *this;
}

}  // namespace carom::exact
