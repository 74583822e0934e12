// Where the time of a run goes, by thread and stage. With no Profile alive, a mark costs one test of a pointer.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <deque>
#include <mutex>
#include <string_view>
#include <thread>
#include <vector>

namespace carom {

enum class Stage : std::uint8_t {
  broadphase,
  filter,
  impacts,
  pair_set,
  colouring,
  update,
  undo,
  small_rounds,
  seams,
  tiling,
  other,
  outputs,
  idle,
};
inline constexpr std::size_t kStageCount = static_cast<std::size_t>(Stage::idle) + 1;

std::string_view name_of(Stage stage);

class Profile;

/// What one thread has done. Only that thread writes to it.
struct Timeline {
  using Clock = std::chrono::steady_clock;
  /// A trace keeps this many spans for each thread, and then no more.
  static constexpr std::size_t kMostSpans = 500'000;

  struct Span {
    std::string_view name;
    Clock::time_point start, end;
  };

  /// Books the time since the last call to the present stage, and begins another.
  void lap(Stage next);

  Profile* profile = nullptr;
  std::thread::id thread;
  std::array<double, kStageCount> seconds{};
  double serial_seconds = 0;  ///< Of stepping outside any parallel task.
  std::vector<Span> spans;

  Stage stage = Stage::idle;
  Clock::time_point since;
  int open_tasks = 0;
  bool held = false;  ///< Marks are ignored.
};

/// The timeline of this thread, while it works for a run that is profiled.
inline thread_local constinit Timeline* current_timeline = nullptr;  // NOLINT(*-non-const-global-variables)

/// While it lives, records the thread that made it, and every task that this starts through parallel/tasks.hpp.
class Profile {
 public:
  explicit Profile(bool trace);
  Profile(const Profile&) = delete;
  Profile& operator=(const Profile&) = delete;
  ~Profile() { stop(); }

  /// Ends the recording, on the thread that began it.
  void stop();
  /// The calling thread's timeline.
  Timeline& join();

  [[nodiscard]] bool traces() const { return trace_; }
  [[nodiscard]] Timeline::Clock::time_point start() const { return start_; }
  /// Once stopped: the time recorded, and the timelines, the starting thread's first.
  [[nodiscard]] double seconds() const { return seconds_; }
  [[nodiscard]] const std::deque<Timeline>& timelines() const { return timelines_; }

 private:
  bool trace_;
  Timeline::Clock::time_point start_ = Timeline::Clock::now();
  double seconds_ = 0;
  std::mutex mutex_;
  std::deque<Timeline> timelines_;
};

/// From here on, this thread's time goes to `stage`.
inline void mark(Stage stage) {
  if (Timeline* timeline = current_timeline; timeline != nullptr && !timeline->held) timeline->lap(stage);
}

/// Books a scope to a stage, and then returns to the stage before. A scope with a name is also a span of the trace.
class InStage {
 public:
  /// Reading the clock at each mark would slow the smallest pieces of work, so they can ask to be timed as a whole.
  enum class Marks : std::uint8_t { heeded, ignored };

  explicit InStage(Stage stage, std::string_view span = {}, Marks marks = Marks::heeded) {
    if (current_timeline != nullptr && !current_timeline->held) enter(stage, span, marks);
  }
  InStage(const InStage&) = delete;
  InStage& operator=(const InStage&) = delete;
  ~InStage() {
    if (timeline_ != nullptr) leave();
  }

 private:
  void enter(Stage stage, std::string_view span, Marks marks);
  void leave();

  Timeline* timeline_ = nullptr;
  Stage before_ = Stage::idle;
  Timeline::Span span_;
};

/// Carries the profile and the stage of a thread that starts parallel tasks over to them. That thread counts as idle
/// except in the tasks that it runs itself.
class TaskGroupProfile {
 public:
  template <class Task>
  void run(const Task& task, bool as_span) const {
    if (profile_ == nullptr) return task();
    const Membership membership(*profile_);
    const InStage stage(stage_, as_span ? name_of(stage_) : std::string_view{});
    task();
  }

 private:
  class Membership {
   public:
    explicit Membership(Profile& profile);
    Membership(const Membership&) = delete;
    Membership& operator=(const Membership&) = delete;
    ~Membership();

   private:
    Timeline* before_ = current_timeline;
  };

  Profile* profile_ = current_timeline != nullptr ? current_timeline->profile : nullptr;
  Stage stage_ = current_timeline != nullptr ? current_timeline->stage : Stage::idle;
  InStage waiting_{Stage::idle};
};

}  // namespace carom
