# What every target of the project has in common.

# Most of a file's compile time goes to the headers that it shares with its neighbours. So a unity build
# compiles each directory as one unit, but for Highway's kernels, which include themselves.
function(credence_group_sources target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    if(NOT EXISTS ${source} OR source MATCHES "\\.pb\\.")
      continue()
    endif()
    file(STRINGS ${source} includes_itself REGEX "foreach_target.h")
    if(NOT includes_itself)
      cmake_path(GET source PARENT_PATH directory)
      cmake_path(GET directory FILENAME group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

function(credence_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                                           -Wno-missing-field-initializers -fno-math-errno
                                           -fno-semantic-interposition)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # The first two are raised falsely inside std::string and small_vector; the last comes of unity builds.
    target_compile_options(${target} PRIVATE -Wno-restrict -Wno-stringop-overread -Wno-subobject-linkage)
    # A unit as large as a directory uses up the default allowance, and then even accessors are called.
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:--param=inline-unit-growth=150>)
  endif()
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON
                                             VISIBILITY_INLINES_HIDDEN ON)
  credence_group_sources(${target})
endfunction()

# One library per folder: all of its src/, with its public headers under include/.
function(credence_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
  add_library(credence_${name} STATIC ${sources})
  target_include_directories(credence_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                             PRIVATE src)
  credence_compile_options(credence_${name})
  # Otherwise position-independent code may not inline a library's own functions.
  target_compile_options(credence_${name} PRIVATE -fno-semantic-interposition)
endfunction()

# A test or benchmark of one library. It sees that library's private headers, and may use what they use.
function(credence_look_inside target library)
  target_link_libraries(${target} PRIVATE credence_${library} $<TARGET_PROPERTY:credence_${library},LINK_LIBRARIES>
                                          Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
  target_include_directories(${target} PRIVATE $<TARGET_PROPERTY:credence_${library},INCLUDE_DIRECTORIES>)
  credence_compile_options(${target})
endfunction()

# What a linter needs built before it can read the sources.
add_custom_target(generated_sources)
