// Stands in for the live page in a build without Emscripten.
#include "markup.hpp"

const std::string_view carom::viz::kPlayMarkup;
