#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

namespace carom {

/// A sum of finite doubles with no rounding, so that the order of its terms cannot matter and a term can be taken back.
class ExactSum {
 public:
  void add(double term) {
    const auto bits = std::bit_cast<std::uint64_t>(term);
    const auto biased = static_cast<int>(bits >> kMantissaBits & 0x7ff);
    const std::uint64_t hidden_bit = biased == 0 ? 0 : std::uint64_t{1} << kMantissaBits;
    const auto mantissa = static_cast<std::int64_t>((bits & ((std::uint64_t{1} << kMantissaBits) - 1)) | hidden_bit);
    const int place = biased == 0 ? 0 : biased - 1;
    bins_[place / kBinBits] += static_cast<Bin>(term < 0 ? -mantissa : mantissa) * (1 << place % kBinBits);
  }

  ExactSum& operator+=(const ExactSum& other) {
    for (int bin = 0; bin < kBinCount; ++bin) bins_[bin] += other.bins_[bin];
    return *this;
  }

  [[nodiscard]] double value() const {
    double sum = 0;
    for (int bin = 0; bin < kBinCount; ++bin) {
      sum += std::ldexp(static_cast<double>(bins_[bin]), bin * kBinBits + kLeastExponent);
    }
    return sum;
  }

  /// The 128-bit integer (high, low) times 2 to the power `exponent`.
  struct Part {
    std::int32_t exponent = 0;
    std::uint64_t low = 0;
    std::int64_t high = 0;
  };

  /// Terms from which add() makes the very same sum again.
  [[nodiscard]] std::vector<Part> parts() const {
    std::vector<Part> parts;
    for (int bin = 0; bin < kBinCount; ++bin) {
      if (bins_[bin] == 0) continue;
      parts.push_back({bin * kBinBits + kLeastExponent, static_cast<std::uint64_t>(bins_[bin]),
                       static_cast<std::int64_t>(bins_[bin] >> 64)});
    }
    return parts;
  }

  /// Returns false for a part that parts() could not have given.
  [[nodiscard]] bool add(const Part& part) {
    const std::int64_t place = std::int64_t{part.exponent} - kLeastExponent;
    if (place < 0 || place / kBinBits >= kBinCount || place % kBinBits != 0) return false;
    bins_[place / kBinBits] += static_cast<Bin>(part.high) << 64 | part.low;
    return true;
  }

 private:
  __extension__ using Bin = __int128;
  static constexpr int kMantissaBits = 52;
  static constexpr int kLeastExponent = -1074;
  /// A term takes up to 53 + 15 bits of a bin, which leaves room for 2^59 terms.
  static constexpr int kBinBits = 16;
  static constexpr int kBinCount = 2048 / kBinBits;

  std::array<Bin, kBinCount> bins_{};
};

}  // namespace carom
