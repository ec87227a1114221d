credence_library(chainer)
target_link_libraries(credence_chainer PUBLIC credence_rules PRIVATE Boost::headers fmt::fmt)
