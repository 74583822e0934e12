// Typed access to one table of a scene. The keys that are asked for are the keys that the table may have.
#pragma once

#include <initializer_list>
#include <utility>

#include "model/keys.hpp"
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

  /// Reads the keys of a definition that stand in this table, but for the one named `except`.
  template <HasKeys Definition>
  void read_keys(Definition& definition, Home home = Home::own, std::string_view except = {}) {
    for_each_key<Definition>([&](const auto& key) {
      if (key.home != home || key.name == except) return;
      read(key.name, definition.*key.member);
      if (key.need == Need::required && missing_.empty() && !table_->contains(key.name)) missing_ = key.name;
    });
  }

  /// The table [key], or an empty one.
  TableReader table(std::string_view key);
  /// The tables [[key]].
  std::vector<TableReader> tables(std::string_view key);

  /// Refuses a key that nobody asked for, and then a missing one. `others` are tables where a stray key may belong.
  void finish(std::initializer_list<const TableReader*> others = {}) const;

  /// The place of a key's value, which may be within a table as in "oscillation.phase", or that of the table if it has
  /// no such key.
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
  void convert(std::string_view key, const toml::node& node, std::array<double, 2>& field) const;
  template <HasKeys Field>
  void convert(std::string_view key, const toml::node& node, Field& field) const {
    if (!node.is_table()) mismatch(key, node, "a table, as in {key = value}");
    TableReader inner(*node.as_table(), title_ + (title_.empty() ? "" : ".") + std::string(key));
    inner.read_keys(field);
    inner.finish();
  }
  template <HasWords Field>
  void convert(std::string_view key, const toml::node& node, Field& field) const {
    field = static_cast<Field>(index_of_word(key, node, words_of(field)));
  }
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
