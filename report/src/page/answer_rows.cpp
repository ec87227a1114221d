// Rankings cost many evaluations, so only the most informative answers get them. An answer's neighbours in
// the constraints or in a network, which are its Markov blanket, cost little, so all get those.
#include "page/answer_rows.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "page/selection.hpp"
#include "reasons/kinship.hpp"
#include "reasons/rankings.hpp"
#include "tuning.hpp"

namespace credence {
namespace {

/// The variables of Bayesian networks, with the arcs between them.
class NetworkArcs {
 public:
  NetworkArcs(const AtomSpace& space, const Worlds& worlds) : space_(space), worlds_(worlds) {
    for (std::uint32_t choice = 0; choice < worlds.program.choices.size(); ++choice) {
      for (const std::uint32_t parent : parents_of(choice)) children_[parent].push_back(choice);
    }
  }

  /// Adds nothing unless the choice is such a variable.
  void describe(Record& shown, std::uint32_t choice) {
    if (worlds_.program.choices[choice].table == ground::Choice::no_table) return;
    shown.update({{"variable", name(choice)},
                  {"parents", names_of(parents_of(choice))},
                  {"children", names_of(children_[choice])}});
  }

 private:
  [[nodiscard]] std::span<const std::uint32_t> parents_of(std::uint32_t choice) const {
    return worlds_.program.parents_of(worlds_.program[worlds_.program.choices[choice].first_outcome]);
  }
  [[nodiscard]] std::string name(std::uint32_t choice) const {
    const AtomId state = worlds_.atom_of_event[index_of(worlds_.program.choices[choice].first_outcome)];
    return name_of_predicate(space_, space_.children(state)[0]);
  }
  [[nodiscard]] Record names_of(std::span<const std::uint32_t> choices) const {
    std::vector<std::string> names;
    for (const std::uint32_t choice : choices) names.push_back(name(choice));
    std::ranges::sort(names);
    return first_of(names, paged::members, std::identity());
  }

  const AtomSpace& space_;
  const Worlds& worlds_;
  std::map<std::uint32_t, std::vector<std::uint32_t>> children_;
};

/// In the order in which they are printed, but that each value of a choice follows the strongest.
void add_rows(Record& page, const AnswerTable& table, std::vector<AnswerSet> sets, AtomIndex& atoms) {
  std::ranges::sort(sets, {}, &AnswerSet::place);
  NetworkArcs arcs(*table.space, *table.worlds);
  Record rows = Record::array();
  Record& choices = page["choices"] = Record::array();
  for (const AnswerSet& set : sets) {
    Record row{{"relation", set.relation}};
    const AtomId question = table.groups[set.query].question;
    if (question != AtomId::none && table.groups.size() > 1)
      row["question"] = page_name(*table.space, question);
    if (!set.choices.empty()) {
      row["choice"] = choices.size();
      arcs.describe(choices.emplace_back(Record{{"total", set.total}}), set.choices[0]);
    }
    for (const AnswerRow& answer : set.rows) rows.emplace_back(row)["atom"] = atoms.id_of(answer.atom);
  }
  page["rows"] = {{"total", table.group_ends.empty() ? 0 : table.group_ends.back()},
                  {"shown", std::move(rows)}};
}

/// For each answer, the uncertain atoms that stand with it in an instance of a constraint, each with that
/// constraint.
Record page_neighbours(const AnswerTable& table, const std::vector<AnswerSet>& sets, AtomIndex& atoms) {
  struct Neighbours {
    std::vector<std::pair<AtomId, AtomId>> first;
    bool has_more = false;
  };
  Record shown = Record::array();
  Instances& instances = atoms.instances();
  std::vector<Instance> constraints = instances.of_constraints();
  if (constraints.empty() || !instances.rank(constraints)) return shown;
  std::unordered_map<AtomId, Neighbours> found;
  for (const AnswerSet& set : sets) {
    for (const AnswerRow& row : set.rows) found[row.atom];
  }
  for (const Instance& constraint : constraints) {
    if (constraint.statement == AtomId::none) continue;
    std::vector<CitedCondition> members = instances.conditions_of(constraint);
    // Certain facts, such as the links of a graph, only say where the constraint applies.
    std::erase_if(members, [&](const CitedCondition& member) {
      return table.space->evidence(member.atom).strength == 1 && instances.choices_of(member.atom).empty();
    });
    for (const CitedCondition& member : members) {
      const auto own = found.find(member.atom);
      if (own == found.end()) continue;
      auto& [first, has_more] = own->second;
      for (const CitedCondition& other : members) {
        const std::pair neighbour(other.atom, constraint.statement);
        if ((other.atom == member.atom && members.size() > 1) || std::ranges::count(first, neighbour) > 0)
          continue;
        has_more = first.size() == paged::neighbours;
        if (has_more) break;
        first.push_back(neighbour);
      }
    }
  }
  for (const AnswerSet& set : sets) {
    for (const AnswerRow& row : set.rows) {
      const Neighbours own = std::exchange(found[row.atom], {});
      if (own.first.empty() || atoms.is_full()) continue;
      Record pairs = Record::array();
      for (const auto& [atom, rule] : own.first) pairs.push_back({atoms.id_of(atom), atoms.id_of(rule)});
      shown.push_back(
          {{"atom", atoms.id_of(row.atom)}, {"pairs", std::move(pairs)}, {"has_more", own.has_more}});
    }
  }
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

double work_of_ranking(const ground::Program& program, Method method) {
  std::size_t size = program.events.size() + program.derivations.size() + program.literals.size();
  for (const ground::Table& table : program.tables) size += table.rows.size();
  const bool is_conditioned = !program.observations.empty() || !program.tables.empty();
  const bool is_sampled = method == Method::Sampled || method == Method::Bound;
  const double weight = is_conditioned && is_sampled   ? paged::gibbs_ranking
                        : is_conditioned || is_sampled ? paged::repeated_ranking
                                                       : 1;
  return weight * std::max(static_cast<double>(size), paged::least_ranking_size);
}

/// By atom. Those that the observations moved most come first. Of a choice, the strongest value is ranked.
Record page_rankings(const FinishedRun& run, const AtomSpace& space, std::vector<AnswerSet> sets,
                     AtomIndex& atoms) {
  if (!run.worlds().observations.empty()) {
    std::ranges::stable_sort(sets, std::greater(), [&](const AnswerSet& set) {
      const AnswerRow& row = set.rows.front();
      return std::abs(row.value.strength - atoms.prior_of(row.atom).value_or(row.value.strength));
    });
  }
  Record rankings = Record::object();
  double work = 0;
  for (const AnswerSet& set : sets) {
    const AnswerRow& row = set.rows.front();
    const bool is_certain = row.value == TruthValue{1, certain};
    if (row.world == AnswerRow::none || row.method == Method::Asserted || is_certain) continue;
    work += work_of_ranking(run.worlds().program, row.method);
    if (work > paged::ranking_work) break;
    if (const auto ranking = ranking_of(run, space, run.worlds().atoms[row.world].literal))
      rankings[std::to_string(atoms.id_of(row.atom))] = page_ranking(*ranking);
  }
  return rankings;
}

/// By atom, for answers of the hidden factors.
Record page_kinships(const FinishedRun& run, const std::vector<AnswerSet>& sets, AtomIndex& atoms) {
  Record kinships = Record::object();
  for (const AnswerSet& set : sets) {
    const AnswerRow& row = set.rows.front();
    if (kinships.size() == paged::findings) break;
    const std::optional<Explanation::Kinship> kinship =
        has_kinship(run, row) ? kinship_of(*run.models(), row.atom) : std::nullopt;
    if (!kinship) continue;
    Record& shown = kinships[std::to_string(atoms.id_of(row.atom))];
    shown = {{"links", Record::array()}, {"alike", Record::array()}};
    for (const Fact& link : kinship->links)
      shown["links"].emplace_back(page_fact(link))["value"] = pair_of(link.asserted.value_or(Belief{}));
    for (const auto& [term, other, correlation] : kinship->alike)
      shown["alike"].push_back({clipped(term.labelled), clipped(other.labelled), correlation});
  }
  return kinships;
}

}  // namespace

void add_answer_rows(Record& page, const FinishedRun& run, const AnswerTable& table, AtomIndex& atoms) {
  const Selection selection = select_answers(table, atoms.instances());
  for (const AnswerSet& set : selection.sets) {
    for (const AnswerRow& row : set.rows) atoms.id_of(row.atom);
  }
  add_rows(page, table, selection.sets, atoms);
  page["relations"] = first_of(selection.relations, paged::members, [](const Selection::Relation& relation) {
    return Record{{"name", relation.name}, {"answers", relation.answers}};
  });
  page["neighbours"] = page_neighbours(table, selection.sets, atoms);
  atoms.add_to(page);
  page["rankings"] = page_rankings(run, *table.space, selection.sets, atoms);
  page["kinships"] = page_kinships(run, selection.sets, atoms);
}

}  // namespace credence
