# Finds the system's libraries that Credence links. The installed package reads this file too.
#
# What is not found joins `credence_missing` by its Debian name, so that one message can name it all.

set(credence_missing "")
set(credence_wanted "")

# The other arguments go to find_package. An embedder's own `target` is used where there is one.
macro(credence_find_package debian target)
  list(APPEND credence_wanted ${debian})
  if(NOT TARGET ${target})
    find_package(${ARGN} QUIET)
  endif()
  if(NOT TARGET ${target})
    list(APPEND credence_missing ${debian})
  endif()
endmacro()

# For a library that brings no CMake package. It becomes the target credence_system::<name>.
macro(credence_find_library debian name header)
  list(APPEND credence_wanted ${debian})
  find_library(CREDENCE_${name}_LIBRARY ${name})
  find_path(CREDENCE_${name}_INCLUDE_DIR ${header} PATH_SUFFIXES ${name})
  if(NOT CREDENCE_${name}_LIBRARY OR NOT CREDENCE_${name}_INCLUDE_DIR)
    list(APPEND credence_missing ${debian})
  elseif(NOT TARGET credence_system::${name})
    add_library(credence_system::${name} UNKNOWN IMPORTED)
    set_target_properties(credence_system::${name} PROPERTIES IMPORTED_LOCATION ${CREDENCE_${name}_LIBRARY}
                          INTERFACE_INCLUDE_DIRECTORIES ${CREDENCE_${name}_INCLUDE_DIR})
  endif()
endmacro()

# Sets `variable` to what the user should do, or to nothing.
function(credence_describe_missing variable)
  set(advice "")
  if(credence_missing)
    list(REMOVE_DUPLICATES credence_missing)
    list(JOIN credence_missing " " names)
    string(CONCAT advice "Credence needs libraries that are not installed. On Debian or Ubuntu, run\n"
                         "  sudo apt-get install ${names}\n"
                         "Elsewhere, install their equivalents, or name their folder in CMAKE_PREFIX_PATH.\n")
  endif()
  set(${variable} "${advice}" PARENT_SCOPE)
endfunction()

credence_find_package(libc6-dev Iconv::Iconv Iconv)
credence_find_package(libexpat1-dev EXPAT::EXPAT EXPAT)
credence_find_package(libfmt-dev fmt::fmt fmt)
credence_find_package(libhwy-dev hwy::hwy hwy)
credence_find_package(libicu-dev ICU::uc ICU COMPONENTS uc)
# From version 22 on protobuf needs Abseil, which only its own package names. Debian 12's has no such package.
if(NOT TARGET protobuf::libprotobuf-lite)
  find_package(Protobuf CONFIG QUIET)
endif()
credence_find_package(libprotobuf-dev protobuf::libprotobuf-lite Protobuf)
credence_find_package(libtbb-dev TBB::tbb TBB)
credence_find_package(zlib1g-dev ZLIB::ZLIB ZLIB)
credence_find_library(libcsv-dev csv csv.h)
credence_find_library(libsqlite3-dev sqlite3 sqlite3.h)
credence_find_library(libzstd-dev zstd zstd.h)
set(credence_linked_packages ${credence_wanted})
