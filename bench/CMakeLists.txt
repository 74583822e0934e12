carom_find(benchmark libbenchmark-dev)

file(GLOB bench_sources CONFIGURE_DEPENDS *_bench.cpp)
add_executable(carom_bench ${bench_sources} peers/comparison.cpp peers/textbook.cpp)
carom_compile_options(carom_bench)
carom_use_header(carom_bench tsl/robin_map.h robin-map-dev)
set_target_properties(carom_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(carom_bench PRIVATE .)
target_compile_definitions(carom_bench PRIVATE CAROM_BENCH_SCENES="${CMAKE_CURRENT_SOURCE_DIR}/scenes")
target_link_libraries(carom_bench PRIVATE carom_internal benchmark::benchmark_main)

# Adds peers/NAME.cpp if its library is installed. The library is looked for beside the header, because the two
# versions of Box2D go by one name.
function(carom_add_peer name header library)
  find_path(CAROM_${name}_INCLUDE ${header})
  find_library(CAROM_${name}_LIBRARY ${library} NO_DEFAULT_PATH PATHS ${CAROM_${name}_INCLUDE}/..
               PATH_SUFFIXES lib lib64 lib/${CMAKE_LIBRARY_ARCHITECTURE})
  if(NOT CAROM_${name}_INCLUDE OR NOT CAROM_${name}_LIBRARY)
    message(STATUS "carom_bench leaves out ${name}, which was not found")
    return()
  endif()
  add_library(peer_${name} OBJECT peers/${name}.cpp)
  carom_compile_options(peer_${name})
  target_include_directories(peer_${name} SYSTEM PRIVATE ${CAROM_${name}_INCLUDE})
  target_include_directories(peer_${name} PRIVATE . ${PROJECT_SOURCE_DIR}/core/include)
  target_link_libraries(carom_bench PRIVATE peer_${name} ${CAROM_${name}_LIBRARY})
endfunction()

carom_add_peer(box2d_2 box2d/b2_world.h box2d)
carom_add_peer(box2d_3 box2d/id.h box2d)
carom_add_peer(chipmunk chipmunk/chipmunk.h chipmunk)
