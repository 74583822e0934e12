# Gives a target the flags that every part of Carom is compiled with.
function(carom_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  # Fused multiply-add and Eigen's approximate square root would make the bits depend on the processor.
  target_compile_options(${target} PRIVATE -march=${CAROM_ARCH} -ffp-contract=off -fno-math-errno -fno-trapping-math
                                           -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
  # Highway 1.0.3 needs the first to build for -march=native, and drops to 4 lanes on x86-64-v4 without the second.
  target_compile_definitions(${target} PRIVATE HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES EIGEN_FAST_MATH=0)
endfunction()
