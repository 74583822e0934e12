# A user's project, which takes Carom in one of three ways.
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES CXX)

if(WAY STREQUAL subdirectory)
  add_subdirectory(${CHECKOUT} carom)
elseif(WAY STREQUAL fetch)
  include(FetchContent)
  FetchContent_Declare(carom GIT_REPOSITORY file://${CHECKOUT} GIT_TAG ${COMMIT})
  FetchContent_MakeAvailable(carom)
else()
  find_package(carom 0.1 REQUIRED)
endif()

add_executable(pour pour.cpp)
target_link_libraries(pour PRIVATE carom::carom)
