if(CREDENCE_PROGRAM)
  add_subdirectory(cli)
endif()

if(CREDENCE_TESTS)
  add_subdirectory(bench)
  add_subdirectory(experiments)
endif()
