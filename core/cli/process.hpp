// Settings of the whole process, which the library leaves to the program that uses it.
#pragma once

#include "parallel/arena.hpp"

namespace carom::cli {

/// From now on, the first SIGINT or SIGTERM is only noted, so that a run can stop in good order. A later one, if it
/// comes two seconds after or more, ends the process at once.
void catch_stop_signals();

/// The signal that asked for a stop, or 0.
int stop_signal();

}  // namespace carom::cli
