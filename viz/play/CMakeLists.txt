# The live page: the engine, built as WebAssembly by a project of its own, joined with the app.
find_program(CAROM_EMCMAKE emcmake)
if(NOT CAROM_EMCMAKE)
  message(FATAL_ERROR "CAROM_PLAY needs Emscripten 4: put emcmake on the PATH, or let ./run play install it")
endif()

set(headers "")
foreach(library IN ITEMS Eigen/Core Random123/threefry.h fmt/format.h hwy/highway.h toml++/toml.h xxhash.h)
  string(MAKE_C_IDENTIFIER "CAROM_${library}" folder)
  find_path(${folder} ${library} PATH_SUFFIXES eigen3 REQUIRED)
  string(REGEX REPLACE "/.*" "" top ${library})
  list(APPEND headers ${${folder}}/${top})
endforeach()

include(ExternalProject)
set(engine_build ${CMAKE_CURRENT_BINARY_DIR}/engine)
string(REPLACE ";" "|" folders "${CAROM_ENGINE_FOLDERS}")
string(REPLACE ";" "|" headers "${headers}")
ExternalProject_Add(carom_play_engine
  SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/engine
  BINARY_DIR ${engine_build}
  LIST_SEPARATOR |
  CONFIGURE_COMMAND ${CAROM_EMCMAKE} ${CMAKE_COMMAND} -S <SOURCE_DIR> -G ${CMAKE_GENERATOR} --log-level=WARNING
                    -DCAROM_ENGINE_FOLDERS=${folders} -DCAROM_LIBRARY_HEADERS=${headers}
                    -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER} -DCMAKE_CXX_FLAGS= -DCMAKE_EXE_LINKER_FLAGS=
                    -DCMAKE_COMPILE_WARNING_AS_ERROR=${CMAKE_COMPILE_WARNING_AS_ERROR}
  BUILD_COMMAND ""
  INSTALL_COMMAND "")

# Tied to the sources, and not run every time, so that a build that is up to date has nothing to say.
file(GLOB_RECURSE engine_files CONFIGURE_DEPENDS engine/* ${PROJECT_SOURCE_DIR}/core/src/* ${PROJECT_SOURCE_DIR}/core/include/*)
add_custom_command(
  OUTPUT ${engine_build}/engine.js
  COMMAND ${CMAKE_COMMAND} --build ${engine_build}
  COMMAND ${CMAKE_COMMAND} -E touch ${engine_build}/engine.js
  DEPENDS carom_play_engine ${engine_files}
  COMMENT "Building the engine as WebAssembly"
  VERBATIM)

file(GLOB page_files CONFIGURE_DEPENDS page/* worker/* ../viewer/*)
add_custom_command(
  OUTPUT play_markup.cpp
  COMMAND ${CMAKE_COMMAND} -D OUTPUT=play_markup.cpp -D ENGINE=${engine_build}/engine.js
          -P ${CMAKE_CURRENT_SOURCE_DIR}/../embed_page.cmake
  DEPENDS ../embed_page.cmake ${engine_build}/engine.js ${page_files}
  VERBATIM)
add_library(carom_play STATIC play_markup.cpp)
target_compile_features(carom_play PRIVATE cxx_std_20)
target_include_directories(carom_play PRIVATE ../src)
set_target_properties(carom_play PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(carom_commands PRIVATE carom_play)
