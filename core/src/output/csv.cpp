#include "output/csv.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace carom {

CsvText& CsvText::operator<<(double number) {
  std::array<char, 32> digits{};
  // Adding zero turns -0 into 0.
  return cell({digits.data(), std::to_chars(digits.begin(), digits.end(), number + 0.0).ptr});
}

CsvText& CsvText::operator<<(std::string_view text) {
  // Spreadsheets may trim a cell before they look at it.
  const std::string_view trimmed = text.substr(std::min(text.find_first_not_of(" \n\v\f"), text.size()));
  const bool formula = trimmed.find_first_of("=+-@\t\r") == 0;
  if (!formula && text.find_first_of(",;\"\t\r\n") == std::string_view::npos) return cell(text);
  text_ += formula ? "\"'" : "\"";
  for (const char letter : text) text_.append(letter == '"' ? 2 : 1, letter);
  return cell("\"");
}

CsvText& CsvText::cell(std::string_view content) {
  text_ += content;
  text_ += ',';
  return *this;
}

void add_body_cells(CsvText& csv, const Species& species, const BodyState& body) {
  csv << body.id << kind_name(species.shape) << body.position << body.velocity << species.radius << species.mass
      << body.spin;
}

}  // namespace carom
