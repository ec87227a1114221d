# scripts/experiments builds and runs it, and draws the plots.

add_executable(experiments EXCLUDE_FROM_ALL experiments.cpp)
target_link_libraries(experiments PRIVATE credence_session fmt::fmt)
credence_compile_options(experiments)
set_target_properties(experiments PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
