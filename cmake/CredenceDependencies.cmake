# Finds all that the chosen parts need, and stops with one message that names what is missing.

include(${CMAKE_CURRENT_LIST_DIR}/CredenceLinked.cmake)

macro(credence_find_header debian header)
  string(MAKE_C_IDENTIFIER CREDENCE_${header} credence_variable)
  find_path(${credence_variable} ${header} HINTS ${Boost_INCLUDE_DIRS})
  if(NOT ${credence_variable})
    list(APPEND credence_missing ${debian})
  endif()
endmacro()

credence_find_package(libboost-math-dev Boost::headers Boost 1.74)
credence_find_package(libeigen3-dev Eigen3::Eigen Eigen3 3.4 NO_MODULE)
credence_find_package(nlohmann-json3-dev nlohmann_json::nlohmann_json nlohmann_json)
credence_find_package(protobuf-compiler protobuf::protoc Protobuf)
credence_find_header(libboost-graph-dev boost/graph/strong_components.hpp)
credence_find_header(libxxhash-dev xxhash.h)

if(CREDENCE_PROGRAM)
  credence_find_package(libcli11-dev CLI11::CLI11 CLI11)
  credence_find_library(libedit-dev edit histedit.h)
endif()
if(CREDENCE_PYTHON)
  credence_find_package(python3-dev Python::Module Python 3.11 COMPONENTS Interpreter Development.Module)
endif()
if(CREDENCE_TESTS)
  credence_find_package(catch2 Catch2::Catch2 Catch2)
endif()

credence_describe_missing(advice)
if(advice)
  message(FATAL_ERROR "${advice}")
endif()
