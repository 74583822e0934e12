// The kinds of scene in which engines let things pass through.
#pragma once

#include <span>
#include <string_view>

namespace carom::stress {

struct Draft;

struct Family {
  std::string_view name;
  void (*compose)(Draft&);  ///< What it draws may overlap. The world then refuses it, and it is drawn again.
};

std::span<const Family> families();

}  // namespace carom::stress
