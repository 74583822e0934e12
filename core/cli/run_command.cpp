#include <memory>

#include "checkpoint/container.hpp"
#include "job.hpp"
#include "session.hpp"

namespace carom::cli {

Action declare_run(Command& command) {
  struct Arguments {
    std::string scene;
    RunOptions options;
  };
  const auto arguments = std::make_shared<Arguments>();
  command.option({"SCENE", "", "A .toml file, or the name of a built-in example"}, arguments->scene);
  declare_run_options(command, arguments->options);
  command.footer(
      "Examples:\n"
      "  carom run two-balls --set world.restitution=0.5 --events hits.csv\n"
      "  carom run gas --set fill.0.count=1e5 --until 20 --json\n"
      "\n"
      "Exit status: 0 done; 1 an output could not be written or a check failed; 2 bad input;\n"
      "3 the motion has no continuation, as in a jam; 128 plus its number after a signal.");
  return [arguments] {
    const RunOptions& options = arguments->options;
    return run_session(options, arguments->scene, [&](const SceneOptions& scene_options) {
      if (checkpoint::is_checkpoint(arguments->scene)) {
        throw InputError(arguments->scene + ": is a checkpoint and not a scene: carom resume goes on from it");
      }
      return SceneRun{load_scene(find_scene_for_all(arguments->scene), scene_options), {.title = arguments->scene}};
    });
  };
}

}  // namespace carom::cli
