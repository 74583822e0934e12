#include "profile_report.hpp"

#include <fmt/format.h>

#include <numeric>

#include "contact/solver.hpp"
#include "exact/solver.hpp"
#include "output/output_file.hpp"
#include "wording.hpp"

namespace carom::cli {
namespace {

constexpr auto kIdle = static_cast<std::size_t>(Stage::idle);
constexpr auto kOutputs = static_cast<std::size_t>(Stage::outputs);

std::vector<ProfileReport::Count> counts_of(const exact::Statistics& statistics) {
  const auto count = [](std::int64_t value) { return static_cast<double>(value); };
  return {{"windows", count(statistics.windows)},
          {"abandoned_windows", count(statistics.abandoned_windows)},
          {"cut_windows", count(statistics.cut_windows)},
          {"strict_windows", count(statistics.strict_windows)},
          {"candidates", count(statistics.candidates)},
          {"hits", count(statistics.served_hits)},
          {"events", count(statistics.applied_events)},
          {"undone_events", count(statistics.undone_events)},
          {"handed_over_hits", count(statistics.handed_over_hits)},
          {"colours", count(statistics.batches)},
          {"mean_batch", count(statistics.applied_events) / count(std::max<std::int64_t>(statistics.batches, 1))},
          {"largest_batch", count(statistics.largest_batch)},
          {"largest_pair_set", count(statistics.largest_pair_set)},
          {"pair_set_load", statistics.pair_set_load}};
}

std::vector<ProfileReport::Count> counts_of(const contact::Statistics& statistics) {
  return {{"slices", static_cast<double>(statistics.slices)},
          {"substeps", static_cast<double>(statistics.substeps)},
          {"listed_contacts", static_cast<double>(statistics.listed_contacts)},
          {"lasting_contacts", static_cast<double>(statistics.lasting_contacts)},
          {"hits", static_cast<double>(statistics.hits)},
          {"local_steps", static_cast<double>(statistics.local_steps)},
          {"relistings", static_cast<double>(statistics.relistings)}};
}

}  // namespace

ProfileReport report_profile(const Profile& profile, const Engine& engine) {
  const auto* solver = engine.solver_as<exact::Solver>();
  ProfileReport report{.counts = solver != nullptr ? counts_of(solver->statistics())
                                                   : counts_of(engine.solver_as<contact::Solver>()->statistics())};
  // A thread that never got a task has no timeline, and was idle throughout.
  report.idle_seconds.assign(std::max<std::size_t>(engine.threads(), profile.timelines().size()), profile.seconds());
  auto idle = report.idle_seconds.begin();
  for (const Timeline& timeline : profile.timelines()) {
    for (std::size_t stage = 0; stage < kIdle; ++stage) {
      report.stage_seconds.at(stage) += timeline.seconds.at(stage);
      *idle -= timeline.seconds.at(stage);
    }
    ++idle;
  }
  report.stage_seconds[kIdle] = std::accumulate(report.idle_seconds.begin(), report.idle_seconds.end(), 0.0);
  const Timeline& first = profile.timelines().front();
  const double stepping = profile.seconds() - first.seconds[kOutputs];
  report.serial_share = stepping > 0 ? first.serial_seconds / stepping : 0;
  return report;
}

std::string as_text(const ProfileReport& report) {
  const double total = std::accumulate(report.stage_seconds.begin(), report.stage_seconds.end(), 0.0);
  std::vector<std::vector<std::string>> stages{{"stage", "thread seconds", "share"}};
  const auto add_stage = [&](const std::string& name, double seconds) {
    stages.push_back({name, fmt::format("{:.3f}", seconds), fmt::format("{:.1f} %", 100 * seconds / total)});
  };
  for (std::size_t stage = 0; stage < kIdle; ++stage) {
    const double seconds = report.stage_seconds.at(stage);
    if (seconds > 0) add_stage(std::string(name_of(static_cast<Stage>(stage))), seconds);
  }
  for (std::size_t thread = 0; thread < report.idle_seconds.size(); ++thread) {
    add_stage(fmt::format("idle, thread {}", thread), report.idle_seconds[thread]);
  }
  std::vector<std::vector<std::string>> counts;
  for (const auto& [name, value] : report.counts) {
    const auto whole = static_cast<std::int64_t>(value);
    counts.push_back({name, static_cast<double>(whole) == value ? grouped(whole) : fmt::format("{:.2f}", value)});
  }
  counts.push_back({"serial_share", fmt::format("{:.2f} %", 100 * report.serial_share)});
  return fmt::format("\n{}\n{}", aligned(stages), aligned(counts));
}

void write_trace(const Profile& profile, const ProfileReport& report, const std::string& path) {
  OutputFile file(path, OutputFile::Mode::whole);
  const auto microseconds = [](auto duration) { return std::chrono::duration<double, std::micro>(duration).count(); };
  file.write("{\"traceEvents\":[\n");
  int thread = 0;
  for (const Timeline& timeline : profile.timelines()) {
    ++thread;
    file.write(fmt::format(R"({{"ph":"M","pid":1,"tid":{},"name":"thread_name","args":{{"name":"thread {}"}}}},)"
                           "\n",
                           thread, thread - 1));
    for (const Timeline::Span& span : timeline.spans) {
      file.write(fmt::format(R"({{"ph":"X","pid":1,"tid":{},"name":"{}","ts":{:.3f},"dur":{:.3f}}},)"
                             "\n",
                             thread, span.name, microseconds(span.start - profile.start()),
                             microseconds(span.end - span.start)));
    }
  }
  std::string totals = fmt::format(R"("serial_share":{})", report.serial_share);
  for (std::size_t stage = 0; stage < kStageCount; ++stage) {
    totals += fmt::format(R"(,"{}_seconds":{})", name_of(static_cast<Stage>(stage)), report.stage_seconds.at(stage));
  }
  for (const auto& [name, value] : report.counts) totals += fmt::format(R"(,"{}":{})", name, value);
  file.write(fmt::format(R"({{"ph":"X","pid":1,"tid":1,"name":"run","ts":0,"dur":{:.3f},"args":{{{}}}}})"
                         "\n]}}\n",
                         1e6 * profile.seconds(), totals));
  file.close();
}

}  // namespace carom::cli
