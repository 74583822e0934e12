// The judge's findings in words.
#include <fmt/format.h>

#include "verify/verifier.hpp"

namespace carom::verify {
namespace {

std::string name(const Engine& engine, Who who) {
  switch (who.kind) {
    case Who::Kind::body: {
      const auto found = engine.bodies_where([&](const BodyState& body) { return body.id == who.index; });
      return engine.describe(who.index, found.empty() ? Shape::ball : engine.model().species[found[0].species].shape);
    }
    case Who::Kind::box:
      return "the box";
    case Who::Kind::wall:
      return fmt::format("wall {}", who.index);
    case Who::Kind::peg:
      return fmt::format("peg {}", who.index);
    case Who::Kind::ring:
      return fmt::format("ring {}", who.index);
    case Who::Kind::nobody:
      break;
  }
  return "something fixed";
}

std::string what(const Engine& engine, const Finding& finding) {
  const std::string first = name(engine, finding.first);
  const std::string second = name(engine, finding.second);
  switch (finding.offence) {
    case Offence::escape:
      return fmt::format("{} escapes from the box", first);
    case Offence::pass_through:
      return fmt::format("{} passes through {}, {:.3g} widths deep", first, second, finding.size);
    case Offence::overlap:
      return fmt::format("{} overlaps {} by {:.3g} widths", first, second, finding.size);
    case Offence::jump:
      return fmt::format("{} jumps by {:.3g} widths", first, finding.size);
    case Offence::phantom_hit:
      return fmt::format("{} bounces off {} from {:.3g} widths away", first, second, finding.size);
    case Offence::energy:
      break;
  }
  const std::string whose =
      finding.first.kind == Who::Kind::nobody ? "the run" : fmt::format("the hit of {} on {}", first, second);
  return fmt::format("{:.3g} of the energy of {} is not accounted for", finding.size, whose);
}

}  // namespace

std::vector<std::string> word_findings(const Engine& engine, const Verdict& verdict) {
  std::vector<std::string> sentences;
  for (const std::optional<Finding>& finding : verdict.earliest) {
    if (!finding) continue;
    const std::string when = finding->from == finding->until
                                 ? fmt::format("at time {}", finding->from)
                                 : fmt::format("between times {} and {}", finding->from, finding->until);
    sentences.push_back(fmt::format("{}, {}", when, what(engine, *finding)));
  }
  return sentences;
}

}  // namespace carom::verify
