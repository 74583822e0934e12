#include "process.hpp"

#include <atomic>
#include <csignal>
#include <ctime>
#include <initializer_list>

namespace carom::cli {
namespace {

std::atomic<int> first_signal = 0;
std::atomic<std::time_t> first_signal_time = 0;

/// `timeout` and some shells send one request twice: to the process and to its group. A lost terminal and a used-up
/// allowance of processor time go on signalling, though nobody insists.
void note_signal(int number) {
  const std::time_t now = std::time(nullptr);
  std::time_t none = 0;
  if (first_signal_time.compare_exchange_strong(none, now)) {
    first_signal = number;
  } else if (now > first_signal_time + 1 && (number == SIGINT || number == SIGTERM)) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
}

}  // namespace

void outlive_closed_pipes() { std::signal(SIGPIPE, SIG_IGN); }

void catch_stop_signals() {
  for (const int number : {SIGINT, SIGTERM, SIGXCPU}) std::signal(number, note_signal);
  // Under nohup, the run is meant to outlive its terminal.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) std::signal(SIGHUP, note_signal);
}

int stop_signal() { return first_signal; }

}  // namespace carom::cli
