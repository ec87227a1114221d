credence_library(exact)
target_link_libraries(credence_exact PUBLIC credence_rules PRIVATE hwy::hwy)
credence_use_headers(exact Boost::headers)
