# cmake -B build && cmake --build build && build/example
cmake_minimum_required(VERSION 3.21)
project(aesim_c_example C)

set(AESIM_GIT_URL "" CACHE STRING "Fetch and build aesim from here, instead of finding it")
if(AESIM_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(aesim GIT_REPOSITORY ${AESIM_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(aesim)
else()
  find_package(aesim 0.1 REQUIRED COMPONENTS c)
endif()

add_executable(example main.c)
target_link_libraries(example PRIVATE aesim::c)
