// Chooses the conclusions, conflicts and notes that a page has room for.
#include "page/contents.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "credence/io/reader.hpp"
#include "page/atom_index.hpp"
#include "reasons/rankings.hpp"

namespace credence {
namespace {

constexpr std::size_t page_rows = 2000;
constexpr std::size_t page_findings = 100;
/// Each costs a search for its near misses.
constexpr std::size_t page_unanswered = 20;
constexpr std::size_t page_files = 20;

struct RowChoice {
  double news;
  std::size_t place;  ///< among all answers
  AtomId atom;
  AtomId question;
};

/// How far an answer lies from what one would have guessed without it, weighted by its confidence.
double news_of(const AnswerTable& table, const AnswerRow& row) {
  const DerivationGraph& graph = *table.graph;
  const TruthValue evidence = table.details[row.detail].evidence;
  const NodeId base = graph[row.node].base;
  const bool has_base_rate = base != NodeId::none && graph[base].value.known();
  const double guess = evidence.known() ? evidence.strength
                       : has_base_rate  ? graph[base].value.strength
                                        : 0.5;
  return confidence_of(row.value.count, table.space->k()) * std::abs(row.value.strength - guess);
}

/// The most informative answers, in their usual order.
Record page_conclusions(const AnswerTable& table, AtomIndex& atoms) {
  std::vector<RowChoice> choices;
  for (const AnswerGroup& group : table.groups) {
    for (const AnswerRow& row : group.rows)
      choices.push_back({news_of(table, row), choices.size(), row.atom, group.question});
  }
  const std::size_t total = choices.size();
  const std::size_t shown = std::min(total, page_rows);
  std::ranges::partial_sort(choices, choices.begin() + static_cast<std::ptrdiff_t>(shown), {},
                            [](const RowChoice& choice) { return std::pair(-choice.news, choice.place); });
  choices.resize(shown);
  // The index explains atoms in the order that it met them, for as long as it has room.
  for (const RowChoice& choice : choices) atoms.id_of(choice.atom);
  std::ranges::sort(choices, {}, &RowChoice::place);
  return first_of(choices, shown, total, [&](const RowChoice& choice) {
    Record row{{"atom", atoms.id_of(choice.atom)}, {"news", choice.news}};
    if (choice.question != AtomId::none) row["question"] = atoms.name_of(choice.question);
    return row;
  });
}

Record page_fact(const Fact& fact) {
  Record shown{{"name", clipped(fact.atom.labelled)}};
  if (fact.citations.empty()) return shown;
  shown["place"] =
      clipped(show_place({.file = shown_source(fact.citations[0].file), .line = fact.citations[0].line}));
  return shown;
}

Record page_ranking(const Explanation::Ranking& ranking) {
  Record shown{{"influences", Record::array()}, {"observations", Record::array()}};
  for (const Explanation::Influence& one : ranking.influences)
    shown["influences"]
        .emplace_back(page_fact(one.fact))
        .update({{"values", {one.strength, one.if_true, one.if_false}}, {"derived", one.is_derived}});
  for (const Explanation::Shift& one : ranking.observations) {
    shown["observations"]
        .emplace_back(page_fact(
            {.atom = one.atom.value_or(Wording{.labelled = "the constraints"}), .citations = one.citations}))
        .update({{"holds", one.holds || !one.atom}, {"without", one.without}});
  }
  shown["has_more"] = ranking.has_more_influences || ranking.has_more_observations;
  return shown;
}

/// By atom, for the first answers to questions. Those of a forward run are too many to choose from.
Record page_rankings(const FinishedRun& run, const AnswerTable& table, AtomIndex& atoms) {
  Record rankings = Record::object();
  std::size_t ranked = 0;
  for (const AnswerGroup& group : table.groups) {
    if (group.question == AtomId::none) continue;
    for (const AnswerRow& row : group.rows) {
      if (row.world == AnswerRow::none || ranked++ >= explained::ranked_answers) continue;
      if (const auto ranking = ranking_of(run, *table.space, run.worlds().atoms[row.world].literal))
        rankings[std::to_string(atoms.id_of(row.atom))] = page_ranking(*ranking);
    }
  }
  return rankings;
}

Record page_account(const std::optional<Explanation::Account>& account) {
  if (!account || account->members.empty()) return nullptr;
  const std::size_t shown = account->members.size();
  Record members = first_of(account->members, shown, shown + account->more_members,
                            [](const Explanation::Account::Member& member) {
                              Record fact = page_fact(member.fact);
                              fact["holds"] = member.holds;
                              return fact;
                            });
  return {{"members", std::move(members)},
          {"probability", account->probability ? Record(*account->probability) : Record()}};
}

Record page_near_miss(const FinishedRun& run, const NearMiss& miss, AtomIndex& atoms) {
  const auto name = [&](AtomId atom) { return atoms.name_of(atom); };
  return {{"rule", run.graph().rules()[miss.rule].name},
          {"statement", miss.statement == AtomId::none ? Record() : Record(atoms.id_of(miss.statement))},
          {"present", atoms.ids_of(miss.present)},
          {"missing", first_of(miss.missing, AtomIndex::most_members, name)},
          {"unknown_rates", first_of(miss.unknown_rates, AtomIndex::most_members, name)}};
}

Record page_open_questions(const FinishedRun& run, const AnswerTable& table, AtomIndex& atoms) {
  std::vector<const AnswerGroup*> groups;
  for (const AnswerGroup& group : table.groups) {
    if (group.is_unanswered()) groups.push_back(&group);
  }
  return first_of(groups, page_unanswered, [&](const AnswerGroup* group) {
    const auto miss = [&](const NearMiss& near_miss) { return page_near_miss(run, near_miss, atoms); };
    return Record{{"question", atoms.name_of(group->question)},
                  {"reason", clipped(group->reason)},
                  {"near_misses", first_of(run.why_not(group->question), AtomIndex::most_members, miss)}};
  });
}

void add_audit(Record& page, const AtomSpace& space, const Audit& audit, AtomIndex& atoms) {
  page["conflicts"] = first_of(audit.conflicts, page_findings, [&](const Conflict& conflict) {
    return Record{{"statements", atoms.ids_of(conflict.statements)},
                  {"feasible", {conflict.feasible.low, conflict.feasible.high}}};
  });
  page["surprises"] = first_of(audit.surprises, page_findings, [&](const Surprise& surprise) {
    return Record{{"atom", atoms.id_of(surprise.atom)},
                  {"asserted", pair_of(space, surprise.evidence)},
                  {"expected", pair_of(space, surprise.estimate)},
                  {"chance", surprise.probability},
                  {"exception", surprise.exception}};
  });
}

Record page_sampling(const SampleReport& report, const Summary& summary, AtomIndex& atoms) {
  const auto unsettled = [&](const Unsettled& atom) {
    return Record{{"atom", atoms.id_of(atom.atom)}, {"advice", describe(atom)}};
  };
  return {{"chains", report.chains},
          {"sweeps", report.sweeps},
          {"worlds", summary.worlds},
          {"burn_in", report.burn_in},
          {"sampled", report.sampled + report.reused},
          {"constant", report.constant},
          {"worst_r_hat", report.worst_r_hat},
          {"worst_error", report.worst_error},
          {"unsettled", first_of(report.unsettled, page_findings, report.unsettled_count, unsettled)}};
}

Record page_settings(const FinishedRun& run) {
  Record changed = Record::object();
  for (const auto& [name, value] : run.changed_settings()) changed[name] = clipped(shown_source(value));
  return changed;
}

Record page_inputs(const AtomSpace& space) {
  std::set<std::string_view> files;
  for (const SourceId source : space.sources()) files.insert(space.source_info(source).file);
  files.erase(assumed_source);
  return first_of(files, page_files,
                  [](std::string_view file) { return clipped(shown_source(std::string(file))); });
}

}  // namespace

Record page_contents(FinishedRun& run, const Answers& answers) {
  const AnswerTable& table = answers.table();
  const AtomSpace& space = *table.space;
  const Summary& summary = table.summary;
  const bool is_forward = !table.groups.empty() && table.groups[0].question == AtomId::none;
  const auto warning = [](const Warning& one) {
    return clipped(
        describe({shown_source(one.position.file), one.position.line, one.position.column}, one.message));
  };
  Record page{{"scope", run.was_audited() ? "check"
                        : is_forward      ? "infer"
                                          : "ask"},
              {"files", page_inputs(space)},
              {"settings", page_settings(run)},
              {"stored", summary.atoms},
              {"derivations", summary.derivations},
              {"finished", summary.finished()},
              {"stop", describe(summary.stop)},
              {"warnings", first_of(summary.warnings, page_findings, warning)}};

  AtomIndex atoms(run, table);
  add_audit(page, space, run.findings(), atoms);
  page["sampling"] = table.folds ? page_sampling(run.sample_report(), summary, atoms) : Record();
  page["unanswered"] = page_open_questions(run, table, atoms);
  page["rows"] = page_conclusions(table, atoms);
  page["rankings"] = page_rankings(run, table, atoms);
  page["account"] = page_account(account_of(run, space));
  std::move(atoms).add_to(page);
  return page;
}

}  // namespace credence
