#pragma once

#include "command.hpp"
#include "verify/verifier.hpp"

namespace carom::cli {

/// --verify. It tells its findings on standard error however the run ends, so that a jam hides none.
class VerifyOption : public verify::Verifier {
 public:
  using Verifier::Verifier;

  void finish(const Engine& engine) override {
    Verifier::finish(engine);
    for (const std::string& finding : verify::word_findings(engine, verdict())) complain("--verify: " + finding);
  }
};

}  // namespace carom::cli
