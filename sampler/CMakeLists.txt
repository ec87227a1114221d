find_package(hwy REQUIRED GLOBAL)

credence_library(sampler)
target_link_libraries(credence_sampler PUBLIC credence_rules PRIVATE Boost::headers fmt::fmt hwy::hwy)
