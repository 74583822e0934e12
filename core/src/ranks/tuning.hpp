// How ranks share a window, and what came of it. Neither changes a bit of the result.
#pragma once

#include "exchange/exchange.hpp"

namespace carom::ranks {

struct Tuning {
  /// How far beyond all that a rank's bodies do its first copies lie, in spacings. Deeper costs more in every window,
  /// and thinner needs more repairs.
  double halo = 4;
  /// A window that needs more is taken back and halved. Each reaches twice as deep as the last.
  int most_repairs = 4;
};

/// Of one rank, in its windows.
struct Statistics {
  std::int64_t copies = 0;
  std::int64_t repairs = 0;     ///< Rounds in which some rank's halo was too thin.
  std::int64_t roll_backs = 0;  ///< Windows that needed too many of those.
  std::int64_t rebalancings = 0;
  Traffic traffic;
};

}  // namespace carom::ranks
