#include "import/cells.hpp"

#include <csv.h>
#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <new>

namespace carom {
namespace {

std::string_view trimmed(std::string_view cell) {
  constexpr std::array<std::string_view, 3> kBlanks{" ", "\t", "\u00a0"};
  for (const std::string_view blank : kBlanks) {
    while (cell.starts_with(blank)) cell.remove_prefix(blank.size());
    while (cell.ends_with(blank)) cell.remove_suffix(blank.size());
  }
  return cell;
}

/// libcsv's parser, which gathers the cells of one row. No exception passes through its C code.
class RowParser {
 public:
  explicit RowParser(char separator) : by_blanks_(separator == ' ') {
    csv_init(&parser_, CSV_STRICT_FINI);
    csv_set_delim(&parser_, separator);
    // Only the end of a piece ends a row, so that one piece never holds two.
    csv_set_term_func(&parser_, [](unsigned char letter) { return letter == '\n' ? 1 : 0; });
    csv_set_space_func(&parser_, [](unsigned char letter) { return letter == ' ' || letter == '\r' ? 1 : 0; });
  }
  RowParser(const RowParser&) = delete;
  RowParser& operator=(const RowParser&) = delete;
  ~RowParser() { csv_free(&parser_); }

  /// Takes a line with its end, and returns whether a quoted cell is still open.
  bool feed(std::string_view line) {
    fed_ += line.size() + 1;
    if (letters_.size() < fed_) {
      letters_.resize(2 * fed_);
      ends_.reserve(2 * fed_);
    }
    ended_ = false;
    if (by_blanks_ && line.find('\t') != std::string_view::npos) {
      std::ranges::replace(without_tabs_ = line, '\t', ' ');
      line = without_tabs_;
    }
    parse(line);
    if (!line.ends_with('\n')) parse("\n");
    return !ended_ && parser_.quoted != 0;
  }

  /// Valid until the next line is fed.
  Cells take_row() {
    cells_.clear();
    std::size_t start = 0;
    for (const std::size_t end : ends_) {
      const std::string_view cell = trimmed({letters_.data() + start, end - start});
      if (!by_blanks_ || !cell.empty()) cells_.push_back(cell);
      start = end;
    }
    ends_.clear();
    fed_ = 0;
    return cells_;
  }

 private:
  void parse(std::string_view text) {
    const auto end_cell = [](void* cell, std::size_t size, void* self) {
      auto& row = *static_cast<RowParser*>(self);
      const std::size_t start = row.ends_.empty() ? 0 : row.ends_.back();
      std::copy_n(static_cast<const char*>(cell), size, row.letters_.data() + start);
      row.ends_.push_back(start + size);
    };
    const auto end_row = [](int /*letter*/, void* self) { static_cast<RowParser*>(self)->ended_ = true; };
    if (csv_parse(&parser_, text.data(), text.size(), end_cell, end_row, this) != text.size()) throw std::bad_alloc();
  }

  csv_parser parser_{};
  bool by_blanks_;
  bool ended_ = false;
  std::size_t fed_ = 0;  ///< Bounds the letters and the cells of this row.
  std::string without_tabs_;
  std::string letters_;
  std::vector<std::size_t> ends_;
  std::vector<std::string_view> cells_;
};

std::size_t end_of_line(std::string_view text, std::size_t from) {
  return std::min(text.find('\n', from), text.size() - 1) + 1;
}

std::optional<double> plain_number_in(std::string_view cell) {
  double number = 0;
  const auto [end, error] = std::from_chars(cell.begin(), cell.end(), number);
  return error == std::errc() && end == cell.end() ? std::optional(number) : std::nullopt;
}

Passage for_each_row_of_words(Passage passage, const std::function<bool(std::size_t, Cells)>& visit) {
  while (!passage.text.empty()) {
    const std::size_t line = passage.first_line;
    const std::vector<std::string_view> words = words_in(take_line(passage));
    if (!words.empty() && !visit(line, words)) break;
  }
  return passage;
}

}  // namespace

Passage for_each_row(Passage passage, char separator, const std::function<bool(std::size_t, Cells)>& visit) {
  if (separator == kBareWords) return for_each_row_of_words(passage, visit);
  RowParser parser(separator);
  while (!passage.text.empty()) {
    const std::size_t line = passage.first_line;
    for (bool open = true; open; ++passage.first_line) {
      if (passage.text.empty()) throw TableFault{line, "a quotation mark opens a cell, and none closes it"};
      const std::size_t end = end_of_line(passage.text, 0);
      open = parser.feed(passage.text.substr(0, end));
      passage.text.remove_prefix(end);
    }
    const Cells cells = parser.take_row();
    if (!std::ranges::all_of(cells, &std::string_view::empty) && !visit(line, cells)) break;
  }
  return passage;
}

std::vector<Passage> split_between_rows(Passage passage) {
  constexpr std::size_t kBytesPerPart = 1 << 20;
  std::vector<Passage> parts;
  while (!passage.text.empty()) {
    const std::string_view text = passage.text;
    std::size_t end = end_of_line(text, kBytesPerPart);
    // After an odd number of quotes, a line ends within a cell.
    for (auto quotes = std::count(text.begin(), text.begin() + end, '"'); quotes % 2 != 0 && end < text.size();) {
      const std::size_t from = end;
      end = end_of_line(text, from);
      quotes += std::count(text.begin() + from, text.begin() + end, '"');
    }
    parts.push_back({text.substr(0, end), passage.first_line});
    passage = {text.substr(end), passage.first_line + std::count(text.begin(), text.begin() + end - 1, '\n') + 1};
  }
  parts.push_back(passage);
  return parts;
}

std::string_view take_line(Passage& passage) {
  if (passage.text.empty()) return {};
  std::string_view line = passage.text.substr(0, end_of_line(passage.text, 0));
  passage = {passage.text.substr(line.size()), passage.first_line + 1};
  line.remove_prefix(std::min(line.find_first_not_of(kBlankLetters), line.size()));
  return line.substr(0, line.find_last_not_of(kBlankLetters) + 1);
}

Passage take_lines(Passage& passage, std::size_t count) {
  const Passage start = passage;
  for (std::size_t taken = 0; taken < count; ++taken) {
    if (passage.text.empty()) {
      throw TableFault{passage.first_line - 1,
                       fmt::format("the file ends after {} of a frame's {} rows", taken, count)};
    }
    passage = {passage.text.substr(end_of_line(passage.text, 0)), passage.first_line + 1};
  }
  return start.up_to(passage);
}

void skip_empty_lines(Passage& passage) {
  for (Passage rest = passage; !rest.text.empty() && take_line(rest).empty();) passage = rest;
}

std::vector<std::string_view> words_in(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, start);
    words.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return words;
}

std::vector<double> numbers_in(std::string_view text) {
  std::vector<double> numbers;
  for (const std::string_view word : words_in(text)) {
    const std::optional<double> number = number_in(word);
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

std::optional<std::size_t> count_in(std::string_view text) {
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  return error == std::errc() && end == text.end() ? std::optional(count) : std::nullopt;
}

std::optional<double> number_in(std::string_view cell) {
  if (const auto number = plain_number_in(cell)) return number;
  constexpr std::string_view kMinusSign = "\u2212";
  const bool has_minus_sign = cell.starts_with(kMinusSign);
  if (cell.starts_with('+') && !cell.starts_with("+-")) cell.remove_prefix(1);
  std::string plain(cell.substr(has_minus_sign ? kMinusSign.size() - 1 : 0));
  if (has_minus_sign) plain.front() = '-';
  std::ranges::replace(plain, ',', '.');
  return plain_number_in(plain);
}

bool opens_comment(std::string_view cell) {
  const bool has_words =
      std::ranges::any_of(cell, [](char letter) { return letter == ' ' || (letter >= 'a' && letter <= 'z'); });
  const bool is_error =
      cell.size() > 2 && (cell.ends_with('!') || cell.ends_with('?') || cell.starts_with("#N/") || cell == "#NV");
  return cell.starts_with('#') && (has_words || !is_error);
}

bool could_be_thousands(std::string_view number) {
  constexpr std::string_view kDigits = "0123456789";
  number.remove_prefix(std::min(number.find_first_of("0123456789.,"), number.size()));
  const std::size_t mark = number.find_first_not_of(kDigits);
  return mark >= 1 && mark <= 3 && number[0] != '0' && number.size() == mark + 4 &&
         number.find_first_not_of(kDigits, mark + 1) == std::string_view::npos;
}

bool is_utf8(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char letter) { return letter < 0x80; })) return true;
  std::string from(text);
  std::string to(text);
  std::array ends{from.data(), to.data()};
  std::array left{from.size(), to.size()};
  iconv_t converter = iconv_open("UTF-8", "UTF-8");
  iconv(converter, &ends[0], &left[0], &ends[1], &left[1]);
  iconv_close(converter);
  return left[0] == 0;
}

}  // namespace carom
