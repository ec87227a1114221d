credence_library(session)
target_link_libraries(credence_session PUBLIC credence_induction credence_rules
                      PRIVATE credence_chainer credence_sampler fmt::fmt nlohmann_json::nlohmann_json)
add_library(credence::credence ALIAS credence_session)

include(src/page/assets.cmake)
credence_embed_page(credence_session)
