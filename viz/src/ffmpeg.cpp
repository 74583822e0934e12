// Films through ffmpeg. It gets pictures on its standard input and writes to a nameless file, so no shell is involved,
// none of the user's text reaches it, and an interrupted run leaves nothing behind.
#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

#include <carom/errors.hpp>

#include "encoders.hpp"
#include "output/output_file.hpp"
#include "survey.hpp"

namespace carom::viz {
namespace {

/// A GIF's 256 colours are chosen from this many of its frames.
constexpr std::size_t kPaletteFrames = 16;

[[noreturn]] void fail(std::string_view doing, int error = errno) {
  throw OutputError(fmt::format("cannot {}: {}", doing, std::generic_category().message(error)));
}

/// A temporary file that a child process inherits.
class Scratch {
 public:
  Scratch() {
    std::error_code error;
    std::string name = std::filesystem::temp_directory_path(error) / "carom-XXXXXX";
    if (error) fail("use the temporary folder, which TMPDIR names", error.value());
    const int descriptor = mkstemp(name.data());
    if (descriptor >= 0 && unlink(name.c_str()) == 0) file_.reset(fdopen(descriptor, "rb"));
    if (!file_) fail("make the temporary file " + name);
  }

  [[nodiscard]] std::string name() const { return fmt::format("/dev/fd/{}", fileno(file_.get())); }

  void copy_to(const std::filesystem::path& path) const {
    OutputFile output(path, OutputFile::Mode::whole);
    std::array<char, 1U << 16U> buffer{};
    while (const std::size_t length = std::fread(buffer.data(), 1, buffer.size(), file_.get())) {
      output.write({buffer.data(), length});
    }
    if (std::ferror(file_.get()) != 0) fail("read a temporary file");
    output.close();
  }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

class Ffmpeg {
 public:
  explicit Ffmpeg(std::vector<std::string> arguments) {
    // A socket and not a pipe: writing to it can fail without a signal.
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail("start ffmpeg");
    std::vector<char*> pointers(arguments.size() + 1);
    std::ranges::transform(arguments, pointers.begin(), [](std::string& argument) { return argument.data(); });
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    const int error = posix_spawnp(&process_, "ffmpeg", &actions, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    input_ = ends[0];
    if (error == 0) return;
    close(input_);
    if (error != ENOENT) fail("start ffmpeg", error);
    throw OutputError(
        "a film needs ffmpeg, which is not on the PATH: install it (apt install ffmpeg), or render a .png");
  }
  Ffmpeg(const Ffmpeg&) = delete;
  Ffmpeg& operator=(const Ffmpeg&) = delete;
  ~Ffmpeg() {
    if (input_ >= 0) end();
  }

  /// False if ffmpeg has stopped reading.
  [[nodiscard]] bool feed(std::span<const std::uint8_t> bytes) const {
    while (!bytes.empty()) {
      const ssize_t sent = send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (sent < 0) return false;
      bytes = bytes.subspan(sent);
    }
    return true;
  }

  /// Whether it did its work.
  bool end() {
    close(std::exchange(input_, -1));
    int status = 0;
    return waitpid(process_, &status, 0) == process_ && status == 0;
  }

 private:
  pid_t process_ = 0;
  int input_ = -1;
};

void encode(const Film& film, std::size_t most_frames, std::initializer_list<std::string> output_arguments,
            std::string_view advice = "") {
  std::vector<std::string> arguments{"ffmpeg",
                                     "-loglevel",
                                     "error",
                                     "-y",
                                     "-f",
                                     "rawvideo",
                                     "-pixel_format",
                                     "rgb24",
                                     "-video_size",
                                     fmt::format("{}x{}", film.width, film.height),
                                     "-framerate",
                                     fmt::format("{}", film.frames_per_second),
                                     "-i",
                                     "-"};
  arguments.insert(arguments.end(), output_arguments);
  Ffmpeg ffmpeg(std::move(arguments));
  const bool fed = std::ranges::all_of(spread(film.frame_count, most_frames),
                                       [&](std::size_t frame) { return ffmpeg.feed(film.paint(frame).rgb()); });
  if (!ffmpeg.end() || !fed) throw OutputError(fmt::format("ffmpeg failed, and the film was not written{}", advice));
}

}  // namespace

void write_gif(const Film& film, const std::filesystem::path& path) {
  // In a single pass, ffmpeg would hold every frame until it had the palette.
  const Scratch palette;
  encode(film, kPaletteFrames, {"-vf", "palettegen", "-c:v", "png", "-f", "image2pipe", palette.name()});
  const Scratch gif;
  encode(film, film.frame_count,
         {"-f", "png_pipe", "-i", palette.name(), "-lavfi", "paletteuse=dither=none:diff_mode=rectangle", "-f", "gif",
          gif.name()});
  gif.copy_to(path);
}

void write_mp4(const Film& film, const std::filesystem::path& path) {
  const Scratch mp4;
  // Left to itself, an ffmpeg without libx264 takes an encoder that smears small balls.
  encode(film, film.frame_count,
         {"-c:v", "libx264", "-vf", "scale=out_color_matrix=bt709", "-colorspace", "bt709", "-pix_fmt", "yuv420p",
          "-crf", "20", "-movflags", "+faststart", "-f", "mp4", mp4.name()},
         ". An .mp4 needs an ffmpeg that has the encoder libx264; a .gif does not");
  mp4.copy_to(path);
}

}  // namespace carom::viz
