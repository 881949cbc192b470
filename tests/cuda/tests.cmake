# Doubles of tileiras and of the CUDA driver, which together run kernels on the interpreter.
set(doubles ${CMAKE_CURRENT_LIST_DIR}/doubles)

add_executable(double-tileiras ${doubles}/tileiras.c)
set_target_properties(double-tileiras PROPERTIES
  OUTPUT_NAME tileiras RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/doubles)
target_include_directories(double-tileiras PRIVATE ${PROJECT_SOURCE_DIR})
# It has none of the tool's code, and a sanitizer would slow each of its many starts.
target_compile_options(double-tileiras PRIVATE -fno-sanitize=all)
target_link_options(double-tileiras PRIVATE -fno-sanitize=all)

add_library(double-driver MODULE ${doubles}/driver.c ${doubles}/device.c)
set_target_properties(double-driver PROPERTIES
  OUTPUT_NAME cuda LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/doubles)
target_link_libraries(double-driver PRIVATE tileref-core)
target_link_options(double-driver PRIVATE -Wl,--exclude-libs,ALL)

foreach(target test-cuda-backend test-cuda-context)
  add_dependencies(${target} double-tileiras double-driver)
  target_compile_definitions(${target} PRIVATE DOUBLES="${PROJECT_BINARY_DIR}/doubles")
endforeach()
target_link_libraries(test-cuda-context PRIVATE tileref)
