# The tests of stored bases act as a host program that uses these libraries too.
target_link_libraries(session_tests PRIVATE TBB::tbb credence_system::sqlite3)
