set(schema ${CMAKE_CURRENT_SOURCE_DIR}/proto/credence.proto)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
add_custom_command(
  OUTPUT ${generated}/credence.pb.h ${generated}/credence.pb.cc
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR}/proto --cpp_out=${generated} ${schema}
  DEPENDS ${schema})
add_custom_target(credence_schema DEPENDS ${generated}/credence.pb.h)
set_source_files_properties(${generated}/credence.pb.cc PROPERTIES COMPILE_OPTIONS -w SKIP_UNITY_BUILD_INCLUSION ON)

set(ontology ${CMAKE_CURRENT_SOURCE_DIR}/ontology.pl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ontology})
file(READ ${ontology} ontology_rules)
configure_file(src/formats/rdf/ontology_rules.hpp.in ${generated}/ontology_rules.hpp @ONLY)

credence_library(io)
add_dependencies(credence_io credence_schema)
target_sources(credence_io PRIVATE ${generated}/credence.pb.cc)
target_include_directories(credence_io SYSTEM PRIVATE ${generated})
# A load fills the store's tables in bulk, and hashes atoms as the store does.
target_include_directories(credence_io PRIVATE ${PROJECT_SOURCE_DIR}/atomspace/src)
target_link_libraries(credence_io PUBLIC credence_atomspace
                      PRIVATE fmt::fmt ZLIB::ZLIB protobuf::libprotobuf-lite credence_system::csv
                              credence_system::sqlite3 credence_system::zstd Iconv::Iconv ICU::uc EXPAT::EXPAT)
target_compile_definitions(credence_io PRIVATE ZLIB_CONST)
credence_use_headers(io Boost::headers nlohmann_json::nlohmann_json)
credence_prefetch_for_writing(io)
