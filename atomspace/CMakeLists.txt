set(schema ${CMAKE_CURRENT_SOURCE_DIR}/proto/credence.proto)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
add_custom_command(
  OUTPUT ${generated}/credence.pb.h ${generated}/credence.pb.cc
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR}/proto --cpp_out=${generated} ${schema}
  DEPENDS ${schema})
add_custom_target(credence_schema DEPENDS ${generated}/credence.pb.h)
set_source_files_properties(${generated}/credence.pb.cc PROPERTIES COMPILE_OPTIONS -w)

set_source_files_properties(src/core/scheduler.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread
                                                              SKIP_UNITY_BUILD_INCLUSION ON)

credence_library(atomspace)
add_dependencies(credence_atomspace credence_schema)
target_sources(credence_atomspace PRIVATE ${generated}/credence.pb.cc)
target_include_directories(credence_atomspace SYSTEM PRIVATE ${generated})
target_link_libraries(credence_atomspace PRIVATE TBB::tbb fmt::fmt ZLIB::ZLIB protobuf::libprotobuf-lite SQLite::SQLite3
                                                 credence_system::csv credence_system::serd-0 credence_system::zstd)
credence_use_headers(atomspace Boost::headers nlohmann_json::nlohmann_json)

# Fetching a line for writing is a hint that older x86-64 processors ignore, so the binary stays portable.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(credence_atomspace PRIVATE -mprfchw)
endif()
