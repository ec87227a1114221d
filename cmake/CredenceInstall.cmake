# What `cmake --install` puts in place, and the Debian package that CPack makes of it.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/credence)

foreach(library IN LISTS credence_libraries)
  install(TARGETS credence_${library} EXPORT credence-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endforeach()

# The public headers are credence.hpp and what it includes. The others only join the libraries to each other.
function(credence_install_header header)
  get_property(installed GLOBAL PROPERTY CREDENCE_PUBLIC_HEADERS)
  if(header IN_LIST installed)
    return()
  endif()
  set_property(GLOBAL APPEND PROPERTY CREDENCE_PUBLIC_HEADERS ${header})
  list(TRANSFORM credence_libraries APPEND /include/${header} OUTPUT_VARIABLE places)
  file(GLOB path ${places})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${path} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/${folder})
  file(STRINGS ${path} lines REGEX "^#include \"")
  foreach(line IN LISTS lines)
    string(REGEX REPLACE "^#include \"([^\"]*)\".*" "\\1" included "${line}")
    credence_install_header(${included})
  endforeach()
endfunction()
credence_install_header(credence/credence.hpp)

install(EXPORT credence-targets NAMESPACE credence:: DESTINATION ${package_dir})
write_basic_package_version_file(credence-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/credence-config.cmake cmake/CredenceLinked.cmake
              ${PROJECT_BINARY_DIR}/credence-config-version.cmake DESTINATION ${package_dir})

install(FILES io/proto/credence.proto io/ontology.pl DESTINATION ${CMAKE_INSTALL_DATADIR}/credence)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/credence)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/credence PATTERN __pycache__ EXCLUDE)
if(CREDENCE_PROGRAM)
  install(TARGETS credence)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The Credence maintainers")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_PACKAGE_DESCRIPTION "The credence command, and the C++20 library with its CMake package.")
  # dpkg-shlibdeps names what the program runs with; a program that links the library needs the rest.
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  list(JOIN credence_linked_packages ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++")
  include(CPack)
endif()
