#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "bench.hpp"
#include "wording.hpp"

namespace carom::cli {
namespace {

// The edges of the plotting area, in pixels.
constexpr double kLeft = 70;
constexpr double kRight = 550;
constexpr double kTop = 64;
constexpr double kBottom = 320;
/// Okabe and Ito's colours, which colour-blind readers can tell apart.
constexpr std::array kColours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"};

std::string escaped(const std::string& text) {
  std::string safe;
  for (const char letter : text) {
    const bool control = static_cast<unsigned char>(letter) < ' ';
    safe += letter == '&'   ? "&amp;"
            : letter == '<' ? "&lt;"
            : letter == '>' ? "&gt;"
                            : std::string(1, control ? ' ' : letter);
  }
  return safe;
}

std::string label(double x, double y, std::string_view anchor, const std::string& text,
                  std::string_view fill = "#333") {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" fill="{}">{}</text>)"
                     "\n",
                     x, y, anchor, fill, escaped(text));
}

std::string rule(double x1, double y1, double x2, double y2) {
  return fmt::format(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" stroke="#ddd"/>)"
                     "\n",
                     x1, y1, x2, y2);
}

/// Counts by their logarithm across, and rates from zero upwards.
class Axes {
 public:
  explicit Axes(const std::vector<BenchRow>& rows) {
    const auto [fewest, most] = std::ranges::minmax(rows, {}, &BenchRow::balls);
    first_decade_ = static_cast<int>(std::floor(std::log10(fewest.balls)));
    last_decade_ = std::max(first_decade_ + 1, static_cast<int>(std::ceil(std::log10(most.balls))));
    const double top =
        std::max(1.0, std::ranges::max(rows, {}, &BenchRow::collisions_per_second).collisions_per_second());
    const double decade = std::pow(10, std::floor(std::log10(top)));
    step_ = top > 5 * decade ? 2 * decade : top > 2 * decade ? decade : decade / 2;
    steps_ = static_cast<int>(std::ceil(top / step_));
  }

  [[nodiscard]] double x(double balls) const {
    return std::lerp(kLeft, kRight, (std::log10(balls) - first_decade_) / (last_decade_ - first_decade_));
  }
  [[nodiscard]] double y(double rate) const { return std::lerp(kBottom, kTop, rate / (step_ * steps_)); }

  [[nodiscard]] std::string draw() const {
    std::string svg = label((kLeft + kRight) / 2, kBottom + 44, "middle", "balls");
    svg += label(12, kTop - 16, "start", "collisions per second");
    for (int decade = first_decade_; decade <= last_decade_; ++decade) {
      const double at = x(std::pow(10, decade));
      svg += rule(at, kTop, at, kBottom) + label(at, kBottom + 20, "middle", fmt::format("1e{}", decade));
    }
    for (int step = 0; step <= steps_; ++step) {
      const double at = y(step * step_);
      svg += rule(kLeft, at, kRight, at) + label(kLeft - 8, at + 4, "end", round_count(step * step_));
    }
    return svg;
  }

 private:
  int first_decade_;
  int last_decade_;
  double step_;
  int steps_;
};

}  // namespace

std::string plot_bench(const std::string& title, const std::vector<BenchRow>& rows) {
  const Axes axes(rows);
  std::map<int, std::map<std::int64_t, double>> lines;
  for (const BenchRow& row : rows) lines[row.threads][row.balls] = row.collisions_per_second();

  std::string svg = R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 660 380" width="660" height="380" )"
                    R"(font-family="sans-serif" font-size="13">)"
                    "\n"
                    R"(<rect width="660" height="380" fill="#fff"/>)"
                    "\n";
  svg += label(12, 22, "start", title, "#000") + axes.draw();
  std::size_t number = 0;
  for (const auto& [threads, rates] : lines) {
    const char* const colour = kColours.at(number % kColours.size());
    std::string points;
    for (const auto& [balls, rate] : rates) {
      const double x = axes.x(static_cast<double>(balls));
      points += fmt::format("{:.1f},{:.1f} ", x, axes.y(rate));
      svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3.5" fill="{}"/>)"
                         "\n",
                         x, axes.y(rate), colour);
    }
    svg += fmt::format(R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="2"/>)"
                       "\n",
                       points, colour);
    const auto from_top = static_cast<double>(lines.size() - number++);
    svg += label(kRight + 16, kTop + 18 * from_top, "start", counted(threads, "thread"), colour);
  }
  return svg + "</svg>\n";
}

}  // namespace carom::cli
