# Each FOLDER/NAME_test.c is a CMocka program, and a CTest test called FOLDER/NAME. Other C files
# of a folder are shared by its tests. A folder with more to set up has a tests.cmake.

find_library(CMOCKA_LIBRARY cmocka REQUIRED)
find_library(MPFR_LIBRARY mpfr REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS */*.c)
list(FILTER support_sources EXCLUDE REGEX "_test\\.c$")
add_library(test-support STATIC ${support_sources})
target_compile_definitions(test-support PUBLIC SOURCE_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(test-support PUBLIC tileref-core ${CMOCKA_LIBRARY} ${MPFR_LIBRARY})

file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.c)
foreach(source IN LISTS test_sources)
  string(REGEX REPLACE "_test\\.c$" "" name ${source})
  string(REPLACE "/" "-" target test-${name})
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE test-support)
  add_test(NAME ${name} COMMAND ${target})
endforeach()

file(GLOB folder_setups CONFIGURE_DEPENDS */tests.cmake)
foreach(setup IN LISTS folder_setups)
  include(${setup})
endforeach()
