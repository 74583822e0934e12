// What the tests of drives share.
#pragma once

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "measure/summary.hpp"
#include "support/scenes.hpp"
#include "verify/verifier.hpp"

namespace carom::test {

inline constexpr std::array kBothSolvers{"run.solver='exact'", "run.solver='contact'"};

/// Runs a scene to its end before the judge, who must find nothing. Returns why it stopped short, if it did.
inline std::string run_judged(Scene& scene) {
  verify::Verifier verifier(scene.engine);
  const std::string stop =
      message_of<MotionError>([&] { run_until(scene.engine, *scene.run.until, std::array<Observer*, 1>{&verifier}); });
  EXPECT_THAT(verify::word_findings(scene.engine, verifier.verdict()), testing::IsEmpty());
  return stop == "no error" ? "" : stop;
}

inline Engine judged(const std::string& text, const std::vector<std::string>& overrides = {}) {
  Scene scene = scene_from(text, overrides);
  EXPECT_EQ(run_judged(scene), "");
  return std::move(scene.engine);
}

inline double work_of(const Engine& engine) { return engine.tally().work.value(); }

}  // namespace carom::test
