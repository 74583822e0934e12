#include "command.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <cmath>

#include <carom/errors.hpp>

#include "import/spelling.hpp"
#include "job.hpp"

namespace carom::cli {
namespace {

CLI::Option* declare(CLI::App& app, const std::string& group, const Usage& usage,
                     const std::function<void(const std::string&)>& take) {
  const bool optional = usage.name.starts_with('[');
  const std::string name = optional ? usage.name.substr(1, usage.name.size() - 2) : usage.name;
  const auto take_all = [take](const CLI::results_t& values) {
    for (const std::string& value : values) take(value);
    return true;
  };
  CLI::Option* option = app.add_option(name, take_all, usage.help)->type_name(usage.value)->group(group);
  return option->required(!optional && !name.starts_with('-'));
}

/// Names the first argument that nothing took, and what may have been meant.
void refuse_extras(const CLI::App& app) {
  std::vector<std::string> extras = app.remaining();
  std::erase(extras, "--");  // It only marks the end of the options.
  if (extras.empty()) return;
  const std::string& word = extras.front();
  std::vector<std::string> names;
  std::string kind = "option";
  if (word.starts_with('-')) {
    for (const CLI::Option* option : app.get_options(&CLI::Option::nonpositional)) names.push_back(option->get_name());
  } else if (app.get_parent() == nullptr) {
    kind = "command";
    for (const CLI::App* subcommand : app.get_subcommands({})) names.push_back(subcommand->get_name());
  } else {
    throw InputError(fmt::format("{} is one argument too many", in_quotes(word)));
  }
  const std::vector<std::string_view> choices(names.begin(), names.end());
  const std::string name = word.substr(0, word.find('='));
  throw InputError(fmt::format("there is no {} {}; {}", kind, in_quotes(name), spelling_hint(name, choices)));
}

Action printing(const std::string& text) {
  return [text] {
    print(text);
    return kDone;
  };
}

}  // namespace

void Command::flag(const std::string& name, const std::string& help, bool& target) {
  app_->add_flag_callback(
          name, [&target] { target = true; }, help)
      ->group(group_);
}

void Command::option(const Usage& usage, std::string& target) {
  declare(*app_, group_, usage, [&target](const std::string& text) { target = text; });
}

void Command::option(const Usage& usage, std::optional<std::string>& target) {
  declare(*app_, group_, usage, [&target](const std::string& text) { target = text; });
}

void Command::option(const Usage& usage, std::vector<std::string>& target) {
  declare(*app_, group_, usage, [&target](const std::string& text) { target.push_back(text); })->take_all();
}

void Command::option(const Usage& usage, std::optional<double>& target) {
  declare(*app_, group_, usage, [&target, usage](const std::string& text) { target = parse_number(usage.name, text); });
}

void Command::option(const Usage& usage, std::optional<std::int64_t>& target, std::int64_t least, std::int64_t most) {
  declare(*app_, group_, usage,
          [=, &target](const std::string& text) { target = parse_whole(usage.name, text, least, most); });
}

void Command::footer(const std::string& text) { app_->footer(text); }

Action parse_command_line(const std::vector<Subcommand>& subcommands, int argc, const char* const* argv) {
  CLI::App app("Carom simulates very many colliding balls in the plane.", job().program);
  app.allow_extras()->require_subcommand(0, 1);
  app.set_help_flag("-h,--help", "Print this help");
  app.set_version_flag("--version", "carom " CAROM_VERSION, "Print the version");
  app.get_formatter()->label("REQUIRED", "");
  app.get_formatter()->column_width(26);
  std::map<std::string, Action> actions;
  for (const Subcommand& subcommand : subcommands) {
    Command command(*app.add_subcommand(subcommand.name, subcommand.summary));
    actions[subcommand.name] = subcommand.declare(command);
  }
  app.footer("Start with `carom examples` and `carom run seven-balls`. Each subcommand has its own --help.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return printing(app.help());
  } catch (const CLI::CallForVersion& version) {
    return printing(fmt::format("{}\n", version.what()));
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; see --help", error.what()));
  }
  refuse_extras(app);
  if (app.get_subcommands().empty()) throw InputError("a subcommand is needed\n\n" + app.help());
  refuse_extras(*app.get_subcommands().front());
  return actions[app.get_subcommands().front()->get_name()];
}

double parse_number(const std::string& option, const std::string& text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) {
    throw InputError(fmt::format("{} needs a finite number, not {}", option, in_quotes(text)));
  }
  return value;
}

std::int64_t parse_whole(const std::string& option, const std::string& text, std::int64_t least, std::int64_t most) {
  std::int64_t whole = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), whole);
  bool is_whole = error == std::errc() && end == text.data() + text.size();
  if (!is_whole) {
    const double real = parse_number(option, text);
    is_whole = real == std::floor(real) && std::abs(real) < 0x1p63;
    if (is_whole) whole = static_cast<std::int64_t>(real);
  }
  if (!is_whole || whole < least || whole > most) {
    throw InputError(
        fmt::format("{} needs a whole number from {} to {}, not {}", option, least, most, in_quotes(text)));
  }
  return whole;
}

void print(const std::string& text) {
  if (!job().ranks.leads()) return;
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw OutputError("standard output cannot be written: " + std::generic_category().message(errno));
  }
}

void complain(const std::string& message) {
  if (job().ranks.leads()) complain_alone(message);
}

void complain_alone(const std::string& message) { std::fputs(("carom: " + message + "\n").c_str(), stderr); }

}  // namespace carom::cli
