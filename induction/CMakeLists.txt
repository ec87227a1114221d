credence_library(induction)
target_link_libraries(credence_induction PUBLIC credence_rules PRIVATE fmt::fmt hwy::hwy)
credence_use_headers(induction Boost::headers)
