// The two ways to a page: `carom view`, and --frames FILE.html.
#include <fmt/format.h>

#include "frame_outputs.hpp"
#include "frames/gsd_reader.hpp"
#include "output/output_claim.hpp"
#include "output/output_file.hpp"
#include "page_recorder.hpp"
#include "viz_commands.hpp"

namespace carom::cli {
namespace {

void save_page(const viz::Page& page, const std::string& path) {
  OutputFile file(path, OutputFile::Mode::whole);
  file.write(page.text());
  file.close();
  if (const std::string notice = page.thinning_notice(); !notice.empty()) complain(fmt::format("{}: {}", path, notice));
}

class PageWriter final : public viz::PageRecorder {
 public:
  PageWriter(std::string path, std::string title, const Engine& engine, SampleClock clock, viz::Page::Limit limit,
             bool with_chains)
      : PageRecorder(std::move(title), engine, clock, limit, with_chains), path_(std::move(path)) {}

  void finish(const Engine& engine) override {
    PageRecorder::finish(engine);
    save_page(page(), path_);
  }

 private:
  std::string path_;
};

}  // namespace

void require_viz(const std::string& /*feature*/) {}

std::unique_ptr<Observer> open_page(const std::string& path, const std::string& scene, const Engine& engine,
                                    SampleClock clock, bool interval_was_asked, bool with_chains) {
  const double megabytes = interval_was_asked ? viz::Page::kAskedMegabytes : viz::Page::kDefaultMegabytes;
  return std::make_unique<PageWriter>(path, std::filesystem::path(scene).stem().string(), engine, clock,
                                      viz::Page::Limit{megabytes, interval_was_asked}, with_chains);
}

int view(const ViewOptions& options) {
  const double megabytes = options.megabytes.value_or(viz::Page::kDefaultMegabytes);
  if (megabytes <= 0 || megabytes > viz::Page::kMostMegabytes) {
    throw InputError(
        fmt::format("--megabytes must be above 0 and at most {}, not {}", viz::Page::kMostMegabytes, megabytes));
  }
  frames::GsdReader reader(options.frames);
  const std::string path = options.output.value_or(std::filesystem::path(options.frames).replace_extension(".html"));
  if (extension_of(path) != ".html") throw InputError(fmt::format("{}: the name of a page must end in .html", path));
  if (are_same_file(options.frames, path)) {
    throw InputError(fmt::format("{}: is the input, and cannot be the page too", path));
  }
  const OutputClaim claim(path);

  viz::Page page(reader.size(), {megabytes});
  for (std::size_t index = 0; index < reader.size(); ++index) {
    if (page.wants_next()) {
      page.add(reader.frame(index));
    } else {
      page.skip();
    }
  }
  save_page(page, path);
  print(page_hints({path}));
  return kDone;
}

}  // namespace carom::cli
