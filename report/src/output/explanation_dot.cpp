// An explanation's graph of atoms and derivations, in Graphviz's DOT.
#include <fmt/format.h>

#include <algorithm>

#include "output/explanation_words.hpp"
#include "output/writers.hpp"

namespace credence {
namespace {

/// Graphviz reads entities as well as backslashes in a label.
std::string dot_label(std::string_view text) {
  std::string label = "label=\"";
  for (const char byte : text) {
    if (byte == '"' || byte == '\\') label += '\\';
    label += byte == '\n' ? "\\n" : byte == '&' ? "&amp;" : std::string(1, byte);
  }
  return label + '"';
}

}  // namespace

std::string to_dot(const Explanation& explanation) {
  std::string dot = "digraph explanation {\n  rankdir=BT;\n  node [shape=box];\n";
  for (std::size_t id = 0; const Explanation::Entry& entry : explanation.entries) {
    std::string label =
        entry.fact.atom.labelled + '\n' + (entry.value ? show_belief(*entry.value) : "unknown");
    for (const Citation& citation : entry.fact.citations) label.append("\n").append(show_place(citation));
    if (entry.more_steps + entry.fact.more_citations > 0) label.append("\n").append(note_left_out(entry, 0));
    dot += fmt::format("  a{} [{}];\n", id, dot_label(label));
    for (std::size_t place = 0; const Explanation::Step& step : entry.steps) {
      if (!step.set_aside.empty()) continue;
      const std::string name = fmt::format("d{}_{}", id, place++);
      const std::string share = step.effect != Explanation::Step::Effect::Estimates
                                    ? std::string(name_of(step.effect))
                                : step.pooled ? "pooled"
                                              : fmt::format("{:.0f}%", 100 * step.share);
      const std::string more =
          step.more_premises == 0 ? "" : "\nleft out: " + counted(step.more_premises, "more premise");
      dot += fmt::format("  {} [shape=ellipse, {}];\n  {} -> a{} [{}];\n", name,
                         dot_label(printable(step.rule) + '\n' + show_belief(step.value) + more), name, id,
                         dot_label(share));
      for (const std::size_t premise : step.premises) {
        dot += fmt::format("  a{} -> {}{};\n", premise, name,
                           std::ranges::count(step.negated, premise) > 0 ? R"( [label="unless"])" : "");
      }
    }
    ++id;
  }
  for (const Explanation::Root& root : explanation.roots)
    dot += fmt::format("  a{} [penwidth=2];\n", root.entry);
  for (const Explanation::WhyNot& why_not : explanation.unanswered) {
    dot += fmt::format("  q{} [style=dashed, {}];\n", why_not.query,
                       dot_label(why_not.question.labelled + "\nunknown: " + printable(why_not.reason)));
    for (std::size_t place = 0; const Explanation::NearMiss& miss : why_not.near_misses) {
      std::string label = printable(miss.rule);
      for (const Wording& atom : miss.missing) label.append("\nlacks ").append(atom.labelled);
      for (const Wording& atom : miss.unknown_rates)
        label.append("\nlacks the base rate of ").append(atom.labelled);
      dot +=
          fmt::format("  m{0}_{1} [shape=ellipse, style=dashed, {2}];\n  m{0}_{1} -> q{0} [style=dashed];\n",
                      why_not.query, place++, dot_label(label));
    }
  }
  return dot + "}\n";
}

}  // namespace credence
