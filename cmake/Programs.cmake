# The three programs, and the tools that they share with the tests.

find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)

# What tools and presentation both need.
add_library(aesim_tool_settings INTERFACE)
target_compile_definitions(aesim_tool_settings INTERFACE AESIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(aesim_tool_settings INTERFACE aesim_systemc fmt::fmt OpenSSL::Crypto
  CLI11::CLI11 nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus Threads::Threads
  ${CMAKE_DL_LIBS})

# Presentation is on no hot path, and optimising it would be much of the build's time.
aesim_family_files(figures figures.cpp)
aesim_family_files(views view.cpp)
aesim_list_families(families_with_figures ${figures})
aesim_list_families(views ${views})
aesim_glob(cold src/papers/*.cpp src/cli/*.cpp src/report/*.cpp src/vectors/acvp.cpp
  src/waveform/signal_map.cpp src/trace/block_report.cpp src/trace/diagram.cpp src/trace/gtkwave.cpp
  src/rtl/twin_source.cpp src/synthesis/*.cpp src/explore/*.cpp)
list(FILTER cold EXCLUDE REGEX "/main\\.cpp$")
add_library(aesim_presentation OBJECT ${cold} ${figures} ${views})
target_compile_options(aesim_presentation PRIVATE $<$<CONFIG:Release>:-Og>)

aesim_glob(sources src/harness/*.cpp src/judge/*.cpp src/io/*.cpp src/trace/*.cpp src/traffic/*.cpp
  src/vectors/*.cpp src/waveform/*.cpp src/dump_check/*.cpp src/rtl/*.cpp)
list(REMOVE_ITEM sources ${cold})
add_library(aesim_tools STATIC ${sources} $<TARGET_OBJECTS:aesim_presentation>)

# The programs look for the RTL twins beside themselves, and then in the source tree.
file(RELATIVE_PATH rtl_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/aesim/rtl)
set_property(SOURCE src/rtl/twin_source.cpp PROPERTY COMPILE_DEFINITIONS
  AESIM_RTL_FROM_BIN="${rtl_from_bin}" AESIM_MODELS_DIR="${PROJECT_SOURCE_DIR}/models")

foreach(target aesim_presentation aesim_tools)
  aesim_own(${target})
  aesim_group_by_folder(${target} MODELS_AS_ONE)
  aesim_embed(${target} src/report/*.css src/trace/page/*)
  target_link_libraries(${target} PUBLIC aesim_tool_settings)
endforeach()

function(aesim_program name)
  aesim_glob(sources ${ARGN})
  add_executable(${name} ${sources})
  aesim_own(${name})
  aesim_group_by_folder(${name})
  target_link_libraries(${name} PRIVATE aesim_tools)
  # SystemC needs this symbol even in a program that never starts its kernel.
  target_link_options(${name} PRIVATE LINKER:-u,sc_main)
endfunction()

aesim_program(aesim src/cli/main.cpp)
aesim_program(aesim-bench bench/bench_*.cpp)
target_compile_options(aesim-bench PRIVATE $<$<CONFIG:Release>:-Og>)
aesim_program(aesim-speed bench/speed_*.cpp)
