// The pages and films of a Recorder.
#include <fmt/format.h>
#include <unistd.h>

#include <numeric>

#include "film.hpp"
#include "library/recording.hpp"
#include "output/output_file.hpp"
#include "page_recorder.hpp"

namespace carom::viz {
namespace {

[[noreturn]] void refuse_empty(const std::string& path) {
  throw OutputError(fmt::format("{}: was not written, as no frame has been recorded", path));
}

class PageRecording final : public Recording {
 public:
  PageRecording(std::string path, bool with_chains) : path_(std::move(path)), with_chains_(with_chains) {}

  void add(const Engine& engine, const std::string& title, Since since) override {
    if (!recorder_) {
      recorder_.emplace(title, engine, SampleClock({}, 0, 0), Page::Limit{Page::kAskedMegabytes}, with_chains_);
    } else if (since != Since::advanced) {
      recorder_->note_edit(since == Since::replaced ? std::optional(title) : std::nullopt);
    }
    recorder_->add(engine);
  }

  std::string finish() override {
    if (!recorder_) refuse_empty(path_);
    recorder_->finish_at_last_frame();
    OutputFile file(path_, OutputFile::Mode::whole);
    file.write(recorder_->page().text());
    file.close();
    return recorder_->page().thinning_notice();
  }

 private:
  std::string path_;
  bool with_chains_;
  std::optional<PageRecorder> recorder_;
};

/// A film's view and colours follow from all its frames, so they wait in a temporary file.
class FilmRecording final : public Recording {
 public:
  FilmRecording(std::string path, FilmStyle style) : path_(std::move(path)), style_(std::move(style)) {
    check_style(style_, path_, "");
    std::error_code error;
    std::string name = std::filesystem::temp_directory_path(error) / "carom-XXXXXX.gsd";
    if (error || !Descriptor(mkstemps(name.data(), 4))) fail_to_write(name, error ? error.value() : errno);
    spool_ = name;
    frames_ = open_frame_recording(spool_, style_.force_chains);
  }
  ~FilmRecording() override {
    if (!spool_.empty()) unlink(spool_.c_str());
  }

  void add(const Engine& engine, const std::string& title, Since since) override {
    frames_->add(engine, title, since);
    ++count_;
  }

  std::string finish() override {
    if (count_ == 0) refuse_empty(path_);
    frames_->finish();
    std::vector<std::size_t> all(count_);
    std::iota(all.begin(), all.end(), 0);
    try {
      frames::GsdReader reader(spool_);
      render_film(reader, std::move(all), style_, path_);
    } catch (const Error& error) {
      throw OutputError(
          fmt::format("{}. The frames are kept in {}, for carom render", error.what(), std::exchange(spool_, "")));
    }
    return "";
  }

 private:
  std::string path_;
  FilmStyle style_;
  std::string spool_;
  std::unique_ptr<Recording> frames_;
  std::size_t count_ = 0;
};

}  // namespace
}  // namespace carom::viz

namespace carom {

std::unique_ptr<Recording> open_page_recording(const std::string& path, bool with_chains) {
  return std::make_unique<viz::PageRecording>(path, with_chains);
}

std::unique_ptr<Recording> open_film_recording(const std::string& path, const FilmStyle& style) {
  return std::make_unique<viz::FilmRecording>(path, style);
}

}  // namespace carom
