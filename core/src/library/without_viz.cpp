// Stands in for viz/ in a build without it.
#include "library/recording.hpp"

namespace carom {

std::unique_ptr<Recording> open_page_recording(const std::string& path, bool /*with_chains*/) {
  throw InputError(path + ": pages and films need the folder viz, which this build left out: configure with " +
                   "-DCAROM_VIZ=ON. Frames in .gsd, .xyz and .csv files work without it");
}

std::unique_ptr<Recording> open_film_recording(const std::string& path, const FilmStyle& /*style*/) {
  return open_page_recording(path, false);
}

}  // namespace carom
