credence_library(session)
target_link_libraries(credence_session PUBLIC credence_report PRIVATE fmt::fmt)
set_target_properties(credence_session PROPERTIES EXPORT_NAME credence)
add_library(credence::credence ALIAS credence_session)
