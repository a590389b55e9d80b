# Finds SystemC and defines aesim_systemc_library, an imported target for it.
#
# Looks for its own CMake package, then pkg-config (all that Debian ships), then SYSTEMC_HOME.
# The library links only against code that names the C++ standard it was built with, so a link
# probe finds that value and the target carries it as SC_CPLUSPLUS.

if(TARGET aesim_systemc_library)
  set(SystemC_FOUND TRUE)
  return()
endif()

include(CheckCXXSourceCompiles)
include(CMakePushCheckState)
include(FindPackageHandleStandardArgs)

find_package(SystemCLanguage CONFIG QUIET)
if(SystemCLanguage_FOUND)
  set(SystemC_LIBRARY SystemC::systemc)
  get_target_property(SystemC_INCLUDE_DIR SystemC::systemc INTERFACE_INCLUDE_DIRECTORIES)
else()
  find_package(PkgConfig QUIET)
  if(PkgConfig_FOUND)
    pkg_check_modules(PC_SystemC QUIET systemc)
  endif()
  find_path(SystemC_INCLUDE_DIR systemc.h
    HINTS ${PC_SystemC_INCLUDEDIR} ${SYSTEMC_HOME} ENV SYSTEMC_HOME PATH_SUFFIXES include)
  find_library(SystemC_LIBRARY systemc
    HINTS ${PC_SystemC_LIBDIR} ${SYSTEMC_HOME} ENV SYSTEMC_HOME
    PATH_SUFFIXES lib lib64 lib-linux64)
endif()

if(SystemC_LIBRARY AND SystemC_INCLUDE_DIR AND NOT SystemC_CPLUSPLUS)
  foreach(standard 201703L 202002L 201402L 201103L)
    cmake_push_check_state(RESET)
    set(CMAKE_REQUIRED_QUIET TRUE)
    set(CMAKE_REQUIRED_DEFINITIONS -DSC_CPLUSPLUS=${standard})
    set(CMAKE_REQUIRED_INCLUDES ${SystemC_INCLUDE_DIR})
    set(CMAKE_REQUIRED_LIBRARIES ${SystemC_LIBRARY})
    check_cxx_source_compiles("#include <systemc>
      int sc_main(int, char*[]) { return 0; }
      int main() { sc_core::sc_start(); }" SystemC_LINKS_AS_${standard})
    cmake_pop_check_state()
    if(SystemC_LINKS_AS_${standard})
      set(SystemC_CPLUSPLUS ${standard} CACHE STRING "The C++ standard that SystemC was built with")
      break()
    endif()
  endforeach()
endif()

find_package_handle_standard_args(SystemC
  REQUIRED_VARS SystemC_LIBRARY SystemC_INCLUDE_DIR SystemC_CPLUSPLUS
  REASON_FAILURE_MESSAGE "Install libsystemc-dev, or set SYSTEMC_HOME.")

if(SystemC_FOUND)
  add_library(aesim_systemc_library INTERFACE IMPORTED GLOBAL)
  target_include_directories(aesim_systemc_library INTERFACE ${SystemC_INCLUDE_DIR})
  target_compile_definitions(aesim_systemc_library INTERFACE SC_CPLUSPLUS=${SystemC_CPLUSPLUS})
  target_link_libraries(aesim_systemc_library INTERFACE ${SystemC_LIBRARY})
endif()
