credence_library(session)
target_link_libraries(credence_session PUBLIC credence_induction credence_rules
                      PRIVATE credence_chainer credence_sampler fmt::fmt)
credence_use_headers(session nlohmann_json::nlohmann_json)
set_target_properties(credence_session PROPERTIES EXPORT_NAME credence)
add_library(credence::credence ALIAS credence_session)

include(src/page/assets.cmake)
credence_embed_page(credence_session)
