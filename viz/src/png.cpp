#include <fmt/format.h>
#include <png.h>

#include <carom/errors.hpp>

#include "encoders.hpp"
#include "output/output_file.hpp"

namespace carom::viz {

void write_png(const Canvas& canvas, const std::filesystem::path& path) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(canvas.width()),
                  .height = static_cast<png_uint_32>(canvas.height()),
                  .format = PNG_FORMAT_RGB};
  png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(length, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &length, 0, canvas.rgb().data(), 0, nullptr) == 0) {
    throw OutputError(fmt::format("{}: cannot be written: {}", path.string(), image.message));
  }
  OutputFile file(path, OutputFile::Mode::whole);
  file.write({bytes.data(), length});
  file.close();
}

}  // namespace carom::viz
