credence_library(theory)
target_link_libraries(credence_theory PUBLIC credence_rules PRIVATE fmt::fmt)
credence_use_headers(theory Boost::headers Eigen3::Eigen)
