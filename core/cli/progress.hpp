#pragma once

#include "base/stopwatch.hpp"
#include "world/run.hpp"

namespace carom::cli {

/// A bar with the rate and the time left, on standard error if that is a terminal. A short run shows none.
class ProgressBar : public Observer {
 public:
  ProgressBar(const Engine& engine, double until);
  ~ProgressBar() override { erase(); }

  void after_window(const Engine& engine) override;
  void finish(const Engine& /*engine*/) override { erase(); }

 private:
  void erase();

  bool terminal_;
  double from_;
  double until_;
  Stopwatch watch_;
  double drawn_at_ = 0;  ///< In seconds on the watch; 0 while there is no bar.
  std::int64_t collisions_drawn_;
};

}  // namespace carom::cli
