# cmake -B build && cmake --build build && build/example
cmake_minimum_required(VERSION 3.21)
project(aesim_verilator_example CXX)

find_package(aesim 0.1 REQUIRED COMPONENTS core)
find_package(verilator REQUIRED HINTS $ENV{VERILATOR_ROOT})

set(RTL ${AESIM_RTL_DIR} CACHE PATH "The design under test: aesim's own RTL, or a copy of it")
file(GLOB sources ${RTL}/common/*.sv ${RTL}/subpipe/*.sv)
list(PREPEND sources ${RTL}/common/aesim_pkg.sv)
list(REMOVE_DUPLICATES sources)

add_executable(example main.cpp)
target_link_libraries(example PRIVATE aesim::core)
verilate(example SOURCES ${sources} TOP_MODULE aesim_subpipe PREFIX Vdut)
