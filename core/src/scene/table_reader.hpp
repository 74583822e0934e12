// Typed access to one table of a scene. The keys that are asked for are the keys that the table may have.
#pragma once

#include <initializer_list>
#include <utility>

#include <carom/definitions.hpp>

#include "scene/document.hpp"

namespace carom {

/// Every fault is an InputError that begins with the file, the line and the table.
class TableReader {
 public:
  /// `title` names the table as --set does: "world", "ball.3". It is empty for the top level.
  TableReader(const toml::table& table, std::string title) : table_(&table), title_(std::move(title)) {}

  /// Leaves `field` as it is if the key is missing.
  template <class Field>
  void read(std::string_view key, Field& field) {
    if (const toml::node* node = find(key)) convert(key, *node, field);
  }

  template <class Field>
  void require(std::string_view key, Field& field) {
    read(key, field);
    if (missing_.empty() && !table_->contains(key)) missing_ = key;
  }

  /// Reads one of a few words.
  template <class Field, class Value>
  void choose(std::string_view key, Field& field, std::initializer_list<std::pair<std::string_view, Value>> choices) {
    std::vector<std::string_view> words;
    for (const auto& choice : choices) words.push_back(choice.first);
    if (const toml::node* node = find(key)) field = choices.begin()[index_of_word(key, *node, words)].second;
  }

  /// The table [key], or an empty one.
  TableReader table(std::string_view key);
  /// The tables [[key]].
  std::vector<TableReader> tables(std::string_view key);

  /// Refuses a key that nobody asked for, and then a missing one. `others` are tables where a stray key may belong.
  void finish(std::initializer_list<const TableReader*> others = {}) const;

  /// The place of a key's value, or that of the table if it has no such key.
  [[nodiscard]] std::string place(std::string_view key = {}) const;
  [[nodiscard]] std::string remark(std::string_view key, std::string_view cause) const;
  [[noreturn]] void refuse(std::string_view key, std::string_view cause) const;
  [[nodiscard]] const std::string& title() const { return title_; }

 private:
  const toml::node* find(std::string_view key);
  [[nodiscard]] bool knows(std::string_view key) const;
  [[nodiscard]] std::string remark_at(const std::string& place, std::string_view cause) const;
  [[noreturn]] void mismatch(std::string_view key, const toml::node& node, std::string_view wanted) const;
  [[nodiscard]] const toml::array& pair(std::string_view key, const toml::node& node, std::string_view wanted) const;
  [[nodiscard]] std::size_t index_of_word(std::string_view key, const toml::node& node,
                                          std::span<const std::string_view> words) const;

  void convert(std::string_view key, const toml::node& node, bool& field) const;
  void convert(std::string_view key, const toml::node& node, double& field) const;
  void convert(std::string_view key, const toml::node& node, std::int64_t& field) const;
  void convert(std::string_view key, const toml::node& node, std::uint64_t& field) const;
  void convert(std::string_view key, const toml::node& node, std::string& field) const;
  void convert(std::string_view key, const toml::node& node, Color& field) const;
  void convert(std::string_view key, const toml::node& node, Vec2& field) const;
  void convert(std::string_view key, const toml::node& node, std::array<bool, 2>& field) const;
  void convert(std::string_view key, const toml::node& node, Region& field) const;
  void convert(std::string_view key, const toml::node& node, RadiusRange& field) const;
  void convert(std::string_view key, const toml::node& node, std::vector<Vec2>& field) const;
  void convert(std::string_view key, const toml::node& node, std::vector<std::string>& field) const;
  template <class Field>
  void convert(std::string_view key, const toml::node& node, std::optional<Field>& field) const {
    convert(key, node, field.emplace(Field{}));
  }

  const toml::table* table_;
  std::string title_;
  std::vector<std::string_view> known_;
  std::string_view missing_;
};

}  // namespace carom
