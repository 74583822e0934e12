#include "narrowphase/masks.hpp"

#include "narrowphase/lanes.hpp"

namespace carom {

namespace hn = lanes::hn;

void Masks::grow() {
  for (auto* column : {&one_, &first_, &bits_}) column->resize(2 * size_ + Proxies::kOverhang);
}

void Masks::drop_empty() {
  const std::array columns{one_.data(), first_.data(), bits_.data()};
  std::size_t kept = kept_;
  for (std::size_t row = kept, size = size_; row < size; row += lanes::kCount) {
    const lanes::Packer keep(
        hn::And(lanes::load(columns[2] + row) != lanes::all(0), hn::FirstN(lanes::kIntTag, size - row)));
    for (std::uint32_t* column : columns) lanes::store(keep(lanes::load(column + row)), column + kept);
    kept += keep.count();
  }
  size_ = kept_ = kept;
}

// Most masks have one bit, so each pass takes the lowest bit of all of them and keeps the few that have more.
std::span<Candidate> Masks::expand(Pairing pairing) {
  const std::uint32_t own_lanes = pairing == Pairing::lane_by_lane ? ~0U : 0;
  const Rows rows = from(0);
  candidates_.clear();
  for (drop_empty(); size_ > 0; drop_empty()) {
    Candidate* candidate = candidates_.room_for(size_);
    for (std::size_t row = 0, size = size_; row < size; ++row) {
      const std::uint32_t bits = rows.bits[row];
      const std::uint32_t lane = std::countr_zero(bits);
      *candidate++ = {rows.one[row] + (lane & own_lanes), rows.first[row] + lane};
      rows.bits[row] = bits & (bits - 1);
    }
    candidates_.end_at(candidate);
    kept_ = 0;
  }
  return candidates_.items();
}

}  // namespace carom
