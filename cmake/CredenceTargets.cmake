# What every target of the project has in common.

# Both defaults hold in this project's folders alone, so an embedder's own code is built as the embedder says.
# Without optimisation the engine is many times slower, which nobody means by naming no build type.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT CMAKE_CXX_FLAGS MATCHES "(^| )-O")
  string(APPEND CMAKE_CXX_FLAGS " ${CMAKE_CXX_FLAGS_RELEASE}")
  set(credence_is_optimised 1)
else()
  set(credence_is_optimised $<CONFIG:Release>)
endif()
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()

# Most of a file's compile time goes to the headers and templates that it shares with its neighbours. So a unity
# build compiles each target as one unit, but for Highway's kernels, which include themselves.
function(credence_group_sources target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    if(EXISTS ${source})
      file(STRINGS ${source} includes_itself REGEX "foreach_target.h")
      if(includes_itself)
        set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                                    COMPILE_OPTIONS "-fno-trapping-math;$<${credence_is_optimised}:-O3>")
      endif()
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
    # A unit as large as a library uses up the default allowance, and then even accessors are called.
    target_compile_options(${target} PRIVATE $<${credence_is_optimised}:--param=inline-unit-growth=150>)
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
  set_target_properties(credence_${name} PROPERTIES EXPORT_NAME ${name})
  credence_compile_options(credence_${name})
  # Outside the kernels, all that -O3 adds but its vectoriser makes the build slower and not the program faster.
  target_compile_options(credence_${name} PRIVATE
                         "$<${credence_is_optimised}:-O2;$<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>>")
endfunction()

# Libraries of headers alone, which the installed package therefore does without.
function(credence_use_headers library)
  list(TRANSFORM ARGN REPLACE "(.+)" "$<BUILD_INTERFACE:\\1>" OUTPUT_VARIABLE targets)
  target_link_libraries(credence_${library} PRIVATE ${targets})
endfunction()

# A test or benchmark of one library. It sees that library's private headers, and may use what they use.
function(credence_look_inside target library)
  set(linked $<TARGET_PROPERTY:credence_${library},LINK_LIBRARIES>)
  target_link_libraries(${target} PRIVATE credence_${library} $<GENEX_EVAL:${linked}> Boost::headers fmt::fmt
                                          nlohmann_json::nlohmann_json)
  target_include_directories(${target} PRIVATE $<TARGET_PROPERTY:credence_${library},INCLUDE_DIRECTORIES>)
  credence_compile_options(${target})
endfunction()

# Fetching a line for writing is a hint that older x86-64 processors ignore, so the binary stays portable.
function(credence_prefetch_for_writing library)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_compile_options(credence_${library} PRIVATE -mprfchw)
  endif()
endfunction()
