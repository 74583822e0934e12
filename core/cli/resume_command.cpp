#include <memory>

#include "session.hpp"

namespace carom::cli {

Action declare_resume(Command& command) {
  struct Arguments {
    std::string checkpoint;
    RunOptions options{.resumes = true};
  };
  const auto arguments = std::make_shared<Arguments>();
  command.option({"CHECKPOINT", "", "A file that --checkpoint wrote"}, arguments->checkpoint);
  declare_run_options(command, arguments->options);
  command.footer(
      "Name each output again: a file that the run was writing is carried on, and a new one starts at the checkpoint.\n"
      "--set takes world.restitution, world.wall_restitution, run.until and run.measure_from.\n"
      "\n"
      "Example:\n"
      "  carom run cooling --until 100 --series t.csv --checkpoint c.ckpt\n"
      "  carom resume c.ckpt --until 200 --series t.csv --checkpoint c.ckpt");
  return [arguments] {
    const RunOptions& options = arguments->options;
    return run_session(options, arguments->checkpoint, [&](const SceneOptions& scene_options) {
      return load_checkpoint(arguments->checkpoint, scene_options);
    });
  };
}

}  // namespace carom::cli
