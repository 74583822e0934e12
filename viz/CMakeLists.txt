find_package(PNG QUIET)
if(NOT PNG_FOUND)
  message(FATAL_ERROR "Carom needs libpng, or -DCAROM_VIZ=OFF. On Debian or Ubuntu: sudo apt-get install libpng-dev")
endif()

file(GLOB viewer_files CONFIGURE_DEPENDS viewer/*)
add_custom_command(
  OUTPUT viewer_markup.cpp
  COMMAND ${CMAKE_COMMAND} -D OUTPUT=viewer_markup.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_page.cmake
  DEPENDS embed_page.cmake ${viewer_files}
  VERBATIM)

file(GLOB viz_sources CONFIGURE_DEPENDS src/*.cpp)
add_library(carom_viz STATIC ${viz_sources} viewer_markup.cpp)
carom_compile_options(carom_viz)
target_include_directories(carom_viz PUBLIC src)
target_link_libraries(carom_viz PUBLIC carom_internal PRIVATE PNG::PNG)

if(TARGET carom_cli)
  carom_find(tomlplusplus libtomlplusplus-dev)
  file(GLOB command_sources CONFIGURE_DEPENDS cli/*.cpp)
  target_sources(carom_cli PRIVATE ${command_sources})
  target_include_directories(carom_cli PRIVATE ${PROJECT_SOURCE_DIR}/core/cli)
  target_compile_definitions(carom_cli PRIVATE CAROM_VIZ)
  target_link_libraries(carom_cli PRIVATE carom_viz tomlplusplus::tomlplusplus)
  if(CAROM_PLAY)
    add_subdirectory(play)
  else()
    target_sources(carom_cli PRIVATE play/without_engine.cpp)
  endif()
endif()
