find_package(ZLIB REQUIRED)

credence_library(atomspace)
target_link_libraries(credence_atomspace PRIVATE TBB::tbb Boost::headers fmt::fmt ZLIB::ZLIB)
