cmake_minimum_required(VERSION 3.22)
project(references LANGUAGES C)

find_package(tileref 0.1 REQUIRED)

# The case files name build/libreferences.so.
add_library(references MODULE references.c)
target_link_libraries(references PRIVATE tileref::reference)

enable_testing()
add_test(NAME mutants COMMAND tileref::mutate ${PROJECT_SOURCE_DIR})
