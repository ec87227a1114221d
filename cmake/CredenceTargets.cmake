# What every target of the project has in common.

function(credence_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                                           -Wno-missing-field-initializers -fno-math-errno)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
endfunction()

# One library per folder: all of its src/, with its public headers under include/.
function(credence_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
  if(NOT sources)
    set(sources ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
    file(CONFIGURE OUTPUT ${sources} CONTENT "")
  endif()
  add_library(credence_${name} STATIC ${sources})
  target_include_directories(credence_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                             PRIVATE src)
  credence_compile_options(credence_${name})
endfunction()

# A test or benchmark of one library. It sees that library's private headers, and may use what they use.
function(credence_look_inside target library)
  target_link_libraries(${target} PRIVATE credence_${library} $<TARGET_PROPERTY:credence_${library},LINK_LIBRARIES>
                                          Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
  target_include_directories(${target} PRIVATE $<TARGET_PROPERTY:credence_${library},INCLUDE_DIRECTORIES>)
  credence_compile_options(${target})
endfunction()
