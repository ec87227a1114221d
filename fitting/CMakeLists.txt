credence_library(fitting)
target_link_libraries(credence_fitting PUBLIC credence_chainer credence_sampler PRIVATE fmt::fmt)
credence_use_headers(fitting Boost::headers Eigen3::Eigen)
