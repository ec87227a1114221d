cmake_minimum_required(VERSION 3.25)
project(credence VERSION 0.1.0 DESCRIPTION "Reasoning over uncertain knowledge" LANGUAGES CXX)

option(CREDENCE_PROGRAM "Build the command line" ON)
option(CREDENCE_TESTS "Build the tests, and offer the benchmarks" ${PROJECT_IS_TOP_LEVEL})

include(cmake/CredenceTargets.cmake)

find_package(TBB REQUIRED)
find_package(Boost 1.74 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

foreach(folder atomspace rules chainer sampler induction session)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
add_subdirectory(tools)

if(CREDENCE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
