#include "viz_commands.hpp"

namespace carom::cli {

Action declare_play(Command& command) {
  const auto options = std::make_shared<PlayOptions>();
  command.option({"[SCENE]", "", "A .toml file, or a built-in example. Default: two-balls"}, options->scene);
  command.option({"-o,--output", "PAGE.html", "Default: the scene's name, ending in .html, in this folder"},
                 options->output);
  command.footer("The page is one file with the engine inside. It needs no network, and has every example in a menu.");
  return [options] { return play(*options); };
}

Action declare_view(Command& command) {
  const auto options = std::make_shared<ViewOptions>();
  command.option({"FRAMES", "", "A .gsd file, as carom run --frames writes it"}, options->frames);
  command.option({"-o,--output", "PAGE.html", "Default: the name of FRAMES, ending in .html"}, options->output);
  command.option({"--megabytes", "MB", "Leave frames out to keep the page this small. Default: 10"},
                 options->megabytes);
  command.footer("The page is one file that needs no network. It also opens any .gsd file that is dropped on it.");
  return [options] { return view(*options); };
}

Action declare_render(Command& command) {
  constexpr std::int64_t kMostFrames = 1'000'000'000;
  const auto options = std::make_shared<RenderOptions>();
  command.option({"FRAMES", "", "A .gsd file, as carom run --frames writes it"}, options->frames);
  command.option({"-o,--output", "FILE", "A picture (.png), or a film (.gif, .mp4), which needs ffmpeg"},
                 options->output);
  command.option({"--size", "W[xH]", "In pixels. Default: 1000 on the longer side"}, options->size);
  command.option({"--region", "X0,Y0,X1,Y1", "The part of the scene to show. Default: all"}, options->region);
  command.option({"--color", "BY", "own, speed or size. Default: own if there are colours, kinds or few bodies"},
                 options->style.color);
  command.option({"--theme", "NAME", "dark or light. Default: dark"}, options->style.theme);
  command.flag("--arrows", "Draw velocities", options->style.arrows);
  command.flag("--names", "Write the names of bodies on them, or in a key if many share one", options->style.names);
  command.flag("--scale", "Draw a bar of a round length", options->style.scale);
  command.flag("--clock", "Write the simulated time", options->style.clock);
  command.flag("--force-chains", "Draw the forces between bodies, if the run has recorded them",
               options->style.force_chains);
  command.group("Pictures");
  command.option({"--frame", "N", "From 0, or from the end if negative. Default: -1, the last"}, options->frame,
                 -kMostFrames, kMostFrames);
  command.option({"--time", "T", "The frame nearest to this time"}, options->time);
  command.group("Films");
  command.option({"--from", "T", "The time to start at"}, options->from);
  command.option({"--to", "T", "The time to end at"}, options->to);
  command.option({"--every", "N", "Take every Nth frame"}, options->every, 1, kMostFrames);
  command.option({"--fps", "RATE", "Frames a second. Default: 50 for MP4, 25 for GIF"}, options->style.fps);
  command.option({"--speed", "RATIO", "Simulated time for each second of film. Default: show every frame once"},
                 options->style.speed);
  command.footer(
      "Examples:\n"
      "  carom render run.gsd -o start.png --frame 0 --arrows --theme light\n"
      "  carom render run.gsd -o run.mp4 --size 1920x1080 --color speed");
  return [options] { return render(*options); };
}

}  // namespace carom::cli
