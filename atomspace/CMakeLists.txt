find_package(ZLIB REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(SERD_LIBRARY serd-0 REQUIRED)
find_path(SERD_INCLUDE_DIR serd/serd.h PATH_SUFFIXES serd-0 REQUIRED)

credence_library(atomspace)
target_include_directories(credence_atomspace SYSTEM PRIVATE ${SERD_INCLUDE_DIR})
target_link_libraries(credence_atomspace PRIVATE TBB::tbb Boost::headers fmt::fmt nlohmann_json::nlohmann_json ZLIB::ZLIB
                                                 ${CSV_LIBRARY} ${SERD_LIBRARY})
