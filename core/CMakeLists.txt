carom_find(TBB libtbb-dev)
carom_find(Eigen3 libeigen3-dev 3.4)
carom_find(hwy libhwy-dev)
carom_find(fmt libfmt-dev)
carom_find(tomlplusplus libtomlplusplus-dev)

# The engine uses no files and no POSIX. What it needs of the system, it declares and system/ defines.
set(engine_folders base parallel exchange model collision jam broadphase narrowphase pairs colouring batch exact contact ranks fill world)
set(CAROM_ENGINE_FOLDERS ${engine_folders} PARENT_SCOPE)
list(JOIN engine_folders | engine_pattern)
file(GLOB_RECURSE outer_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} src/*.cpp)
set(engine_sources ${outer_sources})
list(FILTER engine_sources INCLUDE REGEX "^src/(${engine_pattern})/")
list(REMOVE_ITEM outer_sources ${engine_sources})
if(CAROM_VIZ)
  list(REMOVE_ITEM outer_sources src/library/without_viz.cpp)
endif()
carom_embed_examples(${CMAKE_CURRENT_BINARY_DIR}/generated/examples.inc)

function(carom_add_library target arch)
  set(CAROM_ARCH ${arch})
  add_library(${target}_engine OBJECT ${engine_sources})
  add_library(${target} ${outer_sources} $<TARGET_OBJECTS:${target}_engine>)
  foreach(part IN ITEMS ${target}_engine ${target})
    carom_compile_options(${part})
    # One build serves programs and the Python module. Calls within the library stay direct, and so can be inlined.
    set_target_properties(${part} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_options(${part} PRIVATE -fno-semantic-interposition)
    target_include_directories(${part} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                              $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}> PRIVATE src)
    target_link_libraries(${part} PRIVATE TBB::tbb Eigen3::Eigen hwy::hwy fmt::fmt)
    carom_use_header(${part} Random123/threefry.h librandom123-dev)
    if(NOT CAROM_UNITY)
      # Each file would otherwise parse these again, which is up to a quarter of its time.
      target_precompile_headers(${part} PRIVATE <algorithm> <cmath> <filesystem> <functional> <map> <ranges> <span>
                                                <unordered_map> <variant> <vector> <fmt/format.h>)
    endif()
  endforeach()
  set_target_properties(${target} PROPERTIES OUTPUT_NAME carom VERSION ${PROJECT_VERSION}
                                             SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  if(BUILD_SHARED_LIBS)
    # A program's own copy of an Eigen template may be for another instruction set, and must not stand in for ours.
    target_link_options(${target} PRIVATE LINKER:-Bsymbolic-functions)
  endif()
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
  target_link_libraries(${target} PRIVATE tomlplusplus::tomlplusplus)
  target_link_options(${target} PUBLIC -pthread) # Before glibc 2.34, threads are in a library of their own.
  carom_use_header(${target} xxhash.h libxxhash-dev)
  carom_use_library(${target} csv libcsv-dev)
  # Where GNU libiconv lies beside the other libraries, as in conda, its header hides glibc's.
  find_library(CAROM_iconv_library iconv)
  if(CAROM_iconv_library)
    target_link_libraries(${target} PRIVATE ${CAROM_iconv_library})
  endif()
endfunction()

carom_add_library(carom ${CAROM_ARCH})
add_library(carom::carom ALIAS carom)

if(CAROM_LEVELS AND NOT BUILD_SHARED_LIBS)
  message(FATAL_ERROR "CAROM_LEVELS needs -DBUILD_SHARED_LIBS=ON: it is the loader that picks a level")
endif()
foreach(level IN LISTS CAROM_LEVELS)
  carom_add_library(carom_${level} ${level})
  set_target_properties(carom_${level} PROPERTIES LIBRARY_OUTPUT_DIRECTORY glibc-hwcaps/${level})
endforeach()

# For the parts of the project that see past the public headers.
add_library(carom_internal INTERFACE)
target_include_directories(carom_internal INTERFACE src)
target_link_libraries(carom_internal INTERFACE carom TBB::tbb Eigen3::Eigen hwy::hwy fmt::fmt)
