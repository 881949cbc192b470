add_test(NAME conformance
  COMMAND ${TEST_PYTHON} -B -m pytest -q -rs ${CMAKE_CURRENT_LIST_DIR}/test_conformance.py)
set_tests_properties(conformance PROPERTIES ENVIRONMENT TILEREF_BUILD=${PROJECT_BINARY_DIR})
