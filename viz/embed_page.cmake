# Joins the modules, style and markup of a page into one C++ string, so that building needs no Node.
# Usage: cmake -D OUTPUT=FILE.cpp [-D ENGINE=FILE.js] -P embed_page.cmake
# With Emscripten's script for the engine it makes the live page, and without it the viewer.
set(viewer ${CMAKE_CURRENT_LIST_DIR}/viewer)
set(play ${CMAKE_CURRENT_LIST_DIR}/play)

# The modules of some folders become one script, which the main.js of the last folder starts. So their top-level names
# must differ, and only main.js may use another module while it loads.
function(join_modules result)
  list(TRANSFORM ARGN APPEND /*.js OUTPUT_VARIABLE patterns)
  file(GLOB modules ${patterns})
  list(FILTER modules EXCLUDE REGEX "/main\\.js$")
  list(GET ARGN -1 last)
  set(joined "")
  foreach(module IN LISTS modules ITEMS "${last}/main.js")
    file(READ "${module}" text)
    string(REGEX REPLACE "\nimport [^;]*;" "" text "${text}")
    string(REGEX REPLACE "\nexport ({};)?" "\n" text "${text}")
    string(APPEND joined "${text}")
  endforeach()
  set(${result} "${joined}" PARENT_SCOPE)
endfunction()

file(READ ${viewer}/style.css style)
if(ENGINE)
  set(name kPlayMarkup)
  set(policy " 'wasm-unsafe-eval'; worker-src blob:")
  join_modules(script ${viewer} ${play}/page)
  join_modules(worker ${play}/worker)
  file(READ ${play}/page/style.css play_style)
  file(READ ${play}/page/parts.html parts)
  file(READ ${ENGINE} engine)
  string(APPEND style "${play_style}")
  string(APPEND parts "<script id=\"engine\" type=\"text/plain\">\n${engine}\n${worker}</script>")
else()
  set(name kViewerMarkup)
  join_modules(script ${viewer})
endif()

file(READ ${viewer}/page.html page)
string(CONFIGURE "${page}" page @ONLY)
file(WRITE "${OUTPUT}" "#include \"markup.hpp\"\n\nconst std::string_view carom::viz::${name} = R\"carom(${page})carom\";\n")
