// The keywords of Atomese, and the suffixes of its types.
#include "formats/atomese_heads.hpp"

#include <array>
#include <vector>

#include "credence/atomspace/suggest.hpp"
#include "store/type_registry.hpp"

namespace credence {
namespace {

struct Keyword {
  std::string_view symbol;
  Form form;
};

constexpr auto keywords = std::to_array<Keyword>({
    {"stv", Form::SimpleValue},
    {"SimpleTruthValue", Form::SimpleValue},
    {"cog-new-stv", Form::SimpleValue},
    {"ctv", Form::CountValue},
    {"CountTruthValue", Form::CountValue},
    {"cog-new-ctv", Form::CountValue},
    {"htv", Form::HistogramValue},
    {"chtv", Form::CountedHistogramValue},
    {"cause", Form::CauseValue},
    {"av", Form::AttentionValue},
    {"cog-new-av", Form::AttentionValue},
    {"cog-set-tv!", Form::SetValue},
    {"define", Form::Define},
    {"define-public", Form::Define},
    {"use-modules", Form::Preamble},
    {"setlocale", Form::Preamble},
    {"add-to-load-path", Form::Preamble},
    {"cog-set-av!", Form::Preamble},
    {"cog-set-af-boundary!", Form::Preamble},
});

constexpr std::size_t suffix_size = 4;

}  // namespace

std::optional<Head> read_head(std::string_view symbol) {
  for (const Keyword& keyword : keywords) {
    if (symbol == keyword.symbol) return Head{keyword.form};
  }
  const bool node = symbol.ends_with("Node");
  if ((node || symbol.ends_with("Link")) && symbol.size() > suffix_size) {
    const std::string_view stem = symbol.substr(0, symbol.size() - suffix_size);
    const std::optional<Type> builtin = find_builtin_type(stem);
    // A ContextNode is no Context link, so it keeps its suffix.
    return Head{node ? Form::Node : Form::Link, builtin && is_builtin_node(*builtin) != node ? symbol : stem};
  }
  if (const auto builtin = find_builtin_type(symbol))
    return Head{is_builtin_node(*builtin) ? Form::Node : Form::Link, symbol};
  if (symbol.empty() || symbol[0] < 'A' || symbol[0] > 'Z') return std::nullopt;
  return Head{Form::NodeOrLink, symbol};
}

std::string_view suffix_to_print(std::string_view type, bool node) {
  const std::optional<Head> head = read_head(type);
  if (head && head->type == type && (head->form == Form::NodeOrLink || (head->form == Form::Node) == node))
    return "";
  return node ? "Node" : "Link";
}

std::string suggest_head(std::string_view symbol) {
  std::vector<std::string> known(builtin_type_names().begin() + 1, builtin_type_names().end());
  for (const Keyword& keyword : keywords) known.emplace_back(keyword.symbol);
  return did_you_mean(symbol, known);
}

std::string suggest_type(std::string_view type) {
  // Short names, and those that differ in their first letter, are mostly other types: Get and Set.
  std::vector<std::string> known;
  for (const std::string_view name : builtin_type_names()) {
    if (name.size() > 5 && type.starts_with(name[0]) && !type.starts_with(name)) known.emplace_back(name);
  }
  return did_you_mean(type, known);
}

}  // namespace credence
