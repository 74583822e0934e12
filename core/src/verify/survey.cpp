#include "verify/survey.hpp"

#include <utility>

#include "parallel/tasks.hpp"

namespace carom::verify {
namespace {

using Entry = BoxTree::Entry;

template <class Item, class Value>
double sampled_median(std::span<const Item> items, const Value& value) {
  constexpr std::size_t kSamples = 101;
  std::vector<double> values;
  for (std::size_t index = 0; index < items.size(); index += items.size() / kSamples + 1) {
    values.push_back(value(items[index]));
  }
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

/// A box around a course, with room for its own rounding to doubles.
Bounds bounds_along(const Course& course, Real duration, Vec2 reach) {
  Bounds bounds = Bounds::spanning(narrow(course.position), narrow(course.at(duration)));
  bounds.include(bounds.shifted(narrow(course.sag(duration))));
  return bounds.grown(reach).grown(4 * kSpacing * (taxicab_length(bounds.low) + taxicab_length(bounds.high)));
}

/// Each item is the index of a mover.
BoxTree mover_tree(const Court& court, double from, double until) {
  std::vector<Entry> entries;
  for (const Mover& mover : court.movers) {
    const auto [low, high] = mover.corners(from, until);
    entries.push_back(
        {{Bounds{low, high}.grown(4 * kSpacing * (taxicab_length(low) + taxicab_length(high))), from, until},
         entries.size()});
  }
  return BoxTree(std::move(entries));
}

/// The legs of one stretch of time, in a tree.
class Slice {
 public:
  Slice(const Court& court, std::span<const Leg> legs, double from, double until)
      : court_(court), legs_(legs), from_(from) {
    std::vector<Entry> entries;
    entries.reserve(legs.size());
    for (std::size_t index = 0; index < legs.size(); ++index) {
      const Extent extent{.from = std::max(from, legs[index].from), .until = std::min(until, legs[index].until)};
      if (extent.from < extent.until) entries.push_back({extent, index});
    }
    if (entries.empty()) return;
    if (!court.size) follow_the_crowd(entries);
    for (Entry& entry : entries) entry.extent.place = place_of(entry);
    cut_long(entries);
    tree_ = BoxTree(std::move(entries));
    movers_ = mover_tree(court, from, until);
  }

  /// Whether so many long legs lie across each other that two shorter slices would cost less.
  [[nodiscard]] bool is_tangled() const {
    constexpr std::size_t kSamples = 64;
    constexpr std::size_t kMeanMeetings = 40;
    const std::span<const Entry> entries = tree_.entries();
    if (entries.size() < kSamples * kSamples / 4) return false;
    std::size_t meetings = 0;
    for (std::size_t sample = 0; sample < kSamples; ++sample) {
      const Entry& entry = entries[sample * entries.size() / kSamples];
      if (span_of(entry) < 4 * taxicab_length(build_of(entry).reach())) continue;
      std::size_t own = 0;
      tree_.search(entry.extent, court_.period, 0, [&](const Entry& /*other*/, Vec2 /*shift*/) { ++own; });
      meetings += std::min(own, 8 * kMeanMeetings);  // A few bullets tangle nothing.
    }
    return meetings > kSamples * kMeanMeetings;
  }

  [[nodiscard]] Verdict judge(const BoxTree& obstacles) const {
    constexpr std::size_t kEntriesPerTask = 2048;
    const std::size_t count = tree_.entries().size();
    std::vector<Verdict> verdicts(count / kEntriesPerTask + 1);
    for_each_index(verdicts.size(), [&](std::size_t task) {
      for (std::size_t index = task * kEntriesPerTask; index < std::min(count, (task + 1) * kEntriesPerTask); ++index) {
        judge_pairs(index, verdicts[task]);
        if (court_.shear_speed != 0) judge_pairs_across_shear(tree_.entries()[index], verdicts[task]);
        judge_surroundings(tree_.entries()[index], obstacles, verdicts[task]);
      }
    });
    Verdict sum;
    for (const Verdict& verdict : verdicts) sum += verdict;
    return sum;
  }

 private:
  /// Two parties for a while, and the scales that their overlap is measured by.
  struct Meeting {
    Finding finding;
    double width;
    double blur;

    [[nodiscard]] Passage passage(const Outline& first, const Outline& second, const Course& course) const {
      constexpr double kFinest = 0x1p-40;
      return {first, second, course, Real{finding.until} - finding.from,
              std::max(kFinest * width, rounding_allowance(width, blur) / 64)};
    }
  };

  static double span_of(const Entry& entry) { return taxicab_length(entry.extent.place.size()); }
  /// At its largest.
  [[nodiscard]] Build build_of(const Entry& entry) const {
    return court_.build_at(legs_[entry.item], entry.extent.until);
  }

  /// A cloud that drifts or falls through open space has short legs in the frame that goes with it.
  void follow_the_crowd(std::span<const Entry> entries) {
    const auto drift = [&](int axis) {
      return sampled_median(entries, [&](const Entry& entry) {
        return along(narrow(court_.course_of(legs_[entry.item], from_).velocity), axis);
      });
    };
    frame_ = {.velocity = {drift(0), drift(1)}, .acceleration = widen(court_.gravity)};
  }

  [[nodiscard]] Bounds place_of(const Entry& entry) const {
    const Leg& leg = legs_[entry.item];
    const Course course = court_.course_of(leg, entry.extent.from) - frame_.from(Real{entry.extent.from} - from_);
    return bounds_along(course, Real{entry.extent.until} - entry.extent.from, build_of(entry).reach());
  }

  /// The box around a long, slanting leg is mostly empty, so cut such legs into parts.
  void cut_long(std::vector<Entry>& entries) const {
    constexpr double kMostParts = 16;
    const double longest = 4 * sampled_median(std::span<const Entry>(entries), span_of);
    for (std::size_t index = entries.size(); index-- > 0;) {
      const Entry whole = entries[index];
      const double travel = span_of(whole) - 2 * taxicab_length(build_of(whole).reach());
      const auto parts = static_cast<int>(std::min(kMostParts, travel / longest));
      for (int part = parts - 1; part > 0; --part) {
        Extent& rest = entries[index].extent;
        const double cut = whole.extent.from + (whole.extent.until - whole.extent.from) * part / parts;
        if (cut <= rest.from || cut >= rest.until) continue;
        Entry last{{.from = cut, .until = std::exchange(rest.until, cut)}, whole.item};
        last.extent.place = place_of(last);
        entries.push_back(last);
      }
      if (parts > 1) entries[index].extent.place = place_of(entries[index]);
    }
  }

  /// `course` is that of the first leg from the start of its entry, in the image in which it meets the second.
  void judge_pair(const Entry& entry, const Course& course, const Entry& other_entry, Verdict& verdict) const {
    const Leg& leg = legs_[entry.item];
    const Leg& other = legs_[other_entry.item];
    if (other.id == leg.id) return;
    const Build first = build_of(entry);
    const Build second = build_of(other_entry);
    const Meeting meeting{{.from = std::max(entry.extent.from, other_entry.extent.from),
                           .until = std::min(entry.extent.until, other_entry.extent.until),
                           .first = {Who::Kind::body, std::min(leg.id, other.id)},
                           .second = {Who::Kind::body, std::max(leg.id, other.id)}},
                          std::min(first.width(), second.width()),
                          leg.blur + other.blur};
    const double from = meeting.finding.from;
    const Course seen = course.from(Real{from} - entry.extent.from) - court_.course_of(other, from);
    if (court_.growth_rate == 0)
      return judge_overlap(meeting, meeting.passage(first.outline, second.outline, seen), verdict);
    const Outline both{.radius = court_.builds[leg.build].outline.radius + court_.builds[other.build].outline.radius};
    judge_depths(
        meeting,
        depths_of_growing({both, court_.growth_rate, seen, from, meeting.finding.until}, resolution_of(meeting)),
        verdict);
  }

  void judge_pairs(std::size_t index, Verdict& verdict) const {
    const Entry& entry = tree_.entries()[index];
    const Course course = court_.course_of(legs_[entry.item], entry.extent.from);
    const Vec2 period{court_.period.x, court_.shear_speed == 0 ? court_.period.y : 0};
    tree_.search(entry.extent, period, index + 1, [&](const Entry& other, Vec2 shift) {
      judge_pair(entry, course - Course{widen(-shift)}, other, verdict);
    });
  }

  /// Those of a leg's image in the row below, which slides by.
  void judge_pairs_across_shear(const Entry& entry, Verdict& verdict) const {
    const double from = entry.extent.from;
    const Course course = court_.course_of(legs_[entry.item], from) -
                          Course{{court_.slide_at(from), court_.period.y}, {court_.shear_speed, 0}};
    const Extent image{bounds_along(course, Real{entry.extent.until} - from, build_of(entry).reach()), from,
                       entry.extent.until};
    tree_.search(image, {court_.period.x, 0}, 0, [&](const Entry& other, Vec2 shift) {
      judge_pair(entry, course - Course{widen(-shift)}, other, verdict);
    });
  }

  void judge_surroundings(const Entry& entry, const BoxTree& obstacles, Verdict& verdict) const {
    const Leg& leg = legs_[entry.item];
    const Build build = build_of(entry);
    const auto meeting_with = [&](Who who, double blur) {
      return Meeting{{entry.extent.from, entry.extent.until, Offence::overlap, {Who::Kind::body, leg.id}, who},
                     build.width(),
                     leg.blur + blur};
    };
    const Course course = court_.course_of(leg, entry.extent.from);
    Extent extent = entry.extent;
    if (!court_.size) extent.place = bounds_along(course, Real{extent.until} - extent.from, build.reach());
    obstacles.search(extent, court_.period, 0, [&](const Entry& found, Vec2 shift) {
      const Obstacle& obstacle = court_.obstacles[found.item];
      const Meeting meeting = meeting_with(obstacle.who, obstacle.blur());
      const Course seen = course - Course{obstacle.centre - widen(shift)};
      judge_overlap(meeting, meeting.passage(build.outline, obstacle.outline, seen), verdict);
    });
    movers_.search(extent, court_.period, 0, [&](const Entry& found, Vec2 shift) {
      const Mover& mover = court_.movers[found.item];
      const Meeting meeting = meeting_with(
          mover.who, kSpacing * (taxicab_length(found.extent.place.low) + taxicab_length(found.extent.place.high)));
      Traveller body = court_.traveller(leg, extent.from, extent.until);
      body.course.position = body.course.position + widen(shift);
      judge_depths(meeting, mover.depths(body, resolution_of(meeting)), verdict);
    });
    if (!court_.size || clear_of_sides().contains(extent.place)) return;
    Meeting meeting = meeting_with({Who::Kind::box}, 0);
    const Outline box = court_.box();
    const Real depth =
        court_.has_changing_box()
            ? court_.depth_past_box(court_.traveller(leg, extent.from, extent.until), resolution_of(meeting))
            : deepest_protrusion(meeting.passage(build.outline, box, course - Course{widen(*court_.size / 2)}));
    if (!is_too_deep(meeting, depth, verdict)) return;
    if (2 * depth >= meeting.width) meeting.finding.offence = Offence::escape;
    verdict.note(meeting.finding);
  }

  [[nodiscard]] Bounds clear_of_sides() const {
    const auto swing = [&](int side) { return std::abs(along(court_.sides[side].oscillation.amplitude, side / 2)); };
    return {{swing(0), swing(2)}, *court_.size - Vec2{swing(1), swing(3)}};
  }

  /// To which a depth is found by halving.
  [[nodiscard]] double resolution_of(const Meeting& meeting) const {
    return std::max(std::min(court_.allowed_overlap / 8, 0x1p-10) * meeting.width,
                    rounding_allowance(meeting.width, meeting.blur) / 8);
  }

  void judge_depths(Meeting meeting, Depths depths, Verdict& verdict) const {
    if (!is_too_deep(meeting, depths.deepest, verdict)) return;
    if (depths.deepest > depths.at_the_ends + 2 * resolution_of(meeting))
      meeting.finding.offence = Offence::pass_through;
    verdict.note(meeting.finding);
  }

  void judge_overlap(Meeting meeting, const Passage& passage, Verdict& verdict) const {
    const Real depth = deepest_overlap(passage);
    if (!is_too_deep(meeting, depth, verdict)) return;
    if (flies_through(passage, depth)) meeting.finding.offence = Offence::pass_through;
    verdict.note(meeting.finding);
  }

  /// Also enters the depth in the meeting's finding and in the verdict.
  bool is_too_deep(Meeting& meeting, Real depth, Verdict& verdict) const {
    if (depth <= 0) return false;
    meeting.finding.size = std::min(1.0, static_cast<double>(depth) / meeting.width);
    verdict.worst_overlap = std::max(verdict.worst_overlap, meeting.finding.size);
    return !(depth <= court_.allowance(meeting.width, meeting.blur));
  }

  const Court& court_;
  std::span<const Leg> legs_;
  double from_;
  Course frame_;  ///< Of the places in the tree, from `from_`. In a box it is the world's own.
  BoxTree tree_;
  BoxTree movers_;
};

}  // namespace

BoxTree obstacle_tree(const Court& court) {
  std::vector<Entry> entries;
  for (const Obstacle& obstacle : court.obstacles) {
    constexpr double kEver = 1e300;
    entries.push_back({{bounds_along({obstacle.centre}, 0, obstacle.reach()), -kEver, kEver}, entries.size()});
  }
  return BoxTree(std::move(entries));
}

Verdict survey(const Court& court, const BoxTree& obstacles, std::span<const Leg> legs, double from, double until) {
  const double middle = (from + until) / 2;
  if (const Slice slice(court, legs, from, until); middle == from || middle == until || !slice.is_tangled()) {
    return slice.judge(obstacles);
  }
  Verdict verdict = survey(court, obstacles, legs, from, middle);
  return verdict += survey(court, obstacles, legs, middle, until);
}

}  // namespace carom::verify
