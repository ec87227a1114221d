# The chainer leaves the values of facts and rules to the evaluators of ground programs.
target_link_libraries(chainer_tests PRIVATE credence_sampler)
