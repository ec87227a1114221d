# Each folder that holds *_test.cpp files is one executable, <folder>_tests. The tests of the program are in
# cli/, and in Python.

set(CREDENCE_TEST_FILES "*" CACHE STRING "Build only the test files whose names match <this>_test.cpp")
option(CREDENCE_SLOW_TESTS "Run the tests that are marked as slow" ON)

add_library(credence_test_support OBJECT support/main.cpp)
target_include_directories(credence_test_support PUBLIC support)
target_link_libraries(credence_test_support PUBLIC Catch2::Catch2 PRIVATE hwy::hwy)
target_compile_definitions(credence_test_support INTERFACE CREDENCE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Tests spend their time in the libraries, so optimising the tests themselves only slows the build.
target_compile_options(credence_test_support PRIVATE -O0 INTERFACE $<IF:$<CONFIG:Release>,-Og,-O0>)
credence_compile_options(credence_test_support)

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */${CREDENCE_TEST_FILES}_test.cpp)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)

foreach(folder IN LISTS folders)
  file(GLOB helpers CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER helpers EXCLUDE REGEX "_test\\.cpp$")
  file(GLOB tests CONFIGURE_DEPENDS ${folder}/${CREDENCE_TEST_FILES}_test.cpp)
  add_executable(${folder}_tests ${helpers} ${tests})
  target_link_libraries(${folder}_tests PRIVATE credence_test_support)
  credence_look_inside(${folder}_tests ${folder})
  # A folder that needs more says so here.
  include(${CMAKE_CURRENT_SOURCE_DIR}/${folder}/needs.cmake OPTIONAL)
  add_test(NAME ${folder} COMMAND ${folder}_tests $<$<NOT:$<BOOL:${CREDENCE_SLOW_TESTS}>>:~[slow]~[.]> COMMAND_EXPAND_LISTS)

  # A run takes the best instruction set that the machine has, so libraries with kernels run again on the others.
  get_target_property(linked credence_${folder} LINK_LIBRARIES)
  if(CREDENCE_SLOW_TESTS AND hwy::hwy IN_LIST linked)
    foreach(instructions avx2 portable)
      add_test(NAME ${folder}_${instructions} COMMAND ${folder}_tests ~[slow]~[.])
      set_tests_properties(${folder}_${instructions} PROPERTIES SKIP_RETURN_CODE 77
                           ENVIRONMENT CREDENCE_TEST_INSTRUCTIONS=${instructions})
    endforeach()
  endif()
endforeach()

if(CREDENCE_PROGRAM)
  add_subdirectory(cli)
endif()

add_subdirectory(examples)
