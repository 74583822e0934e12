find_package(TBB REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(hwy REQUIRED)
find_package(fmt REQUIRED)

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS src/*.cpp)
add_library(carom ${engine_sources})
add_library(carom::carom ALIAS carom)
carom_compile_options(carom)
target_include_directories(carom PUBLIC include PRIVATE src)
target_link_libraries(carom PRIVATE TBB::tbb Eigen3::Eigen hwy::hwy fmt::fmt)

# For the parts of the project that see past the public headers.
add_library(carom_internal INTERFACE)
target_include_directories(carom_internal INTERFACE src)
target_link_libraries(carom_internal INTERFACE carom TBB::tbb Eigen3::Eigen hwy::hwy fmt::fmt)
