cmake_minimum_required(VERSION 3.21)
project(aesim VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Cycle-accurate simulator of AES hardware architectures")

include(CMakeDependentOption)
option(AESIM_SYSTEMC "Build aesim::systemc; needs SystemC" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(AESIM_TOOLS "Build the programs; needs OpenSSL, fmt, CLI11 and nlohmann-json"
  ${PROJECT_IS_TOP_LEVEL} AESIM_SYSTEMC OFF)
cmake_dependent_option(AESIM_TESTS "Build the tests; needs Catch2 and pytest"
  ${PROJECT_IS_TOP_LEVEL} AESIM_TOOLS OFF)
option(AESIM_PORTABLE_ONLY "Leave out all x86 code" OFF)
option(AESIM_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)

include(Targets)
include(Libraries)
if(AESIM_TOOLS)
  include(Programs)
endif()
if(AESIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
