#include "exact/tuning.hpp"

#include <initializer_list>

namespace carom::exact {

Statistics& Statistics::operator+=(const Statistics& other) {
  for (const auto count :
       {&Statistics::windows, &Statistics::abandoned_windows, &Statistics::strict_windows, &Statistics::undone_events,
        &Statistics::handed_over_hits, &Statistics::rewinds, &Statistics::served_hits, &Statistics::applied_events,
        &Statistics::batches, &Statistics::search_work}) {
    this->*count += other.*count;
  }
  return *this;
}

}  // namespace carom::exact
