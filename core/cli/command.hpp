// What the subcommands of `carom` share. Each lives in a file of its own, and program.cpp lists them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

// CLI11 is slow to compile, so only command.cpp includes it.
namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace carom::cli {

inline constexpr int kDone = 0;
inline constexpr int kFailed = 1;  ///< An output could not be written, or a check failed.
inline constexpr int kBadInput = 2;
inline constexpr int kNoContinuation = 3;
inline constexpr int kSignalStatus = 128;  ///< A shell reports death by a signal as this plus its number.

/// How an option appears in --help. A name without dashes is a required positional argument, or in [brackets] one
/// that may be left out.
struct Usage {
  std::string name;
  std::string value;  ///< What stands for its value: FILE, N.
  std::string help;
};

/// Declares the options of one subcommand. The variables that they fill must outlive the parsing.
class Command {
 public:
  explicit Command(CLI::App& app) : app_(&app) {}

  /// The heading in --help for the options that follow.
  void group(const std::string& heading) { group_ = heading; }
  void flag(const std::string& name, const std::string& help, bool& target);
  void option(const Usage& usage, std::string& target);
  void option(const Usage& usage, std::optional<std::string>& target);
  /// May be given several times.
  void option(const Usage& usage, std::vector<std::string>& target);
  /// A finite number.
  void option(const Usage& usage, std::optional<double>& target);
  /// A whole number in a range, written as 100000 or 1e5.
  void option(const Usage& usage, std::optional<std::int64_t>& target, std::int64_t least, std::int64_t most);
  /// Text for the end of --help.
  void footer(const std::string& text);

 private:
  CLI::App* app_;
  std::string group_ = "Options";
};

/// Does the work of a subcommand, and returns the exit status. An Error that it throws becomes a message and a status.
using Action = std::function<int()>;

struct Subcommand {
  std::string name;
  std::string summary;
  Action (*declare)(Command&);
};

/// Parses the command line. The action that it returns may be to print help. Throws InputError.
Action parse_command_line(const std::vector<Subcommand>& subcommands, int argc, const char* const* argv);

/// The number that the value of `option` spells. Each throws InputError.
double parse_number(const std::string& option, const std::string& text);
std::int64_t parse_whole(const std::string& option, const std::string& text, std::int64_t least, std::int64_t most);

/// Writes to standard output, on the leader. Throws OutputError.
void print(const std::string& text);
/// Writes a line to standard error, on the leader,
void complain(const std::string& message);
/// or on any rank, where the others cannot be told.
void complain_alone(const std::string& message);

Action declare_run(Command& command);
Action declare_resume(Command& command);
Action declare_examples(Command& command);
Action declare_bench(Command& command);
Action declare_play(Command& command);
Action declare_view(Command& command);
Action declare_render(Command& command);
Action declare_stress(Command& command);

}  // namespace carom::cli
