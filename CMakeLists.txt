cmake_minimum_required(VERSION 3.25)
project(credence VERSION 0.1.0 DESCRIPTION "Reasoning over uncertain knowledge" LANGUAGES CXX)

include(cmake/CredenceTargets.cmake)

find_package(TBB REQUIRED)
find_package(Boost 1.74 REQUIRED)
find_package(fmt REQUIRED)

add_subdirectory(atomspace)
add_subdirectory(rules)
add_subdirectory(chainer)
