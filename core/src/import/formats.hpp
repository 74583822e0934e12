// The formats that [[import]] reads. Each one in text finds the titles and the rows, and rows.hpp does the rest.
// All throw TableFault.
#pragma once

#include "import/columns.hpp"

namespace carom {

/// The first row that names x and y, if there is one.
std::optional<Header> titled_header(std::string_view text);
/// Cells with commas, semicolons, tabs or blanks between them.
Header table_header(std::string_view text, const Import& import, ImportedTable& table);

bool is_lammps_dump(std::string_view text);
Header lammps_header(std::string_view text, const Import& import, ImportedTable& table);

bool is_xyz(std::string_view text, const Import& import);
Header xyz_header(std::string_view text, const Import& import, ImportedTable& table);

/// Also throws InputError.
void read_gsd(const Import& import, ImportedTable& table);

}  // namespace carom
