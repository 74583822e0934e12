#include "program.hpp"

#include <csignal>
#include <cstdlib>
#include <new>

#include <carom/errors.hpp>

#include "job.hpp"

namespace carom::cli {
namespace {

int report(const std::string& message, int status) {
  complain(message);
  return status;
}

/// Other processes may use up the room for threads after it has been tried. oneTBB then throws where nothing can catch.
[[noreturn]] void end_on_uncaught_error() {
  try {
    if (const std::exception_ptr error = std::current_exception()) std::rethrow_exception(error);
  } catch (const std::exception& error) {
    const bool lacks_thread = std::string_view(error.what()).starts_with("pthread_create");
    complain_alone(error.what() + std::string(lacks_thread ? "; give fewer --threads" : ""));
    if (lacks_thread) std::_Exit(kFailed);
  }
  std::abort();
}

}  // namespace

std::vector<Subcommand> spreading_subcommands() {
  return {
      {"run", "Simulate a scene", declare_run},
      {"resume", "Go on from a checkpoint", declare_resume},
      {"bench", "Measure speed and memory over counts and threads", declare_bench},
  };
}

std::vector<Subcommand> all_subcommands() {
  std::vector<Subcommand> all = spreading_subcommands();
  all.insert(all.end(),
             {
                 {"examples", "List the built-in examples, or print one as a scene to edit", declare_examples},
                 {"play", "Make a page in which a scene runs live, to change and to stir", declare_play},
                 {"view", "Make a page that plays a frame file in a browser", declare_view},
                 {"render", "Make a picture or a film from a frame file", declare_render},
                 {"stress", "Try to make fast balls pass through things, before an independent judge", declare_stress},
             });
  return all;
}

int run_program(const std::vector<Subcommand>& subcommands, int argc, const char* const* argv) {
  std::set_terminate(end_on_uncaught_error);
  std::signal(SIGXFSZ, SIG_IGN);  // A file past its size limit then fails like one on a full disk.
  try {
    int status = kDone;
    job().ranks.together([&] { status = parse_command_line(subcommands, argc, argv)(); });
    return status;
  } catch (const InputError& error) {
    return report(error.what(), kBadInput);
  } catch (const MotionError& error) {
    return report(error.what(), kNoContinuation);
  } catch (const std::bad_alloc&) {
    return report("the input needs more memory than this process may use", kBadInput);
  } catch (const std::exception& error) {
    return report(error.what(), kFailed);
  }
}

}  // namespace carom::cli
