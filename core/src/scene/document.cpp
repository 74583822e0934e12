#include "scene/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include <carom/errors.hpp>

#include "import/spelling.hpp"

namespace carom {
namespace {

constexpr std::string_view kOverridePrefix = "--set ";

/// The index of the last character of the string or comment that opens at `start`.
std::size_t end_of_quotation(std::string_view text, std::size_t start) {
  const char opener = text[start];
  if (opener == '#') return std::min(text.find('\n', start), text.size()) - 1;
  const std::string triple(3, opener);
  const std::size_t width = text.substr(start, 3) == triple ? 3 : 1;
  for (std::size_t at = start + width; at < text.size(); ++at) {
    if (text[at] == '\\' && opener == '"') {
      ++at;
    } else if (text.substr(at, width) == triple.substr(0, width)) {
      // Quotes just before the closing three belong to the text.
      return width == 1 ? at : std::min(text.find_first_not_of(opener, at), text.size()) - 1;
    }
  }
  return text.size();
}

/// Keeps from toml++ what it mishandles: it recurses without limit on the parts of a dotted key, and its behaviour is
/// undefined for some letters beyond ASCII, which TOML allows only in strings and comments.
void screen(std::string_view text, std::string_view name) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  int brackets = 0;
  int dots = 0;
  for (std::size_t at = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0; at < text.size(); ++at) {
    const auto refuse = [&](std::string_view cause) {
      throw InputError(fmt::format("{}:{}: {}", name, std::ranges::count(text.substr(0, at), '\n') + 1, cause));
    };
    const char letter = text[at];
    if (static_cast<unsigned char>(letter) > 0x7f) {
      refuse(
          "only ASCII may stand outside quotes and comments: look for a curly quote, a long dash or a no-break "
          "space, and save the file as UTF-8");
    }
    if (letter == '"' || letter == '\'' || letter == '#') at = end_of_quotation(text, at);
    if (letter == '[' || letter == '{') ++brackets;
    if (letter == ']' || letter == '}') --brackets;
    if (letter == '.') ++dots;
    if (letter == ',' || letter == '=' || letter == '\n') dots = 0;
    if (brackets > kMaxNesting || dots >= kMaxNesting)
      refuse(fmt::format("nesting is deeper than the limit of {}", kMaxNesting));
  }
}

toml::table parse_text(const SceneSource& source) {
  if (source.text.size() > kMaxSceneBytes) {
    throw InputError(
        fmt::format("{}: is larger than the limit of {} MiB for a scene", source.name, kMaxSceneBytes >> 20U));
  }
  screen(source.text, source.name);
  try {
    return toml::parse(source.text, source.name);
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}:{}: not valid TOML, at column {}: {}", source.name, error.source().begin.line,
                                 error.source().begin.column, error.description()));
  }
}

/// One KEY=VALUE.
class Override {
 public:
  explicit Override(const std::string& text) : place_(std::string(kOverridePrefix) + text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) refuse("expected KEY=VALUE, as in world.restitution=0.9");
    screen(text.substr(0, equals), place_);
    for (std::size_t start = 0; start <= equals;) {
      const std::size_t end = std::min(text.find('.', start), equals);
      path_.push_back(text.substr(start, end - start));
      start = end + 1;
    }
    holder_ = parse_value(text.substr(equals + 1));
  }

  void apply(toml::table& root) {
    toml::node* parent = &root;
    for (std::size_t step = 0; step + 1 < path_.size(); ++step) parent = &child(*parent, step);
    // Moving a node keeps its source, which copying drops.
    holder_.get("value")->visit([&](auto& value) {
      if (auto* table = parent->as_table()) {
        table->erase(path_.back());
        table->insert(key(path_.back()), std::move(value));
      } else {
        const auto index = static_cast<std::ptrdiff_t>(index_in(*parent, path_.size() - 1));
        parent->as_array()->replace(parent->as_array()->cbegin() + index, std::move(value));
      }
    });
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const { throw InputError(fmt::format("{}: {}", place_, cause)); }

  /// A shell takes the quotes off a string, so whatever is no TOML value stands for itself as a string.
  [[nodiscard]] toml::table parse_value(const std::string& text) const {
    try {
      screen(text, place_);
      if (toml::table parsed = toml::parse("value = " + text, place_); parsed.size() == 1) return parsed;
    } catch (const std::runtime_error&) {  // From either call.
    }
    toml::table holder = toml::parse("value = ''", place_);
    holder.get("value")->as_string()->get() = text;
    return holder;
  }

  [[nodiscard]] toml::key key(const std::string& name) const { return toml::key(name, holder_.source()); }

  [[nodiscard]] std::size_t index_in(const toml::node& parent, std::size_t step) const {
    const std::string& part = path_[step];
    const toml::array* array = parent.as_array();
    if (array == nullptr) refuse(fmt::format("{} is a single value, with no parts", in_quotes(path_[step - 1])));
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), index);
    if (error != std::errc() || end != part.data() + part.size() || index >= array->size()) {
      refuse(fmt::format("{} is a list of {}, counted from 0, and {} is no index into it", in_quotes(path_[step - 1]),
                         array->size(), in_quotes(part)));
    }
    return index;
  }

  toml::node& child(toml::node& parent, std::size_t step) const {
    toml::table* table = parent.as_table();
    if (table == nullptr) {
      const std::size_t index = index_in(parent, step);
      return *parent.as_array()->get(index);
    }
    if (!table->contains(path_[step]) && path_[step + 1].find_first_of("0123456789") == 0) {
      refuse(fmt::format("the scene has no {} to index", in_quotes(path_[step])));
    }
    return table->insert(key(path_[step]), toml::parse("", place_)).first->second;
  }

  std::string place_;
  std::vector<std::string> path_;
  toml::table holder_;  ///< Of the value, under the key "value".
};

}  // namespace

toml::table parse_document(const SceneSource& source, std::span<const std::string> overrides) {
  toml::table root = parse_text(source);
  if (root.empty()) throw InputError(fmt::format("{}: is empty, or all comments", source.name));
  for (const std::string& text : overrides) Override(text).apply(root);
  return root;
}

std::string place_of(const toml::source_region& source) {
  if (!source.path) return "scene";
  return source.path->starts_with(kOverridePrefix) ? *source.path
                                                   : fmt::format("{}:{}", *source.path, source.begin.line);
}

}  // namespace carom
