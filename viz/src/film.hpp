// From a style and a file of frames to what a picture shows, and to a film. For the command and the library alike.
#pragma once

#include <carom/recorder.hpp>

#include "painter.hpp"

namespace carom::viz {

inline constexpr int kLeastSide = 16;
inline constexpr int kMostSide = 8192;

/// Throws InputError, with `dashes` before the name of the option. The extension of `path` gives the format.
void check_style(const FilmStyle& style, const std::string& path, std::string_view dashes);

// These two take a style that has been checked.
Style choose_style(const FilmStyle& asked, const Survey& survey);
/// `chosen` are the frames that may be shown. Throws OutputError.
void render_film(frames::GsdReader& reader, std::vector<std::size_t> chosen, const FilmStyle& asked,
                 const std::string& path);

}  // namespace carom::viz
