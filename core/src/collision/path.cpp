#include "collision/path.hpp"

#include <array>
#include <utility>

#include "model/fixtures.hpp"

namespace carom {
namespace {

struct Span {
  double begin;
  double end;
};

/// The root of a function that falls through zero within a span. It returns its value and its slope.
template <class Function>
double falling_root(Span span, const Function& function) {
  constexpr int kMostSteps = 200;
  double time = span.begin;
  for (int step = 0; step < kMostSteps; ++step) {
    const auto [value, slope] = function(time);
    if (value == 0) break;
    (value > 0 ? span.begin : span.end) = time;
    const double next = time - value / slope;
    if (std::abs(next - time) <= 0.5 * kRounding * time) return std::clamp(next, span.begin, span.end);
    const double middle = span.begin + 0.5 * (span.end - span.begin);
    if (middle == span.begin || middle == span.end) break;
    time = next > span.begin && next < span.end ? next : middle;
  }
  return time;
}

/// A parabola against a circle. The squared distance is a quartic in time. Its inflections, which a quadratic gives,
/// part its turning points, and those part its roots.
class ArcAndCircle {
 public:
  /// `side` is 1 outside the circle and -1 within.
  ArcAndCircle(const Path& path, double radius, double side) : path_(path), radius_(radius), side_(side) {}

  [[nodiscard]] double delay(std::span<const Vec2> shoulders) const {
    const Span window = time_near();
    if (!(window.begin < window.end)) return kInfinity;
    const Span bends = inflections();
    double begin = window.begin;
    for (const double cut : {bends.begin, bends.end, window.end}) {
      const double end = std::min(cut, window.end);
      if (end <= begin) continue;
      const double hit = hit_within({begin, end}, !shoulders.empty());
      if (hit < kInfinity && is_exposed(shoulders, path_.at(hit))) return hit;
      begin = end;
    }
    return kInfinity;
  }

 private:
  /// Outside this span the path is to one side of the circle, or has fallen past it for good.
  [[nodiscard]] Span time_near() const {
    const double reach = side_ > 0 ? 1.0625 * radius_ : 2 * std::max(radius_, length(path_.position)) + 4 * path_.slack;
    const Vec2 down = path_.acceleration / length(path_.acceleration);
    const Quadratic height = path_.beyond(-down, -reach);
    if (height.value < 0 && height.rate <= 0) return {0, 0};
    const double fallen = closing_delay(height, 0);
    const double place = cross(down, path_.position);
    const double drift = cross(down, path_.velocity);
    if (drift == 0) return {0, std::abs(place) < reach ? fallen : 0};
    const double ahead = drift > 0 ? -place : place;
    return {std::max(0.0, (ahead - reach) / std::abs(drift)), std::min(fallen, (ahead + reach) / std::abs(drift))};
  }

  /// The roots of |velocity|^2 + position . acceleration, or zeros.
  [[nodiscard]] Span inflections() const {
    const double a = 1.5 * dot(path_.acceleration, path_.acceleration);
    const double half_b = 1.5 * dot(path_.velocity, path_.acceleration);
    const double c = dot(path_.velocity, path_.velocity) + dot(path_.position, path_.acceleration);
    const double discriminant = half_b * half_b - a * c;
    if (!(discriminant > 0)) return {0, 0};
    const double q = -(half_b + std::copysign(std::sqrt(discriminant), half_b));
    return {std::min(q / a, c / q), std::max(q / a, c / q)};
  }

  /// The first hit in a span with no inflection, and so with one turning point at most.
  [[nodiscard]] double hit_within(Span span, bool is_tip) const {
    const bool closes_first = gap_slope(span.begin).first < 0;
    const bool closes_last = gap_slope(span.end).first < 0;
    if (!closes_first && !closes_last) return kInfinity;
    if (!closes_first) span.begin = falling_root(span, [&](double time) { return gap_slope(time); });
    const double first_gap = gap_at(span.begin);
    // A body that lies pressed into a wall slides past its tip, and an approach of rounding size is no hit. Elsewhere,
    // grazes must not add up from flight to flight.
    const bool approaches = side_ > 0 && !is_tip && -gap_slope(span.begin).first > path_.least_speed * radius_;
    const double graze = (approaches ? 0 : std::min(first_gap, 0.0)) - path_.slack;
    if (!closes_last) {
      // The search for the nearest approach can end at any point that is deep enough.
      span.end = falling_root(span, [&](double time) {
        const auto [slope, bend] = gap_slope(time);
        return std::pair{gap_at(time) < graze ? 0 : -slope, -bend};
      });
    }
    if (!(gap_at(span.end) < graze)) return kInfinity;
    if (first_gap <= 0) return span.begin;
    return falling_root(span, [&](double time) {
      const double distance = length(path_.at(time));
      return std::pair{side_ * (distance - radius_), gap_slope(time).first / distance};
    });
  }

  /// The rate at which the gap grows, times the distance; and the rate at which that does.
  [[nodiscard]] std::pair<double, double> gap_slope(double time) const {
    const Vec2 position = path_.at(time);
    const Vec2 velocity = path_.velocity_at(time);
    return {side_ * dot(position, velocity), side_ * (dot(velocity, velocity) + dot(position, path_.acceleration))};
  }

  [[nodiscard]] double gap_at(double time) const { return side_ * (length(path_.at(time)) - radius_); }

  const Path& path_;
  double radius_;
  double side_;
};

}  // namespace

double entry_delay(const Path& path, double radius, std::span<const Vec2> shoulders) {
  if (path.acceleration != Vec2{}) return ArcAndCircle(path, radius, 1).delay(shoulders);
  const double approach = -dot(path.position, path.velocity);
  if (approach <= path.least_speed * radius) return kInfinity;
  const double distance_squared = dot(path.position, path.position);
  const double speed_squared = dot(path.velocity, path.velocity);
  const double miss = cross(path.position, path.velocity);
  const bool overlapping = distance_squared < radius * radius;
  // A body that lies pressed into a wall slides past its tip. Elsewhere, grazes must not add up from flight to flight.
  const double graze = (overlapping && !shoulders.empty() ? std::sqrt(distance_squared) : radius) - path.slack;
  if (graze <= 0 || miss * miss >= graze * graze * speed_squared) return kInfinity;
  const double root = std::sqrt(radius * radius * speed_squared - miss * miss);
  const double delay = overlapping ? 0 : (distance_squared - radius * radius) / (root + approach);
  return is_exposed(shoulders, path.at(delay)) ? delay : kInfinity;
}

double exit_delay(const Path& path, double radius) {
  if (path.acceleration != Vec2{}) return ArcAndCircle(path, radius, -1).delay({});
  const double speed_squared = dot(path.velocity, path.velocity);
  if (speed_squared == 0) return kInfinity;
  const double outward = dot(path.position, path.velocity);
  const double miss = cross(path.position, path.velocity);
  const double root = std::sqrt(std::max(radius * radius * speed_squared - miss * miss, 0.0));
  if (outward <= 0) return (root - outward) / speed_squared;
  const double room = std::max(radius * radius - dot(path.position, path.position), 0.0);
  // The root is at least twice the second term, but rounding is all that is left of it on a path along the ring.
  return room / std::max(root + outward, std::sqrt(room * speed_squared) / 2);
}

}  // namespace carom
