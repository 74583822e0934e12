// The rows of a table in text, as balls. All throw TableFault.
#pragma once

#include "import/columns.hpp"

namespace carom {

/// Takes a header that interpret() has been through.
void read_rows(const Import& import, const Header& header, ImportedTable& table);

/// Refuses more rows than there is memory for.
void check_room(std::size_t rows, std::size_t line);

/// Refuses balls that do not all have one z. Both calls pass over a ball whose line is 0.
void check_plane(const ImportedTable& table, const std::function<double(std::size_t row)>& z_of);
void close_gaps(ImportedTable& table);

}  // namespace carom
