# Makes each file available to C as `#include "embedded/NAME.EXT.h"`, which defines the string
# NAME_EXT.
function(embed_files target)
  foreach(source IN LISTS ARGN)
    get_filename_component(name ${source} NAME)
    string(MAKE_C_IDENTIFIER ${name} identifier)
    file(READ ${source} bytes HEX)
    string(REGEX REPLACE ".." "'\\\\x\\0'," bytes "${bytes}")
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/embedded/${name}.h
         CONTENT "static const char ${identifier}[] = {${bytes}0};\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  endforeach()
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()
