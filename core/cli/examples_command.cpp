#include <fmt/format.h>

#include <memory>

#include "command.hpp"
#include "scene/source.hpp"

namespace carom::cli {
namespace {

std::string list_examples() {
  std::size_t width = 0;
  for (const Example& example : examples()) width = std::max(width, example.name.size());
  std::string text;
  for (const Example& example : examples()) text += fmt::format("{:{}}  {}\n", example.name, width, example.title());
  return text;
}

}  // namespace

Action declare_examples(Command& command) {
  const auto name = std::make_shared<std::optional<std::string>>();
  command.option({"[NAME]", "", "The example to print. Without it, all are listed"}, *name);
  command.footer("Examples:\n  carom run cradle\n  carom examples cradle > mine.toml && carom run mine.toml");
  return [name] {
    print(*name ? std::string(find_example(**name).text) : list_examples());
    return kDone;
  };
}

}  // namespace carom::cli
