# Doubles of tileiras and of the CUDA driver, which together run kernels on the interpreter.
set(doubles ${CMAKE_CURRENT_LIST_DIR}/doubles)

add_executable(double-tileiras ${doubles}/tileiras.c)
set_target_properties(double-tileiras PROPERTIES
  OUTPUT_NAME tileiras RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/doubles)
target_include_directories(double-tileiras PRIVATE ${PROJECT_SOURCE_DIR})

add_library(double-driver MODULE ${doubles}/driver.c ${doubles}/device.c)
set_target_properties(double-driver PROPERTIES
  OUTPUT_NAME cuda LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/doubles)
target_link_libraries(double-driver PRIVATE tileref-core)
target_link_options(double-driver PRIVATE -Wl,--exclude-libs,ALL)

add_dependencies(test-cuda-backend double-tileiras double-driver)
target_compile_definitions(test-cuda-backend PRIVATE DOUBLES="${PROJECT_BINARY_DIR}/doubles")
