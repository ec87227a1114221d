credence_library(sampler)
target_link_libraries(credence_sampler PUBLIC credence_exact PRIVATE fmt::fmt hwy::hwy)
credence_use_headers(sampler Boost::headers)
