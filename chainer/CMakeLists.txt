credence_library(chainer)
target_link_libraries(credence_chainer PUBLIC credence_theory PRIVATE fmt::fmt)
credence_use_headers(chainer Boost::headers)
