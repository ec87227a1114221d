// The module's entry, and its few free functions.
#include "binding.hpp"
#include "keywords.hpp"

NB_MODULE(_core, module) {
  using namespace credence;
  using namespace credence::python;

  module.attr("version") = CREDENCE_VERSION;
  bind_errors();
  bind_answers(module);
  bind_results(module);
  bind_knowledge_base(module);

  module.def("describe_keywords", describe_keywords);
  module.def("show_probability", show_probability);
  module.def("node", [](std::string_view type, std::string_view name) { return node(type, name).text(); });
  module.def("link", [](std::string_view type, const std::vector<std::string>& members) {
    std::vector<AtomText> children;
    for (const std::string& member : members) children.push_back(AtomText::from_atomese(member));
    return AtomText(type, children).text();
  });
}
