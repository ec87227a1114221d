# Writes snippets.cpp: a program that runs each cpp block of `pages` in a scope of its own. A block that makes
# no base finds one named kb, which holds examples/animals.scm.

set(blocks "")
set(count 0)
foreach(page IN LISTS pages)
  file(READ ${page} text)
  while(text MATCHES "```cpp\n([^`]*)```(.*)")
    set(text "${CMAKE_MATCH_2}")
    string(REGEX REPLACE "#include [^\n]*" "" block "${CMAKE_MATCH_1}")
    string(APPEND blocks "{\nKnowledgeBase kb;\nkb.load(\"examples/animals.scm\");\n{\n${block}}\n}\n")
    math(EXPR count "${count} + 1")
  endwhile()
endforeach()

file(WRITE snippets.cpp "#include <credence/credence.hpp>
#include <iostream>
#include <thread>
int main() {
using namespace credence;
${blocks}std::cout << \"All ${count} snippets ran\\n\";
}
")
