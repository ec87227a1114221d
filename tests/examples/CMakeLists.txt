# Runs the example programs, and the C++ snippets of the docs.

function(credence_example name source expected)
  add_executable(example_${name} ${source})
  target_link_libraries(example_${name} PRIVATE credence::credence)
  credence_compile_options(example_${name})
  target_compile_options(example_${name} PRIVATE -O0)
  add_test(NAME example_${name} COMMAND example_${name} WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  set_tests_properties(example_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}"
                                                  FAIL_REGULAR_EXPRESSION "Sanitizer|runtime error")
endfunction()

credence_example(embed ${PROJECT_SOURCE_DIR}/examples/embed.cpp "\"cy\"\\): 0\\.(19|2)")
credence_example(columns ${PROJECT_SOURCE_DIR}/examples/columns.cpp "^1[0-9][0-9][0-9].* parts")

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(
  OUTPUT snippets.cpp
  COMMAND ${CMAKE_COMMAND} "-Dpages=${pages}" -P ${CMAKE_CURRENT_SOURCE_DIR}/gather_snippets.cmake
  DEPENDS ${pages} gather_snippets.cmake
  VERBATIM)
credence_example(snippets ${CMAKE_CURRENT_BINARY_DIR}/snippets.cpp "All [1-9][0-9]* snippets ran")
target_compile_options(example_snippets PRIVATE -Wno-shadow -Wno-unused)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/examples ${CMAKE_CURRENT_BINARY_DIR}/examples SYMBOLIC)
