#pragma once

#include <memory>
#include <optional>
#include <string>

#include <carom/world.hpp>

namespace carom {

/// How a film looks. Each field is the option of `carom render` of the same name, and has its default.
struct FilmStyle {
  std::optional<int> width;  ///< In pixels, as --size gives them.
  std::optional<int> height;
  std::optional<Region> region;
  std::optional<std::string> color;  ///< "own", "speed" or "size".
  std::optional<std::string> theme;  ///< "dark" or "light".
  bool arrows = false;
  bool names = false;
  bool scale = false;
  bool clock = false;
  std::optional<double> fps;
  std::optional<double> speed;  ///< Simulated time for each second of film. Without it, every frame is shown once.
  bool force_chains = false;    ///< A page and a .gsd file take this too.
};

/// Writes frames of a world to a file whose name ends in .gsd, .xyz, .csv, .html, .mp4 or .gif.
/// Every call throws InputError or OutputError.
class Recorder {
 public:
  explicit Recorder(const std::string& path, const FilmStyle& style = {});
  Recorder(Recorder&& other) noexcept;
  Recorder& operator=(Recorder&& other) noexcept;
  /// Closes, and cannot tell of a failure.
  ~Recorder();

  /// Adds the world as it stands.
  void frame(const World& world);
  /// Only now is a page or a film written. Returns a notice if a page had to leave frames out, and else "".
  std::string close();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace carom
