// What the library asks of a system that has files.
#include <emscripten/heap.h>

#include <carom/errors.hpp>

#include "import/import.hpp"
#include "model/limits.hpp"

namespace carom {

/// Half, so that there is room for a copy of the start.
std::int64_t memory_limit() { return static_cast<std::int64_t>(emscripten_get_heap_max() / 2); }
std::int64_t memory_left() { return memory_limit() - static_cast<std::int64_t>(*emscripten_get_sbrk_ptr()); }

ImportedTable read_table(const Import& import, const std::filesystem::path& /*folder*/,
                         const WorldSettings& /*world*/) {
  throw InputError(import.file +
                   ": a page cannot read files. Give this scene to carom play, which lists the balls in it");
}

}  // namespace carom
