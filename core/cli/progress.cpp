#include "progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "wording.hpp"

namespace carom::cli {
namespace {

constexpr double kSecondsBetweenDraws = 0.2;
constexpr int kBarWidth = 16;

std::int64_t collisions_of(const Engine& engine) {
  return engine.tally().pair_collisions + engine.tally().wall_collisions;
}

/// A line that wrapped could not be drawn over.
void draw_line(const std::string& line) {
  winsize window{};
  const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
  std::fputs(fmt::format("\r{}\x1b[K", line.substr(0, known ? window.ws_col - 1 : line.size())).c_str(), stderr);
}

}  // namespace

ProgressBar::ProgressBar(const Engine& engine, double until)
    : terminal_(engine.ranks().leads() && isatty(STDERR_FILENO) != 0),
      from_(engine.time()),
      until_(until),
      collisions_drawn_(collisions_of(engine)) {}

void ProgressBar::after_window(const Engine& engine) {
  if (!terminal_) return;
  const double seconds = watch_.seconds();
  if (seconds < drawn_at_ + kSecondsBetweenDraws) return;
  const double done = (engine.time() - from_) / (until_ - from_);
  const double rate = static_cast<double>(collisions_of(engine) - collisions_drawn_) / (seconds - drawn_at_);
  draw_line(fmt::format("[{:.<{}}] {:3.0f}%  t = {:.5g}  {} collisions/s  {} left",
                        std::string(static_cast<std::size_t>(done * kBarWidth), '#'), kBarWidth, std::floor(100 * done),
                        engine.time(), round_count(rate), round_duration(seconds * (1 - done) / done)));
  drawn_at_ = seconds;
  collisions_drawn_ = collisions_of(engine);
}

void ProgressBar::erase() {
  if (drawn_at_ > 0) draw_line("");
  drawn_at_ = 0;
}

}  // namespace carom::cli
