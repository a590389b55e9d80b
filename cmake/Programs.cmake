# The three programs, and the tools that they share with the tests.

find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)

aesim_glob(sources src/harness/*.cpp src/judge/*.cpp src/io/*.cpp src/report/*.cpp src/trace/*.cpp
  src/traffic/*.cpp src/vectors/*.cpp src/waveform/*.cpp src/dump_check/*.cpp src/rtl/*.cpp
  src/cli/*.cpp)
aesim_glob(papers src/papers/*.cpp)
aesim_family_files(figures figures.cpp)
list(APPEND sources ${papers} ${figures})
list(TRANSFORM figures REPLACE ".*/([^/]+)/figures.cpp" "AESIM_FAMILY(\\1)\n" OUTPUT_VARIABLE lines)
string(JOIN "" lines ${lines})
file(CONFIGURE OUTPUT generated/families_with_figures.inc CONTENT "${lines}")
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
aesim_family_files(views view.cpp)
add_library(aesim_tools STATIC ${sources} ${views})
aesim_own(aesim_tools <filesystem> <fmt/format.h> <variant>)
aesim_embed(aesim_tools src/report/*.css)
target_compile_definitions(aesim_tools PRIVATE AESIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(aesim_tools
  PUBLIC aesim_systemc fmt::fmt
  PRIVATE OpenSSL::Crypto CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads
    $<LINK_ONLY:tomlplusplus::tomlplusplus>)
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/waveform/signal_map.cpp PROPERTIES
  COMPILE_OPTIONS "-Og;$<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_COMPILE_OPTIONS>")

# The trace viewer's page, and the catalog's lines for the families that have a view of their own.
aesim_embed(aesim_tools src/trace/page/*)
list(TRANSFORM views REPLACE ".*/([^/]+)/view\\.cpp$" "AESIM_FAMILY(\\1)" OUTPUT_VARIABLE lines)
list(JOIN lines "\n" lines)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/views.inc CONTENT "${lines}\n")

# Nothing in these is on a hot path, and optimising them would be much of the build's time.
aesim_glob(cold models/*/figures.cpp src/papers/*.cpp src/vectors/acvp.cpp src/cli/*.cpp
  src/report/*.cpp bench/bench_*.cpp models/*/view.cpp src/trace/block_report.cpp
  src/trace/diagram.cpp src/trace/gtkwave.cpp)
set_source_files_properties(${cold} PROPERTIES COMPILE_OPTIONS -Og)

function(aesim_program name)
  aesim_glob(sources ${ARGN})
  add_executable(${name} ${sources})
  aesim_own(${name})
  target_link_libraries(${name} PRIVATE aesim_tools)
endfunction()

aesim_program(aesim src/cli/main.cpp)
aesim_program(aesim-bench bench/bench_*.cpp)
aesim_program(aesim-speed bench/speed_*.cpp)

# The RTL twins, which the programs look for beside themselves and then in the source tree.
file(RELATIVE_PATH rtl_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/aesim/rtl)
set_property(SOURCE src/rtl/twin_source.cpp PROPERTY COMPILE_DEFINITIONS
  AESIM_RTL_FROM_BIN="${rtl_from_bin}" AESIM_MODELS_DIR="${PROJECT_SOURCE_DIR}/models")
target_link_libraries(aesim_tools PRIVATE ${CMAKE_DL_LIBS})
