// Fixed geometry: walls, pegs and rings.
#pragma once

namespace carom {

class Fixtures {
 public:
  [[nodiscard]] bool empty() const { return feature_count() == 0; }
  [[nodiscard]] int feature_count() const { return feature_count_; }

 private:
  int feature_count_ = 0;
};

}  // namespace carom
