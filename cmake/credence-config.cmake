# What find_package(credence) reads. It gives the target credence::credence.

include(${CMAKE_CURRENT_LIST_DIR}/CredenceLinked.cmake)
credence_describe_missing(credence_NOT_FOUND_MESSAGE)
if(credence_NOT_FOUND_MESSAGE)
  set(credence_FOUND FALSE)
else()
  include(${CMAKE_CURRENT_LIST_DIR}/credence-targets.cmake)
endif()
