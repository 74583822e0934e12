# Gives a target the flags that every part of Carom is compiled with.
function(carom_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  # Fused multiply-add and Eigen's approximate square root would make the bits depend on the processor.
  target_compile_options(${target} PRIVATE -march=${CAROM_ARCH} -ffp-contract=off -fno-math-errno -fno-trapping-math
                                           -Wall -Wextra -Wshadow -Wno-missing-field-initializers -Wno-psabi)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 gives these for its own AVX-512 headers. Lint still gives clang's warnings of the kind.
    target_compile_options(${target} PRIVATE -Wno-maybe-uninitialized -Wno-uninitialized)
  endif()
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    # A load of 512 bits stalls on a copy that the compiler made 256 at a time, as it would by default.
    target_compile_options(${target} PRIVATE -mprefer-vector-width=512)
  endif()
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    # SVE's vectors have no size that the compiler knows, and so cannot be members. Highway then takes NEON.
    target_compile_definitions(${target} PRIVATE "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
    # Without this, Highway 1.0.3 asks for the crypto extension in order to dispatch at run time, which Carom never does.
    target_compile_definitions(${target} PRIVATE TOOLCHAIN_MISS_SYS_AUXV_H)
  endif()
  # Highway 1.0.3 needs the first to build for -march=native, and drops to 4 lanes on x86-64-v4 without the second.
  target_compile_definitions(${target} PRIVATE HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES EIGEN_FAST_MATH=0)
  # Deferred until the target has all its sources.
  cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${PROJECT_SOURCE_DIR}]] CALL carom_group_by_folder ${target})")
endfunction()

# Each folder of a target is compiled, and linted, as one file. Most of the time of both goes into the libraries'
# headers, which are then read once a folder. The hot loops also count on inlining across the files of their folder.
function(carom_group_by_folder target)
  get_target_property(sources ${target} SOURCES)
  get_target_property(base ${target} SOURCE_DIR)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CAROM_UNITY} UNITY_BUILD_MODE GROUP)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${base})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  # GCC takes a source file that is included for a header, in which a file-local type would be a mistake.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()
