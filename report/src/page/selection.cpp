// One pass over the answers, with a bounded heap for each relation.
#include "page/selection.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "page/json.hpp"
#include "tuning.hpp"

namespace credence {
namespace {

/// How far an answer lies from what one would have guessed without it, weighted by its confidence.
double information_of(const AnswerTable& table, const AnswerRow& row) {
  const DerivationGraph& graph = *table.graph;
  const TruthValue evidence = table.details[row.detail].evidence;
  const NodeId base = graph[row.node].base;
  const bool has_base_rate = base != NodeId::none && graph[base].value.known();
  const double guess = evidence.known() ? evidence.strength
                       : has_base_rate  ? graph[base].value.strength
                                        : 0.5;
  return confidence_of(row.value.count, table.space->k()) * std::abs(row.value.strength - guess);
}

bool says_more(const AnswerSet& first, const AnswerSet& second) {
  return std::pair(-first.information, first.place) < std::pair(-second.information, second.place);
}

class Selector {
 public:
  Selector(const AnswerTable& table, const Instances& instances)
      : table_(table), space_(*table.space), program_(table.worlds->program), instances_(instances) {}

  Selection select() && {
    for (std::size_t query = 0; query < table_.groups.size(); ++query) {
      table_.for_each_row(table_.groups[query], [&](const AnswerRow& row) { add(query, row); });
      for (auto& [choices, set] : std::exchange(open_choices_, {})) offer(std::move(set));
    }
    std::vector<std::pair<std::size_t, AnswerSet*>> turns;
    for (std::vector<AnswerSet>& best : best_by_relation_) {
      std::ranges::sort_heap(best, says_more);
      for (std::size_t turn = 0; turn < best.size(); ++turn) turns.emplace_back(turn, &best[turn]);
    }
    std::ranges::sort(turns, [](const auto& first, const auto& second) {
      return first.first != second.first ? first.first < second.first
                                         : says_more(*first.second, *second.second);
    });
    turns.resize(std::min(turns.size(), paged::rows));
    std::size_t answers = 0;
    for (const auto& [turn, set] : turns) {
      answers += set->rows.size();
      if (answers > paged::answers) break;
      selection_.sets.push_back(std::move(*set));
    }
    return std::move(selection_);
  }

 private:
  void add(std::size_t query, const AnswerRow& row) {
    AnswerSet alone{.query = query, .place = seen_++, .information = information_of(table_, row)};
    if (!program_.choices.empty()) alone.choices = instances_.choices_of(row.atom);
    alone.relation = relation_of(row.atom, alone.choices);
    ++selection_.relations[alone.relation].answers;
    AnswerSet& set =
        alone.choices.empty() ? alone : open_choices_.try_emplace(alone.choices, alone).first->second;
    set.information = std::max(set.information, alone.information);
    if (set.total++ < paged::members) set.rows.push_back(row);
    if (alone.choices.empty()) offer(std::move(alone));
  }

  void offer(AnswerSet set) {
    std::vector<AnswerSet>& best = best_by_relation_[set.relation];
    if (best.size() == paged::rows) {
      if (!says_more(set, best.front())) return;
      std::ranges::pop_heap(best, says_more);
      best.pop_back();
    }
    best.push_back(std::move(set));
    std::ranges::push_heap(best, says_more);
  }

  std::size_t relation_of(AtomId atom, std::span<const std::uint32_t> choices) {
    const Type type = space_.type(atom);
    const bool is_state = !choices.empty() && program_.choices[choices[0]].table != ground::Choice::no_table;
    const AtomId predicate = type == Type::Evaluation && !is_state ? space_.children(atom)[0] : AtomId::none;
    const auto [found, is_new] = relation_places_.try_emplace({type, predicate}, relation_places_.size());
    if (is_new) {
      selection_.relations.push_back({is_state                    ? "the network"
                                      : predicate == AtomId::none ? std::string(space_.type_name(type))
                                                                  : name_of_predicate(space_, predicate)});
      best_by_relation_.emplace_back();
    }
    return found->second;
  }

  const AnswerTable& table_;
  const AtomSpace& space_;
  const ground::Program& program_;
  const Instances& instances_;
  Selection selection_;
  std::size_t seen_ = 0;
  std::map<std::pair<Type, AtomId>, std::size_t> relation_places_;
  std::vector<std::vector<AnswerSet>> best_by_relation_;  ///< heaps, with the least informative on top
  std::map<std::vector<std::uint32_t>, AnswerSet> open_choices_;  ///< of the present question
};

}  // namespace

Selection select_answers(const AnswerTable& table, const Instances& instances) {
  return Selector(table, instances).select();
}

}  // namespace credence
