# Each FOLDER/NAME_test.c is a CMocka program, and each FOLDER/test_NAME.py a pytest file. CTest calls
# both FOLDER/NAME. Other C files of a folder are shared by its tests. A folder with more to set up
# has a tests.cmake.

find_library(CMOCKA_LIBRARY cmocka REQUIRED)
find_library(MPFR_LIBRARY mpfr REQUIRED)
find_program(TEST_PYTHON python3 HINTS ${PROJECT_SOURCE_DIR}/.tools/venv/bin NO_CACHE REQUIRED)

# Gold links these many programs in a third of the usual linker's time.
include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=gold HAS_GOLD)
add_link_options($<$<BOOL:${HAS_GOLD}>:-fuse-ld=gold>)

# CTest shows the file as passed only if every test in it ran. It starts the costliest files first.
# OpenBLAS's threads would spin for a tenth of a second in each Python that imports NumPy.
function(add_test_file name cost)
  add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/tests/support/run-test ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 COST ${cost} ENVIRONMENT
    "TILEREF_BUILD=${PROJECT_BINARY_DIR};CC=${CMAKE_C_COMPILER};OPENBLAS_NUM_THREADS=1")
endfunction()

file(GLOB support_sources CONFIGURE_DEPENDS */*.c)
list(FILTER support_sources EXCLUDE REGEX "_test\\.c$")
add_library(test-support STATIC ${support_sources})
target_compile_definitions(test-support PUBLIC SOURCE_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(test-support PUBLIC tileref-core ${CMOCKA_LIBRARY} ${MPFR_LIBRARY})

# The programs go first, since nothing tells which are slow. A pytest file costs about as its size.
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.c)
foreach(source IN LISTS test_sources)
  string(REGEX REPLACE "_test\\.c$" "" name ${source})
  string(REPLACE "/" "-" target test-${name})
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE test-support)
  add_test_file(${name} 1000000 $<TARGET_FILE:${target}>)
endforeach()

file(GLOB pytest_files CONFIGURE_DEPENDS */test_*.py)
foreach(path IN LISTS pytest_files)
  string(REGEX REPLACE ".*/(.*)/test_(.*)\\.py$" "\\1/\\2" name ${path})
  file(SIZE ${path} size)
  add_test_file(${name} ${size} ${TEST_PYTHON} -B -m pytest -q -rfEs --color=no ${path})
  # Python cannot load a library that was built with a sanitizer. plugin/library covers those builds.
  if(TILEREF_SANITIZE AND name MATCHES "^(plugin/|compatibility/(project|settings)$)")
    set_tests_properties(${name} PROPERTIES DISABLED ON)
  endif()
endforeach()

file(GLOB folder_setups CONFIGURE_DEPENDS */tests.cmake)
foreach(setup IN LISTS folder_setups)
  include(${setup})
endforeach()
