credence_library(induction)
target_link_libraries(credence_induction PUBLIC credence_rules PRIVATE Boost::headers fmt::fmt)
