# Joins the viewer's modules, style and markup into one C++ string, so that building needs no Node.
# Usage: cmake -D VIEWER=FOLDER -D OUTPUT=FILE.cpp -P embed_viewer.cmake
#
# The modules become one, so their top-level names must differ, and only main.js may use another module while it loads.
file(GLOB modules "${VIEWER}/*.js")
list(REMOVE_ITEM modules "${VIEWER}/main.js")
set(script "")
foreach(module IN LISTS modules ITEMS "${VIEWER}/main.js")
  file(READ "${module}" text)
  string(REGEX REPLACE "\nimport [^;]*;" "" text "${text}")
  string(REGEX REPLACE "\nexport ({};)?" "\n" text "${text}")
  string(APPEND script "${text}")
endforeach()

file(READ "${VIEWER}/style.css" style)
file(READ "${VIEWER}/page.html" page)
string(CONFIGURE "${page}" page @ONLY)
file(WRITE "${OUTPUT}" "#include \"page.hpp\"\n\nconst std::string_view carom::viz::kViewerMarkup = R\"carom(${page})carom\";\n")
