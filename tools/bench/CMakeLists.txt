# <library>/<name>.cpp becomes build/<preset>/bench/<name>: the target bench_<name>, or `benchmarks` for all.

add_custom_target(benchmarks)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH library)
  cmake_path(GET source STEM name)
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${source})
  credence_look_inside(bench_${name} ${library})
  target_include_directories(bench_${name} PRIVATE . ${PROJECT_SOURCE_DIR}/tests/support
                                                   ${PROJECT_SOURCE_DIR}/tests/${library})
  set_target_properties(bench_${name} PROPERTIES OUTPUT_NAME ${name}
                                                 RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
  add_dependencies(benchmarks bench_${name})
endforeach()
