credence_library(rules)
target_link_libraries(credence_rules PUBLIC credence_io PRIVATE fmt::fmt)
credence_use_headers(rules Boost::headers)
