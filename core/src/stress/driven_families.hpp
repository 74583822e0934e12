// The families whose fixtures move. In each, `speed` is that of the fastest surface.
#pragma once

namespace carom::stress {

struct Draft;

void fast_bat(Draft& draft);
void shaker(Draft& draft);
void turning_gap(Draft& draft);

}  // namespace carom::stress
