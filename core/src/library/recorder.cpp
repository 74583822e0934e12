#include <fmt/format.h>

#include "frames/writers.hpp"
#include "library/provenance.hpp"
#include "library/recording.hpp"
#include "output/output_claim.hpp"
#include "world/world_state.hpp"

namespace carom {
namespace {

class FrameRecording final : public Recording {
 public:
  FrameRecording(const std::string& path, bool with_chains)
      : writer_(frames::open_writer(path)), has_images_(extension_of(path) == ".gsd"), with_chains_(with_chains) {}

  void add(const Engine& engine, const std::string& title, Since since) override {
    if (since == Since::replaced) sampler_.emplace(title, with_chains_);
    sampler_->sample(engine, frame_);
    frame_.images.clear();
    if (has_images_ && engine.model().box.is_periodic()) count_images(engine);
    writer_->write(frame_);
    ++frame_.number;
  }

  std::string finish() override {
    writer_->finish();
    return "";
  }

 private:
  void count_images(const Engine& engine) {
    const Box& box = engine.model().box;
    const Laps laps = engine.laps();
    frame_.images.resize(engine.body_count());
    engine.visit_unwrapped_bodies([&](std::span<const BodyState> bodies) {
      for (const BodyState& body : bodies) {
        const Laps::Count made = laps.of(body.id);
        const Laps::Count beyond = Laps::nearest(box, body.position - box.wrapped(body.position));
        frame_.images[engine.bodies().row_of(body.id)] = {static_cast<std::int32_t>(made[0] + beyond[0]),
                                                          static_cast<std::int32_t>(made[1] + beyond[1])};
      }
    });
  }

  std::unique_ptr<frames::FrameWriter> writer_;
  bool has_images_;
  bool with_chains_;
  std::optional<frames::Sampler> sampler_;
  frames::Frame frame_;
};

bool is_plain(const FilmStyle& style) {
  return !(style.width || style.height || style.region || style.color || style.theme || style.arrows || style.names ||
           style.scale || style.clock || style.fps || style.speed);
}

}  // namespace

std::unique_ptr<Recording> open_frame_recording(const std::string& path, bool with_chains) {
  return std::make_unique<FrameRecording>(path, with_chains);
}

struct Recorder::State {
  explicit State(const std::string& path) : claim(path) {}

  OutputClaim claim;
  std::unique_ptr<Recording> recording;
  std::shared_ptr<const char> identity;  ///< Of the world of the last frame,
  std::int64_t edits = 0;                ///< and its count then.
};

Recorder::Recorder(const std::string& path, const FilmStyle& style) {
  const std::string extension = extension_of(path);
  const bool is_film = extension == ".mp4" || extension == ".gif";
  if (!is_film && extension != ".html" && !frames::has_writer(path)) {
    throw InputError(
        fmt::format("{}: the name of a recording must end in .gsd, .xyz, .csv, .html, .mp4 or .gif", path));
  }
  if (!is_film && !is_plain(style))
    throw InputError(fmt::format("{}: only a film, in .mp4 or .gif, has a style", path));
  if (style.force_chains && (extension == ".xyz" || extension == ".csv")) {
    throw InputError(fmt::format("{}: cannot hold force chains: record to .gsd, .html or a film", path));
  }
  state_ = std::make_unique<State>(path);
  state_->recording = is_film                ? open_film_recording(path, style)
                      : extension == ".html" ? open_page_recording(path, style.force_chains)
                                             : open_frame_recording(path, style.force_chains);
}

Recorder::Recorder(Recorder&& other) noexcept = default;

Recorder& Recorder::operator=(Recorder&& other) noexcept {
  const Recorder old(std::move(*this));
  state_ = std::move(other.state_);
  return *this;
}

Recorder::~Recorder() {
  try {
    close();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): whoever wants to know calls close().
  }
}

void Recorder::frame(const World& world) {
  if (!state_) throw InputError("the recorder has been closed");
  const WorldState& now = WorldState::of(world);
  using Since = Recording::Since;
  const Since since = now.identity != state_->identity ? Since::replaced
                      : now.edits != state_->edits     ? Since::edited
                                                       : Since::advanced;
  state_->recording->add(Engine::of(world), std::filesystem::path(Provenance::of(world).title).stem().string(), since);
  state_->identity = now.identity;
  state_->edits = now.edits;
}

std::string Recorder::close() {
  const std::unique_ptr<State> state = std::move(state_);
  return state ? state->recording->finish() : "";
}

}  // namespace carom
