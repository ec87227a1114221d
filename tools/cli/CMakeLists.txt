file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(credence ${sources})
target_include_directories(credence PRIVATE .)
target_link_libraries(credence PRIVATE credence::credence CLI11::CLI11 fmt::fmt credence_system::edit)
target_compile_definitions(credence PRIVATE CREDENCE_VERSION="${PROJECT_VERSION}")
credence_compile_options(credence)
# The program spends its time in the libraries, so optimising it harder only slows the build.
target_compile_options(credence PRIVATE $<${credence_is_optimised}:-O1>)
set_target_properties(credence PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
