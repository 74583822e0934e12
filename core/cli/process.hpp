// Settings of the whole process, which the library leaves to the program that uses it.
#pragma once

#include "parallel/arena.hpp"

namespace carom::cli {

/// A write into a closed pipe then fails like one to a full disk, and does not end the process.
void outlive_closed_pipes();

/// From now on, the first SIGINT, SIGTERM, SIGHUP or SIGXCPU is only noted, so that a run can stop in good order. A
/// later SIGINT or SIGTERM, if it comes two seconds after or more, ends the process at once.
void catch_stop_signals();

/// The signal that asked for a stop, or 0.
int stop_signal();

}  // namespace carom::cli
