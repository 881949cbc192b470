add_test(NAME planted/table
  COMMAND ${TEST_PYTHON} -B -m pytest -q ${CMAKE_CURRENT_LIST_DIR}/test_table.py)
