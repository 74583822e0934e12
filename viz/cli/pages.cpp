// The two ways to a page: `carom view`, and --frames FILE.html.
#include <fmt/format.h>

#include "frame_outputs.hpp"
#include "frames/gsd_reader.hpp"
#include "output/output_claim.hpp"
#include "output/output_file.hpp"
#include "page.hpp"
#include "viz_commands.hpp"

namespace carom::cli {
namespace {

void save(const viz::Page& page, const std::string& path) {
  OutputFile file(path, OutputFile::Mode::whole);
  file.write(page.text());
  file.close();
  if (const std::string notice = page.thinning_notice(); !notice.empty()) complain(fmt::format("{}: {}", path, notice));
}

class PageWriter final : public frames::FrameWriter {
 public:
  PageWriter(std::string path, std::size_t frames) : path_(std::move(path)), page_(frames) {}
  void write(const frames::Frame& frame) override { page_.add(frame); }
  void finish() override { save(page_, path_); }

 private:
  std::string path_;
  viz::Page page_;
};

}  // namespace

void require_viz(const std::string& /*feature*/) {}

std::unique_ptr<frames::FrameWriter> open_page(const std::string& path, std::int64_t bodies, std::int64_t frames) {
  viz::Page::check_body_count(bodies);
  return std::make_unique<PageWriter>(path, frames);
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

  viz::Page page(reader.size(), megabytes);
  for (std::size_t index = 0; index < reader.size(); ++index) {
    if (page.wants_next()) {
      page.add(reader.frame(index));
    } else {
      page.skip();
    }
  }
  save(page, path);
  print(page_hints({path}));
  return kDone;
}

}  // namespace carom::cli
