// An explanation for programs: its graph as JSON or JSON Lines.
#include <fmt/format.h>

#include "credence/report/text.hpp"
#include "output/explanation_words.hpp"
#include "output/records.hpp"
#include "output/streaming.hpp"
#include "output/writers.hpp"

namespace credence {
namespace {

Record atomese_of(const std::vector<Wording>& atoms) {
  Record texts = Record::array();
  for (const Wording& atom : atoms) texts.push_back(atom.atomese);
  return texts;
}

Record record_of_entry(const Explanation::Entry& entry, std::size_t id) {
  Record record = record_of(entry.fact);
  record["id"] = id;
  record["text"] = entry.fact.atom.brief;
  record["value"] = record_of(entry.value);
  record["approximate"] = entry.is_approximate;
  record["derivations"] = Record::array();
  record["set_aside"] = Record::array();
  for (const Explanation::Step& step : entry.steps) {
    Record derivation;
    derivation["rule"] = step.rule;
    derivation["value"] = record_of(step.value);
    if (step.set_aside.empty()) {
      derivation["share"] = step.share;
      derivation["pooled"] = step.pooled;
      derivation["premises"] = step.premises;
      derivation["negated"] = step.negated;
      derivation["effect"] = name_of(step.effect);
      derivation["best_proof"] = step.best_proof ? Record(*step.best_proof) : Record();
      derivation["approximate"] = step.is_approximate;
      for (const auto& [premise, log_odds, without] : step.parts)
        derivation["parts"].push_back({{"premise", premise}, {"log_odds", log_odds}, {"without", without}});
    } else {
      derivation["reason"] = step.set_aside;
      derivation["premises"] = atomese_of(step.unused_premises);
    }
    derivation["more_premises"] = step.more_premises;
    record[step.set_aside.empty() ? "derivations" : "set_aside"].push_back(std::move(derivation));
  }
  record["more_citations"] = entry.fact.more_citations;
  record["more_derivations"] = entry.more_steps;
  record["more_set_aside"] = entry.more_set_aside;
  return record;
}

Record record_of_named(const Fact& fact) {
  Record record = record_of(fact);
  record["text"] = fact.atom.brief;
  return record;
}

Record record_of_ranking(const Explanation::Ranking& ranking, std::size_t id) {
  Record influences = Record::array();
  for (const Explanation::Influence& one : ranking.influences) {
    influences.emplace_back(record_of_named(one.fact))
        .update({{"strength", one.strength},
                 {"if_true", one.if_true},
                 {"if_false", one.if_false},
                 {"derived", one.is_derived}});
  }
  Record observations = Record::array();
  for (const Explanation::Shift& one : ranking.observations) {
    observations.push_back({{"atom", one.atom ? Record(one.atom->atomese) : Record()},
                            {"text", one.atom ? Record(one.atom->brief) : Record()},
                            {"holds", one.holds},
                            {"citations", record_of(Fact{.citations = one.citations})["citations"]},
                            {"without", one.without}});
  }
  return {{"id", id},
          {"influences", std::move(influences)},
          {"more_influences", ranking.has_more_influences},
          {"observations", std::move(observations)},
          {"more_observations", ranking.has_more_observations}};
}

Record record_of_kinship(const Explanation::Kinship& kinship, std::size_t id) {
  Record links = Record::array();
  for (const Fact& link : kinship.links) links.push_back(record_of_named(link));
  Record alike = Record::array();
  for (const auto& [term, other, correlation] : kinship.alike)
    alike.push_back({{"class", term.atomese}, {"other", other.atomese}, {"correlation", correlation}});
  return {{"id", id},
          {"classes", kinship.classes},
          {"told_links", kinship.told_links},
          {"links", std::move(links)},
          {"alike", std::move(alike)}};
}

Record record_of_account(const Explanation::Account& account) {
  Record members = Record::array();
  for (const auto& [fact, holds] : account.members)
    members.emplace_back(record_of_named(fact))["holds"] = holds;
  return {{"probability", account.probability ? Record(*account.probability) : Record()},
          {"members", std::move(members)},
          {"more_members", account.more_members}};
}

Record record_of_why_not(const Explanation::WhyNot& why_not) {
  Record misses = Record::array();
  for (const Explanation::NearMiss& miss : why_not.near_misses) {
    Record present = Record::array();
    for (const Fact& fact : miss.present) present.push_back(record_of(fact));
    misses.push_back({{"rule", miss.rule},
                      {"statement", miss.statement ? record_of(*miss.statement) : Record()},
                      {"present", std::move(present)},
                      {"missing", atomese_of(miss.missing)},
                      {"unknown_rates", atomese_of(miss.unknown_rates)}});
  }
  return {{"query", why_not.query},
          {"atom", why_not.question.atomese},
          {"strength", nullptr},
          {"reason", why_not.reason},
          {"near_misses", std::move(misses)}};
}

void write_explanation_records(const Explanation& explanation, const Output& output) {
  const bool is_one_object = output.format == OutputFormat::Json;
  const auto write_list = [&](std::string_view kind, std::size_t count, const auto& json_of) {
    const auto print = [&](std::string& out, std::size_t item) {
      if (is_one_object && item > 0) out += ',';
      out += json_of(item);
      if (is_one_object) return;
      out.pop_back();
      out += fmt::format(",\"kind\":\"{}\"}}\n", kind);
    };
    stream_items(count, print, output);
  };
  const std::span roots(explanation.roots);
  if (is_one_object) output.sink(R"({"answers":[)");
  write_list("answer", roots.size() + explanation.unanswered.size(), [&](std::size_t item) {
    if (item >= roots.size()) return dump(record_of_why_not(explanation.unanswered[item - roots.size()]));
    std::string answer = to_json(roots[item].answer);
    return answer.insert(answer.size() - 1, fmt::format(R"(,"id":{})", roots[item].entry));
  });
  if (is_one_object) output.sink(R"(],"atoms":[)");
  write_list("atom", explanation.entries.size(),
             [&](std::size_t id) { return dump(record_of_entry(explanation.entries[id], id)); });

  std::vector<const Explanation::Root*> ranked;
  std::vector<const Explanation::Root*> likened;
  for (const Explanation::Root& root : roots) {
    if (root.ranking) ranked.push_back(&root);
    if (root.kinship) likened.push_back(&root);
  }
  if (is_one_object) output.sink(R"(],"rankings":[)");
  write_list("ranking", ranked.size(), [&](std::size_t item) {
    return dump(record_of_ranking(*ranked[item]->ranking, ranked[item]->entry));
  });
  if (is_one_object) output.sink(R"(],"kinships":[)");
  write_list("kinship", likened.size(), [&](std::size_t item) {
    return dump(record_of_kinship(*likened[item]->kinship, likened[item]->entry));
  });
  if (is_one_object) output.sink(explanation.account ? R"(],"account":)" : R"(],"account":null)");
  write_list("account", explanation.account ? 1 : 0,
             [&](std::size_t) { return dump(record_of_account(*explanation.account)); });
  if (is_one_object) output.sink("}\n");
}

}  // namespace

void write(const Explanation& explanation, const Output& output) {
  require_format(output, explanation_formats);
  if (output.format == OutputFormat::Table) return write_explanation_tree(explanation, output);
  if (output.format == OutputFormat::Dot) return output.sink(to_dot(explanation));
  write_explanation_records(explanation, output);
}

}  // namespace credence
