# What all our own targets share.

# Sets `out` to the files that match the patterns, which are relative to the project's root.
function(aesim_glob out)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set(${out} ${files} PARENT_SCOPE)
endfunction()

# Gives a target our warnings and our private headers. Neither reaches a user's build. Any further
# arguments are heavy headers to precompile, beside the standard ones.
function(aesim_own target)
  if(ARGN)
    target_precompile_headers(${target} PRIVATE <algorithm> <array> <functional> <map> <memory>
      <optional> <span> <string> <vector> ${ARGN})
  endif()
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/models)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
    $<$<BOOL:${AESIM_WERROR}>:-Werror>
    # GCC 12 reports overlaps that cannot happen inside std::string's operator+.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  target_compile_definitions(${target} PRIVATE
    $<$<BOOL:${AESIM_PORTABLE_ONLY}>:AESIM_PORTABLE_ONLY>)
endfunction()

# The families, from the catalog.
set(catalog ${PROJECT_SOURCE_DIR}/models/catalog.inc)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${catalog})
file(STRINGS ${catalog} AESIM_FAMILIES REGEX "^AESIM_FAMILY")
list(TRANSFORM AESIM_FAMILIES REPLACE "^AESIM_FAMILY\\(([a-z0-9_]+)\\).*" "\\1")

# Sets `out` to the file of that name in each family's folder that has one.
function(aesim_family_files out name)
  list(TRANSFORM AESIM_FAMILIES REPLACE "(.+)" "models/\\1/${name}" OUTPUT_VARIABLE patterns)
  aesim_glob(files ${patterns})
  set(${out} ${files} PARENT_SCOPE)
endfunction()

# Lets a target's code have a text file as a string: for viewer.js,
#   constexpr std::string_view kScript =
#   #include "embedded/viewer.js.inc"
#       ;
function(aesim_embed target)
  aesim_glob(files ${ARGN})
  foreach(file ${files})
    cmake_path(GET file FILENAME name)
    file(READ ${file} text)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/embedded/${name}.inc
      CONTENT "R\"aesim(@text@)aesim\"\n" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()
