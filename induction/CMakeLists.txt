find_package(Eigen3 3.4 REQUIRED NO_MODULE GLOBAL)
find_package(hwy REQUIRED GLOBAL)

credence_library(induction)
target_link_libraries(credence_induction PUBLIC credence_rules PRIVATE Boost::headers Eigen3::Eigen fmt::fmt
                                                                       hwy::hwy)
