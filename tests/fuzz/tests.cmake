# One libFuzzer program serves every target. Other builds only compile it, so that it stays sound.
file(GLOB libfuzzer_sources ${CMAKE_CURRENT_LIST_DIR}/libfuzzer/*.c)
add_library(fuzzer-objects OBJECT ${libfuzzer_sources})
target_link_libraries(fuzzer-objects PUBLIC test-support)

if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
  # Tracing comparisons guides the search through a reader. Elsewhere it only halves the speed.
  file(GLOB readers ${PROJECT_SOURCE_DIR}/src/bytecode/*.c ${PROJECT_SOURCE_DIR}/src/case/generate/npy.c)
  target_compile_options(tileref-core PRIVATE -fno-sanitize-coverage=trace-cmp)
  set_source_files_properties(${readers} TARGET_DIRECTORY tileref-core PROPERTIES
    COMPILE_OPTIONS -fsanitize-coverage=trace-cmp)

  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzzer-objects)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
