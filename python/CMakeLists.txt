# The module credence._core, and where it and the program lie in a wheel.

execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
target_link_libraries(_core PRIVATE credence::credence Boost::headers fmt::fmt)
target_compile_definitions(_core PRIVATE CREDENCE_VERSION="${PROJECT_VERSION}")
credence_compile_options(_core)
# Only the loops over cells need optimising, and doing it harder only slows the build.
target_compile_options(_core PRIVATE $<${credence_is_optimised}:-O2>)
# Another module in the same process may hold other versions of the same symbols.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)

if(SKBUILD)
  install(TARGETS _core DESTINATION credence)
  if(CREDENCE_PROGRAM)
    install(TARGETS credence DESTINATION ${SKBUILD_SCRIPTS_DIR})
  endif()
endif()
