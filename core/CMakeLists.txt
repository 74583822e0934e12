carom_find(TBB libtbb-dev)
carom_find(Eigen3 libeigen3-dev 3.4)
carom_find(hwy libhwy-dev)
carom_find(fmt libfmt-dev)
carom_find(tomlplusplus libtomlplusplus-dev)

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS src/*.cpp)
add_library(carom ${engine_sources})
add_library(carom::carom ALIAS carom)
carom_compile_options(carom)
# One build serves programs and the Python module. Calls within the library stay direct, and so can be inlined.
set_target_properties(carom PROPERTIES POSITION_INDEPENDENT_CODE ON VERSION ${PROJECT_VERSION}
                                       SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_options(carom PRIVATE -fno-semantic-interposition)
target_include_directories(carom PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}> PRIVATE src)
target_link_libraries(carom PRIVATE TBB::tbb Eigen3::Eigen hwy::hwy fmt::fmt tomlplusplus::tomlplusplus)
carom_use_header(carom Random123/threefry.h librandom123-dev)
carom_use_header(carom xxhash.h libxxhash-dev)
carom_use_library(carom csv libcsv-dev)

carom_embed_examples(${CMAKE_CURRENT_BINARY_DIR}/generated/examples.inc)
target_include_directories(carom PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

# For the parts of the project that see past the public headers.
add_library(carom_internal INTERFACE)
target_include_directories(carom_internal INTERFACE src)
target_link_libraries(carom_internal INTERFACE carom TBB::tbb Eigen3::Eigen hwy::hwy fmt::fmt)
