# A project of someone else's: it finds the installed package, or with -DFROM=URL fetches the sources.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(FROM)
  include(FetchContent)
  FetchContent_Declare(credence GIT_REPOSITORY ${FROM} GIT_TAG main)
  FetchContent_MakeAvailable(credence)
else()
  find_package(credence 0.1 REQUIRED)
endif()

add_executable(consumer embed.cpp)
target_link_libraries(consumer PRIVATE credence::credence)
