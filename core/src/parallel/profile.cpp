#include "parallel/profile.hpp"

#include <algorithm>

namespace carom {

std::string_view name_of(Stage stage) {
  constexpr std::array<std::string_view, kStageCount> kNames{
      "broadphase",   "filter", "impacts", "pair_set", "colouring", "update", "undo",
      "small_rounds", "seams",  "tiling",  "other",    "outputs",   "idle"};
  return kNames.at(static_cast<std::size_t>(stage));
}

void Timeline::lap(Stage next) {
  const Clock::time_point now = Clock::now();
  const double elapsed = std::chrono::duration<double>(now - since).count();
  seconds[static_cast<std::size_t>(stage)] += elapsed;
  if (open_tasks == 0 && stage < Stage::outputs) serial_seconds += elapsed;
  stage = next;
  since = now;
}

Profile::Profile(bool trace) : trace_(trace) {
  current_timeline = &join();
  mark(Stage::outputs);
}

void Profile::stop() {
  if (current_timeline != &timelines_.front()) return;
  mark(Stage::idle);
  seconds_ = std::chrono::duration<double>(current_timeline->since - start_).count();
  current_timeline = nullptr;
}

Timeline& Profile::join() {
  const std::scoped_lock lock(mutex_);
  const std::thread::id thread = std::this_thread::get_id();
  const auto known = std::ranges::find(timelines_, thread, &Timeline::thread);
  if (known != timelines_.end()) return *known;
  return timelines_.emplace_back(Timeline{.profile = this, .thread = thread, .since = start_});
}

void InStage::enter(Stage stage, std::string_view span, Marks marks) {
  timeline_ = current_timeline;
  before_ = timeline_->stage;
  timeline_->lap(stage);
  timeline_->held = marks == Marks::ignored;
  span_ = {span, timeline_->since, {}};
}

void InStage::leave() {
  timeline_->held = false;
  timeline_->lap(before_);
  span_.end = timeline_->since;
  if (!span_.name.empty() && timeline_->profile->traces() && timeline_->spans.size() < Timeline::kMostSpans) {
    timeline_->spans.push_back(span_);
  }
}

TaskGroupProfile::Membership::Membership(Profile& profile) {
  if (before_ == nullptr || before_->profile != &profile) current_timeline = &profile.join();
  ++current_timeline->open_tasks;
}

TaskGroupProfile::Membership::~Membership() {
  --current_timeline->open_tasks;
  current_timeline = before_;
}

}  // namespace carom
