cmake_minimum_required(VERSION 3.22)
file(STRINGS include/tileref/version.h version REGEX "define TILEREF_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version}")
# C++ is enabled only to link: the MLIR archives need its runtime.
project(tileref-mutate VERSION ${version} LANGUAGES C CXX)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

option(BUILD_TESTING "Build the tests" ON)
option(TILEREF_WERROR "Make the compiler's warnings errors" ON)
set(TILEREF_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)

# A fused multiply-add would make results depend on the host, so contraction stays off.
add_compile_options(
  -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
  $<$<BOOL:${TILEREF_WERROR}>:-Werror> -ffp-contract=off -fno-math-errno -fno-semantic-interposition
  -ffunction-sections -fdata-sections)
add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
add_compile_definitions(_GNU_SOURCE)
add_link_options(-Wl,--gc-sections)
if(TILEREF_SANITIZE)
  add_compile_options(-fsanitize=${TILEREF_SANITIZE} -fno-sanitize-recover=all -g1)
  add_compile_options($<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>) # checked loops do not vectorise
  add_compile_definitions(TILEREF_SANITIZED)
  add_link_options(-fsanitize=${TILEREF_SANITIZE})
else()
  add_link_options(-static-libstdc++ -static-libgcc)
endif()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c refs/*.c mutators/*.c)
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS src/cli/*.c)
list(FILTER core_sources EXCLUDE REGEX "/src/(api/[^/]*|cli/(commands/)?[^/]*)$")

# The interpreter's loops must vectorise. Neither option changes a result.
file(GLOB_RECURSE cpu_sources CONFIGURE_DEPENDS src/exec/cpu/*.c)
set_source_files_properties(${cpu_sources} PROPERTIES
  COMPILE_OPTIONS "-fno-trapping-math;-fopenmp-simd")

add_library(tileref-core STATIC ${core_sources})
target_include_directories(tileref-core PUBLIC include src .)
target_link_libraries(tileref-core PUBLIC tileref-dependencies)
file(GLOB page_files CONFIGURE_DEPENDS src/report/page/*)
embed_files(tileref-core ${page_files})

# The script that serves Python references is embedded, as a list of bytes.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/case/reference/driver.py)
file(READ src/case/reference/driver.py driver_bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," driver_bytes ${driver_bytes})
file(CONFIGURE OUTPUT generated/case/driver.inc CONTENT "${driver_bytes}\n")
set_source_files_properties(src/case/reference/server.c PROPERTIES
  INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/generated)

file(GLOB api_sources CONFIGURE_DEPENDS src/api/*.c)
add_library(tileref SHARED ${api_sources})
target_include_directories(tileref PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(tileref PRIVATE tileref-core)
target_link_options(tileref PRIVATE -Wl,--version-script=${PROJECT_SOURCE_DIR}/src/api/exports.map)
# Debian's archive of Jansson reads `stdin` in a way that a shared library may not. See
# src/api/settings.c.
target_link_options(tileref PRIVATE -Wl,--wrap=stdin)

add_executable(tileref-mutate ${cli_sources})
target_link_libraries(tileref-mutate PRIVATE tileref-core)
# The program finds the corpus from its own place, so it carries no path of the checkout.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/kernels ${PROJECT_BINARY_DIR}/corpus SYMBOLIC)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/Notices.cmake)
if(SKBUILD)
  include(cmake/Wheel.cmake)
else()
  include(cmake/Install.cmake)
endif()
