# The libraries that users link.

include(GNUInstallDirs)

# aesim::core: the models on the native engine, and their drivers. It has no dependencies.
aesim_glob(sources models/catalog.cpp src/support/*.cpp src/primitives/*.cpp src/engine/*.cpp
  src/drivers/*.cpp src/reference/*.cpp)
aesim_family_files(designs design*.cpp)
add_library(aesim_core STATIC ${sources} ${designs})
add_library(aesim::core ALIAS aesim_core)
aesim_own(aesim_core <deque>)
target_compile_features(aesim_core PUBLIC cxx_std_20)
target_include_directories(aesim_core PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

# aesim::systemc: the same models as SystemC modules.
if(AESIM_SYSTEMC)
  find_package(SystemC MODULE REQUIRED)
  aesim_glob(sources src/systemc/*.cpp)
  aesim_family_files(modules module.cpp)
  add_library(aesim_systemc STATIC ${sources} ${modules})
  add_library(aesim::systemc ALIAS aesim_systemc)
  aesim_own(aesim_systemc <systemc>)
  target_link_libraries(aesim_systemc PUBLIC aesim_core aesim_systemc_library)
endif()
