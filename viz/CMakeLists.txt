find_package(PNG QUIET)
if(NOT PNG_FOUND)
  message(FATAL_ERROR "Carom needs libpng, or -DCAROM_VIZ=OFF. On Debian or Ubuntu: sudo apt-get install libpng-dev")
endif()

carom_find(TBB libtbb-dev)
carom_find(fmt libfmt-dev)

file(GLOB viewer_files CONFIGURE_DEPENDS viewer/*)
add_custom_command(
  OUTPUT viewer_markup.cpp
  COMMAND ${CMAKE_COMMAND} -D OUTPUT=viewer_markup.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_page.cmake
  DEPENDS embed_page.cmake ${viewer_files}
  VERBATIM)

find_file(CAROM_FONT DejaVuSans.ttf PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF)
if(NOT CAROM_FONT)
  message(FATAL_ERROR "Carom needs DejaVuSans.ttf, or -DCAROM_VIZ=OFF. On Debian or Ubuntu: sudo apt-get install fonts-dejavu-core")
endif()
file(CONFIGURE OUTPUT font/font.cpp @ONLY CONTENT [[
asm(".pushsection .rodata; .globl carom_font; .hidden carom_font; carom_font: .incbin \"@CAROM_FONT@\"; .popsection");
]])

# Pages and films are part of the library, for its Recorder. Only pictures need libpng.
file(GLOB viz_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER viz_sources EXCLUDE REGEX "/png.cpp$")
add_library(carom_viz_objects OBJECT ${viz_sources} viewer_markup.cpp ${CMAKE_CURRENT_BINARY_DIR}/font/font.cpp)
carom_compile_options(carom_viz_objects)
set_target_properties(carom_viz_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(carom_viz_objects PRIVATE src ${PROJECT_SOURCE_DIR}/core/include ${PROJECT_SOURCE_DIR}/core/src)
target_link_libraries(carom_viz_objects PRIVATE TBB::tbb fmt::fmt)
carom_use_header(carom_viz_objects stb/stb_truetype.h libstb-dev)
list(TRANSFORM CAROM_LEVELS PREPEND carom_ OUTPUT_VARIABLE level_libraries)
foreach(library IN ITEMS carom ${level_libraries})
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:carom_viz_objects>)
endforeach()

add_library(carom_viz STATIC src/png.cpp)
carom_compile_options(carom_viz)
target_include_directories(carom_viz PUBLIC src)
target_link_libraries(carom_viz PUBLIC carom_internal PRIVATE PNG::PNG)

if(TARGET carom_commands)
  carom_find(tomlplusplus libtomlplusplus-dev)
  file(GLOB command_sources CONFIGURE_DEPENDS cli/*.cpp)
  target_sources(carom_commands PRIVATE ${command_sources})
  target_compile_definitions(carom_commands PRIVATE CAROM_VIZ)
  target_link_libraries(carom_commands PRIVATE carom_viz tomlplusplus::tomlplusplus)
  if(CAROM_PLAY)
    add_subdirectory(play)
  else()
    target_sources(carom_commands PRIVATE play/without_engine.cpp)
  endif()
endif()
