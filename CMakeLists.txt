cmake_minimum_required(VERSION 3.25)
project(carom VERSION 0.1.0 DESCRIPTION "Very many colliding balls in the plane" LANGUAGES CXX)

option(CAROM_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
set(CAROM_ARCH native CACHE STRING "Instruction set, as -march takes it")

include(cmake/options.cmake)
add_subdirectory(core)
if(CAROM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
