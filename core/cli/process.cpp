#include "process.hpp"

#include <atomic>
#include <csignal>
#include <ctime>

namespace carom::cli {
namespace {

std::atomic<int> first_signal = 0;
std::atomic<std::time_t> first_signal_time = 0;

/// `timeout` and some shells send one request twice: to the process and to its group.
void note_signal(int number) {
  const std::time_t now = std::time(nullptr);
  std::time_t none = 0;
  if (first_signal_time.compare_exchange_strong(none, now)) {
    first_signal = number;
  } else if (now > first_signal_time + 1) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
}

}  // namespace

void catch_stop_signals() {
  std::signal(SIGINT, note_signal);
  std::signal(SIGTERM, note_signal);
}

int stop_signal() { return first_signal; }

}  // namespace carom::cli
