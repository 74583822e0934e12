#include "scene/table_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include <carom/errors.hpp>

#include "import/spelling.hpp"

namespace carom {
namespace {

/// Where a value was written or, if an override has replaced a part of it, where that was.
const toml::source_region& latest_source(const toml::node& node) {
  if (!node.is_array()) return node.source();
  for (const toml::node& part : *node.as_array()) {
    const toml::source_region& source = latest_source(part);
    if (source.path != node.source().path) return source;
  }
  return node.source();
}

std::string describe(const toml::node& node) {
  if (const auto* text = node.as_string()) return "the text " + in_quotes(text->get());
  if (const auto* array = node.as_array()) return fmt::format("a list of {}", array->size());
  if (const auto* whole = node.as_integer()) return fmt::format("{}", whole->get());
  if (const auto* real = node.as_floating_point()) return fmt::format("{}", real->get());
  if (const auto* truth = node.as_boolean()) return fmt::format("{}", truth->get());
  return node.is_table() ? "a table" : "a date or a time";
}

}  // namespace

TableReader TableReader::table(std::string_view key) {
  static const toml::table kEmpty;
  const toml::node* node = find(key);
  if (node != nullptr && !node->is_table()) mismatch(key, *node, fmt::format("one table, written [{}]", key));
  return {node == nullptr ? kEmpty : *node->as_table(), std::string(key)};
}

std::vector<TableReader> TableReader::tables(std::string_view key) {
  std::vector<TableReader> readers;
  const toml::node* node = find(key);
  if (node == nullptr) return readers;
  const std::string wanted = fmt::format("a list of tables, each written [[{}]]", key);
  if (!node->is_array()) mismatch(key, *node, wanted);
  for (const toml::node& element : *node->as_array()) {
    if (!element.is_table()) mismatch(key, element, wanted);
    readers.emplace_back(*element.as_table(), fmt::format("{}.{}", key, readers.size()));
  }
  return readers;
}

void TableReader::finish(std::initializer_list<const TableReader*> others) const {
  for (const auto& entry : *table_) {
    const std::string_view key = entry.first.str();
    if (knows(key)) continue;
    const auto* home = std::ranges::find_if(others, [&](const TableReader* other) { return other->knows(key); });
    std::string hint = spelling_hint(key, known_);
    if (home != others.end()) {
      hint =
          (*home)->title_.empty() ? "it belongs above the first table" : "it belongs under [" + (*home)->title_ + "]";
    }
    throw InputError(
        remark_at(place_of(entry.first.source()), fmt::format("unknown key {}; {}", in_quotes(key), hint)));
  }
  if (!missing_.empty()) refuse(missing_, fmt::format("{} is missing", missing_));
}

std::string TableReader::place(std::string_view key) const {
  const toml::node* node = key.empty() ? nullptr : table_->at_path(key).node();
  return place_of(node == nullptr ? table_->source() : latest_source(*node));
}

std::string TableReader::remark(std::string_view key, std::string_view cause) const {
  return remark_at(place(key), cause);
}

void TableReader::refuse(std::string_view key, std::string_view cause) const { throw InputError(remark(key, cause)); }

const toml::node* TableReader::find(std::string_view key) {
  known_.push_back(key);
  return table_->get(key);
}

bool TableReader::knows(std::string_view key) const { return std::ranges::find(known_, key) != known_.end(); }

std::string TableReader::remark_at(const std::string& place, std::string_view cause) const {
  return fmt::format("{}: {}{}{}", place, title_, title_.empty() ? "" : ": ", cause);
}

void TableReader::mismatch(std::string_view key, const toml::node& node, std::string_view wanted) const {
  throw InputError(remark_at(place_of(node.source()), fmt::format("{} needs {}, not {}", key, wanted, describe(node))));
}

const toml::array& TableReader::pair(std::string_view key, const toml::node& node, std::string_view wanted) const {
  if (!node.is_array() || node.as_array()->size() != 2) mismatch(key, node, wanted);
  return *node.as_array();
}

std::size_t TableReader::index_of_word(std::string_view key, const toml::node& node,
                                       std::span<const std::string_view> words) const {
  std::string word;
  convert(key, node, word);
  const auto found = std::ranges::find(words, word);
  if (found == words.end())
    refuse(key, fmt::format("{} cannot be {}; {}", key, in_quotes(word), spelling_hint(word, words)));
  return found - words.begin();
}

void TableReader::convert(std::string_view key, const toml::node& node, bool& field) const {
  if (!node.is_boolean()) mismatch(key, node, "true or false");
  field = node.as_boolean()->get();
}

void TableReader::convert(std::string_view key, const toml::node& node, double& field) const {
  if (!node.is_number()) mismatch(key, node, "a number");
  field = node.is_integer() ? static_cast<double>(node.as_integer()->get()) : node.as_floating_point()->get();
}

void TableReader::convert(std::string_view key, const toml::node& node, std::int64_t& field) const {
  double real = 0;
  convert(key, node, real);
  if (real != std::floor(real)) mismatch(key, node, "a whole number");
  if (!node.is_integer() && std::abs(real) >= 0x1p63) mismatch(key, node, "a whole number below 2^63");
  field = node.is_integer() ? node.as_integer()->get() : static_cast<std::int64_t>(real);
}

void TableReader::convert(std::string_view key, const toml::node& node, std::uint64_t& field) const {
  std::int64_t whole = 0;
  convert(key, node, whole);
  if (whole < 0) mismatch(key, node, "a whole number from 0 up");
  field = whole;
}

void TableReader::convert(std::string_view key, const toml::node& node, std::string& field) const {
  if (!node.is_string()) mismatch(key, node, "text in quotes");
  field = node.as_string()->get();
}

void TableReader::convert(std::string_view key, const toml::node& node, Color& field) const {
  const std::optional<Color> color = color_in(node.value_or(std::string_view()));
  if (!color) mismatch(key, node, in_quotes("#rrggbb"));
  field = *color;
}

void TableReader::convert(std::string_view key, const toml::node& node, std::vector<std::string>& field) const {
  if (!node.is_array()) mismatch(key, node, "a list of texts in quotes");
  for (const toml::node& text : *node.as_array()) convert(key, text, field.emplace_back());
}

void TableReader::convert(std::string_view key, const toml::node& node, Vec2& field) const {
  const toml::array& parts = pair(key, node, "two numbers, as in [1, 2]");
  convert(key, parts[0], field.x);
  convert(key, parts[1], field.y);
}

void TableReader::convert(std::string_view key, const toml::node& node, std::array<bool, 2>& field) const {
  const toml::array& parts = pair(key, node, "a value for each axis, as in [true, false]");
  convert(key, parts[0], field[0]);
  convert(key, parts[1], field[1]);
}

void TableReader::convert(std::string_view key, const toml::node& node, std::array<double, 2>& field) const {
  Vec2 both;
  convert(key, node, both);
  field = {both.x, both.y};
}

void TableReader::convert(std::string_view key, const toml::node& node, Region& field) const {
  const toml::array& corners = pair(key, node, "two corners, as in [[0, 0], [20, 10]]");
  convert(key, corners[0], field.low);
  convert(key, corners[1], field.high);
}

void TableReader::convert(std::string_view key, const toml::node& node, RadiusRange& field) const {
  const toml::array* ends = node.is_array() ? &pair(key, node, "a number, or [smallest, largest]") : nullptr;
  convert(key, ends == nullptr ? node : (*ends)[0], field.smallest);
  convert(key, ends == nullptr ? node : (*ends)[1], field.largest);
}

void TableReader::convert(std::string_view key, const toml::node& node, std::vector<Vec2>& field) const {
  if (!node.is_array()) mismatch(key, node, "a list of points, as in [[0, 0], [5, 1]]");
  for (const toml::node& point : *node.as_array()) convert(key, point, field.emplace_back());
}

}  // namespace carom
