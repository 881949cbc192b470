# Everything but libc is linked statically, since GPU hosts often have none of these libraries.

file(GLOB llvm_roots /usr/lib/llvm-*)
list(FILTER llvm_roots INCLUDE REGEX "llvm-(19|[2-9][0-9])$")
list(SORT llvm_roots COMPARE NATURAL ORDER DESCENDING)
find_path(TILEREF_MLIR_ROOT lib/libMLIRCAPIIR.a HINTS ${llvm_roots}
          DOC "The prefix of MLIR 19 or later, with its static archives")

# MLIR's own CMake targets would pull in the 150 MB libLLVM.so, so the archives are named here.
set(mlir_archives
    MLIRCAPIIR MLIRPass MLIRParser MLIRAsmParser MLIRBytecodeReader MLIRBytecodeWriter
    MLIRBytecodeOpInterface MLIRIR MLIRSupport LLVMSupport LLVMDemangle)
list(TRANSFORM mlir_archives REPLACE ".+" "${TILEREF_MLIR_ROOT}/lib/lib\\0.a")

find_library(XXHASH_ARCHIVE libxxhash.a)
find_library(YAML_ARCHIVE libyaml.a)
find_library(JANSSON_ARCHIVE libjansson.a)
find_package(Threads REQUIRED)

# One message names all that is missing, since whoever runs `pip install` has read no list.
macro(require_archive path name packages)
  if(NOT EXISTS "${path}")
    string(APPEND missing_names "   ${name}\n")
    string(APPEND missing_packages " ${packages}")
  endif()
endmacro()
require_archive("${TILEREF_MLIR_ROOT}/lib/libMLIRCAPIIR.a"
                "MLIR 19 or later, in /usr/lib/llvm-* or TILEREF_MLIR_ROOT" libmlir-19-dev)
require_archive("${TILEREF_MLIR_ROOT}/lib/libLLVMSupport.a" "LLVM, beside that MLIR" llvm-19-dev)
require_archive("${XXHASH_ARCHIVE}" xxHash libxxhash-dev)
require_archive("${YAML_ARCHIVE}" libyaml libyaml-dev)
require_archive("${JANSSON_ARCHIVE}" Jansson libjansson-dev)
if(missing_packages)
  message(FATAL_ERROR " These are needed as static archives, and were not found:\n"
          "${missing_names}"
          " On Debian and Ubuntu:\n"
          "   sudo apt install${missing_packages}\n")
endif()

add_library(tileref-dependencies INTERFACE)
target_include_directories(tileref-dependencies SYSTEM INTERFACE ${TILEREF_MLIR_ROOT}/include)
target_link_libraries(tileref-dependencies INTERFACE
  ${mlir_archives} ${XXHASH_ARCHIVE} ${YAML_ARCHIVE} ${JANSSON_ARCHIVE}
  Threads::Threads ${CMAKE_DL_LIBS} m)

# An imported C++ archive makes CMake link every dependent with the C++ driver.
add_library(tileref-mlir STATIC IMPORTED)
set_target_properties(tileref-mlir PROPERTIES
  IMPORTED_LOCATION ${TILEREF_MLIR_ROOT}/lib/libLLVMSupport.a
  IMPORTED_LINK_INTERFACE_LANGUAGES CXX)
target_link_libraries(tileref-dependencies INTERFACE tileref-mlir)
