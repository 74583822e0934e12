// Stands in for viz/cli in a build without it.
#ifndef CAROM_VIZ

#include <carom/errors.hpp>

#include "viz_commands.hpp"

namespace carom::cli {
namespace {

[[noreturn]] void refuse(const std::string& feature) {
  throw InputError(feature + " needs the folder viz, which this build left out: configure with -DCAROM_VIZ=ON. " +
                   "Frames in .gsd, .xyz and .csv files work without it");
}

}  // namespace

void require_viz(const std::string& feature) { refuse(feature); }
int view(const ViewOptions& /*options*/) { refuse("view"); }
int play(const PlayOptions& /*options*/) { refuse("play"); }
int render(const RenderOptions& /*options*/) { refuse("render"); }

std::unique_ptr<Observer> open_page(const std::string& path, const std::string& /*scene*/, const Engine& /*engine*/,
                                    SampleClock /*clock*/, bool /*interval_was_asked*/, bool /*with_chains*/) {
  refuse(path);
}

}  // namespace carom::cli

#endif
