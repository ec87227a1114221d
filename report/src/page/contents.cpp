// Gathers what the page says of the run as a whole: its observations, conflicts, convergence and settings.
#include "page/contents.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "credence/io/reader.hpp"
#include "page/answer_rows.hpp"
#include "reasons/near_misses.hpp"
#include "reasons/rankings.hpp"
#include "tuning.hpp"

namespace credence {
namespace {

/// The observed facts, and the constraints.
void add_observations(Record& page, const FinishedRun& run, const AtomSpace& space, AtomIndex& atoms) {
  std::vector<Observation> facts = run.worlds().observations;
  std::erase_if(facts, [](const Observation& observation) { return observation.atom == AtomId::none; });
  page["observations"] = first_of(facts, paged::rows, [&](const Observation& observation) {
    Record shown = observation.statement == AtomId::none
                       ? Record::object()
                       : page_fact(cited_fact_of(space, observation.statement));
    shown.update({{"name", page_name(space, observation.atom)}, {"holds", observation.holds}});
    return shown;
  });
  std::map<std::uint64_t, std::pair<AtomId, std::size_t>> constraints;  // by content, for a fixed order
  for (const Instance& instance : atoms.instances().of_constraints()) {
    if (instance.statement != AtomId::none)
      ++constraints.try_emplace(space.hash(instance.statement), instance.statement, 0).first->second.second;
  }
  page["constraints"] = first_of(constraints, paged::findings, [&](const auto& constraint) {
    return Record{{"atom", atoms.id_of(constraint.second.first)}, {"instances", constraint.second.second}};
  });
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

Record page_near_miss(const Explanation::NearMiss& miss) {
  const auto name = [](const Wording& atom) { return clipped(atom.labelled); };
  return {{"rule", miss.rule},
          {"statement", miss.statement ? page_fact(*miss.statement) : Record()},
          {"present", first_of(miss.present, paged::members, page_fact)},
          {"missing", first_of(miss.missing, paged::members, name)},
          {"unknown_rates", first_of(miss.unknown_rates, paged::members, name)}};
}

Record page_open_questions(const FinishedRun& run, const AnswerTable& table) {
  std::vector<std::size_t> queries;
  for (std::size_t query = 0; query < table.groups.size(); ++query) {
    if (table.groups[query].is_unanswered()) queries.push_back(query);
  }
  return first_of(queries, paged::unanswered, [&](std::size_t query) {
    const Explanation::WhyNot why = why_not(run, *table.space, query, table.groups[query]);
    return Record{{"question", clipped(why.question.labelled)},
                  {"reason", clipped(why.reason)},
                  {"near_misses", first_of(why.near_misses, paged::members, page_near_miss)}};
  });
}

void add_audit(Record& page, const AtomSpace& space, const Audit& audit, AtomIndex& atoms) {
  page["conflicts"] = first_of(audit.conflicts, paged::findings, [&](const Conflict& conflict) {
    return Record{{"statements", first_of(conflict.statements, paged::members,
                                          [&](AtomId atom) { return atoms.id_of(atom); })},
                  {"feasible", {conflict.feasible.low, conflict.feasible.high}}};
  });
  page["surprises"] = first_of(audit.surprises, paged::findings, [&](const Surprise& surprise) {
    return Record{{"atom", atoms.id_of(surprise.atom)},
                  {"asserted", pair_of(belief_of(space, surprise.evidence))},
                  {"expected", pair_of(belief_of(space, surprise.estimate))},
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
          {"unsettled", first_of(report.unsettled, paged::findings, report.unsettled_count, unsettled)}};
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
  return first_of(files, paged::members,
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
              {"warnings", first_of(summary.warnings, paged::findings, warning)}};

  AtomIndex atoms(run, table);
  add_audit(page, space, run.findings(), atoms);
  page["sampling"] = table.folds ? page_sampling(run.sample_report(), summary, atoms) : Record();
  page["unanswered"] = page_open_questions(run, table);
  add_observations(page, run, space, atoms);
  page["account"] = page_account(account_of(run, space));
  add_answer_rows(page, run, table, atoms);
  return page;
}

}  // namespace credence
