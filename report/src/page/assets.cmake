# Joins the page's HTML, CSS and scripts into page_assets.hpp, as the text before a run's data and after it.
function(credence_embed_page target)
  set(folder ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  file(GLOB assets ${folder}/assets/*)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${assets})

  # Each @name.css@ or @name.js@ in the HTML stands for that file.
  file(READ ${folder}/assets/page.html html)
  foreach(asset IN LISTS assets)
    cmake_path(GET asset FILENAME name)
    file(READ ${asset} text)
    string(REPLACE "@${name}@" "${text}" html "${html}")
  endforeach()

  string(REGEX MATCH "^(.*)@data@(.*)$" matched "${html}")
  set(before_data "${CMAKE_MATCH_1}")
  set(after_data "${CMAKE_MATCH_2}")
  configure_file(${folder}/page_assets.hpp.in generated/page_assets.hpp @ONLY)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
endfunction()
