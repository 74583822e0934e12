# The engine as WebAssembly, engine.wasm, with engine.js to load it.
# ../CMakeLists.txt builds this project with Emscripten.
cmake_minimum_required(VERSION 3.25)
project(carom_play_engine LANGUAGES CXX)

set(core ${CMAKE_CURRENT_SOURCE_DIR}/../../../core)
add_executable(engine bridge.cpp stand_ins.cpp values.cpp)

# As in the native build, each folder is compiled as one file.
function(add_group group)
  list(TRANSFORM ARGN PREPEND ${core}/src/)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  target_sources(engine PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
endfunction()
foreach(folder IN LISTS CAROM_ENGINE_FOLDERS)
  add_group(${folder} ${folder}/*.cpp)
endforeach()
add_group(scene scene/controls.cpp scene/definitions.cpp scene/document.cpp scene/scene.cpp scene/table_reader.cpp
                import/spelling.cpp)
add_group(measure measure/max_overlap.cpp measure/summary.cpp measure/totals.cpp frames/sampler.cpp)
set_source_files_properties(bridge.cpp stand_ins.cpp values.cpp PROPERTIES UNITY_GROUP bridge)
set_target_properties(engine PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP CXX_EXTENSIONS OFF)

# The libraries are the system's, through their headers alone. Links keep the system's C library off the path.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
foreach(library IN LISTS CAROM_LIBRARY_HEADERS)
  cmake_path(GET library FILENAME name)
  file(CREATE_LINK ${library} ${PROJECT_BINARY_DIR}/include/${name} SYMBOLIC)
endforeach()
target_include_directories(engine SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/include)
target_include_directories(engine PRIVATE ${core}/include ${core}/src)

target_compile_features(engine PRIVATE cxx_std_20)
target_compile_options(engine PRIVATE -O3 -msimd128 -fwasm-exceptions -ffp-contract=off -fno-math-errno -fno-trapping-math
                                      -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
target_compile_definitions(engine PRIVATE NDEBUG CAROM_SERIAL FMT_HEADER_ONLY HWY_COMPILE_ONLY_STATIC EIGEN_FAST_MATH=0)
# Above -O1 the link needs a newer Binaryen than conda-forge's Emscripten comes with.
target_link_options(engine PRIVATE -O1 -fwasm-exceptions -lembind --no-entry -sENVIRONMENT=worker -sMODULARIZE
                                   -sEXPORT_NAME=createEngine -sDYNAMIC_EXECUTION=0 -sFILESYSTEM=0
                                   -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB -sSTACK_SIZE=4MB)
