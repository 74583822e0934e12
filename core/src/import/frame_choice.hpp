// Which of a file's frames an import takes. Both calls throw TableFault.
#pragma once

#include "import/cells.hpp"
#include "import/import.hpp"

namespace carom {

/// Its place among `count` frames.
std::size_t choose_frame(const Import& import, std::size_t count);

/// The text of the frame, where frames follow each other. `skip_frame` takes one off the front of a passage.
Passage choose_frame(const Import& import, Passage text, const std::function<void(Passage&)>& skip_frame);

}  // namespace carom
