set_source_files_properties(src/core/scheduler.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread
                                                              SKIP_UNITY_BUILD_INCLUSION ON)

credence_library(atomspace)
target_link_libraries(credence_atomspace PRIVATE TBB::tbb fmt::fmt)
credence_use_headers(atomspace Boost::headers)
credence_prefetch_for_writing(atomspace)
