add_subdirectory(cli)

if(CREDENCE_TESTS)
  add_subdirectory(bench)
endif()
