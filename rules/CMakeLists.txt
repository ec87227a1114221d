credence_library(rules)
target_link_libraries(credence_rules PUBLIC credence_atomspace PRIVATE Boost::headers fmt::fmt)
