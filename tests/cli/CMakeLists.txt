# Each test_*.py is one test, which runs the built program as its users do.

find_program(PYTEST NAMES pytest-3 pytest REQUIRED)

set(selection "")
if(NOT CREDENCE_SLOW_TESTS)
  set(selection -m "not slow")
endif()

set(environment CREDENCE=$<TARGET_FILE:credence> PYTHONDONTWRITEBYTECODE=1
                "LSAN_OPTIONS=print_suppressions=0:suppressions='${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp'")

file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  cmake_path(GET file STEM stem)
  string(REPLACE "test_" "cli_" name ${stem})
  add_test(NAME ${name} COMMAND ${PYTEST} ${file} ${selection})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}")
  if(NOT CREDENCE_SLOW_TESTS)
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 5) # pytest's code for a file whose tests are all slow
  endif()
endforeach()
