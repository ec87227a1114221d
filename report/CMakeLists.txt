credence_library(report)
target_link_libraries(credence_report PUBLIC credence_chainer credence_sampler credence_induction credence_fitting PRIVATE fmt::fmt)
credence_use_headers(report nlohmann_json::nlohmann_json)

include(src/page/assets.cmake)
credence_embed_page(credence_report)
