# Each folder that holds *_test.cpp files is one executable, <folder>_tests, built from all of its sources.

find_package(Catch2 REQUIRED)

add_library(credence_test_support OBJECT support/main.cpp)
target_include_directories(credence_test_support PUBLIC support)
target_link_libraries(credence_test_support PUBLIC Catch2::Catch2)
target_compile_definitions(credence_test_support INTERFACE CREDENCE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Tests spend their time in the libraries, so optimising the tests themselves only slows the build.
target_compile_options(credence_test_support PRIVATE -O0 INTERFACE -O1)
credence_compile_options(credence_test_support)

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)

foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE credence_test_support)
  if(TARGET credence_${folder})
    credence_look_inside(${folder}_tests ${folder})
  endif()
  # A folder that needs more says so here.
  include(${CMAKE_CURRENT_SOURCE_DIR}/${folder}/needs.cmake OPTIONAL)
  add_test(NAME ${folder} COMMAND ${folder}_tests)
endforeach()
