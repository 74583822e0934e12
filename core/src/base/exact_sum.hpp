#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace carom {

/// A sum of finite doubles with no rounding, so that the order of its terms cannot matter and a term can be taken back.
class ExactSum {
 public:
  void add(double term) {
    const auto bits = std::bit_cast<std::uint64_t>(term);
    const auto biased = static_cast<int>(bits >> kMantissaBits & 0x7ff);
    const std::uint64_t hidden_bit = biased == 0 ? 0 : kHiddenBit;
    const auto mantissa = static_cast<std::int64_t>((bits & (kHiddenBit - 1)) | hidden_bit);
    const int place = biased == 0 ? 0 : biased - 1;
    bins_[place / kBinBits] += static_cast<Bin>(term < 0 ? -mantissa : mantissa) * (1 << place % kBinBits);
  }

  /// The same for each of up to 2^15 terms, on whole vectors.
  void add(std::span<const double> terms) {
    std::int32_t largest = 0;
    for (const double term : terms) {
      largest =
          std::max(largest, static_cast<std::int32_t>(std::bit_cast<std::uint64_t>(term) >> kMantissaBits & 0x7ff));
    }
    // Nearly all fall into the bin of the largest, or the one below.
    const std::int64_t upper = std::max((largest - 1) / kBinBits, 1);
    const std::int64_t least_biased = (upper - 1) * kBinBits + 1;
    std::int64_t high = 0;
    std::int64_t low = 0;
    std::int64_t upper_high = 0;
    std::int64_t upper_low = 0;
    std::int64_t left_out = 0;
    for (const double term : terms) {
      const auto bits = std::bit_cast<std::uint64_t>(term);
      const auto place = static_cast<std::int64_t>(bits >> kMantissaBits & 0x7ff) - least_biased;
      const std::uint64_t mantissa = place < 0 ? 0 : (bits & (kHiddenBit - 1)) | kHiddenBit;
      const auto shift = static_cast<std::uint64_t>(place) % kBinBits;
      const std::int64_t sign = -static_cast<std::int64_t>(bits >> 63);
      const std::int64_t own_high = (static_cast<std::int64_t>(mantissa >> 32 << shift) ^ sign) - sign;
      const std::int64_t own_low = (static_cast<std::int64_t>((mantissa & 0xffffffff) << shift) ^ sign) - sign;
      high += own_high;
      low += own_low;
      upper_high += place < kBinBits ? 0 : own_high;
      upper_low += place < kBinBits ? 0 : own_low;
      left_out |= place < 0 ? static_cast<std::int64_t>(bits << 1) : 0;
    }
    bins_[upper] += (static_cast<Bin>(upper_high) << 32) + upper_low;
    bins_[upper - 1] += (static_cast<Bin>(high - upper_high) << 32) + (low - upper_low);
    if (left_out == 0) return;
    const auto least = std::bit_cast<double>(least_biased << kMantissaBits);
    for (const double term : terms) {
      if (std::abs(term) < least) add(term);
    }
  }

  ExactSum& operator+=(const ExactSum& other) {
    for (int bin = 0; bin < kBinCount; ++bin) bins_[bin] += other.bins_[bin];
    return *this;
  }

  [[nodiscard]] double value() const {
    double sum = 0;
    for (int bin = 0; bin < kBinCount; ++bin) {
      if (bins_[bin] != 0) sum += std::ldexp(static_cast<double>(bins_[bin]), bin * kBinBits + kLeastExponent);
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
  static constexpr std::uint64_t kHiddenBit = std::uint64_t{1} << kMantissaBits;
  static constexpr int kLeastExponent = -1074;
  /// A term takes up to 53 + 15 bits of a bin, which leaves room for 2^59 terms.
  static constexpr int kBinBits = 16;
  static constexpr int kBinCount = 2048 / kBinBits;

  std::array<Bin, kBinCount> bins_{};
};

}  // namespace carom
