// Joins each event with the private choices that it reads, by union-find, and keeps the groups that are well
// formed.
#include "junction/case_tables.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>

#include "credence/atomspace/flat_map.hpp"
#include "credence/exact/junction/factor_graph.hpp"

namespace credence::junction {
namespace {

class CaseFinder {
 public:
  CaseFinder(const ground::Program& program, const std::function<EventUse(std::uint32_t)>& use_of)
      : program_(program), use_of_(use_of) {}

  std::vector<CaseTable> run() {
    if (!find_private_choices()) return {};
    boost::disjoint_sets_with_storage<> groups(program_.events.size());
    std::vector<std::uint32_t> heads;
    for_each_needed_literal([&](std::uint32_t head, ground::Literal literal) {
      if (!is_private(literal)) return;
      groups.union_set(std::size_t{head},
                       index_of(program_.choices[program_[literal.event()].first].first_outcome));
      if (heads.empty() || heads.back() != head) heads.push_back(head);
    });
    std::vector<CaseTable> tables;
    FlatMap<std::size_t, std::size_t> table_of;
    for (const std::uint32_t head : heads) {
      const auto [place, is_new] = table_of.emplace(groups.find_set(std::size_t{head}), tables.size());
      (is_new ? tables.emplace_back() : tables[place->second]).heads.push_back(head);
    }
    case_of_.assign(program_.choices.size(), none);
    for (CaseTable& table : tables) {
      if (!gather_cases(table)) table.cases.clear();
    }
    // The heads of a lone choice gain nothing: they are functions of it already.
    std::erase_if(tables, [](const CaseTable& table) { return table.cases.size() < 2; });
    return tables;
  }

 private:
  template <class Visit>
  void for_each_needed_literal(const Visit& visit) const {
    for (std::uint32_t head = 0; head < program_.events.size(); ++head) {
      if (!use_of_(head).is_needed) continue;
      for (const ground::Derivation& derivation : program_.derivations_of(program_.events[head])) {
        for (const ground::Literal literal : program_.literals_of(derivation)) visit(head, literal);
      }
    }
  }

  /// Returns whether there are any.
  bool find_private_choices() {
    if (program_.choices.empty()) return false;
    is_private_.assign(program_.choices.size(), true);
    for (std::uint32_t id = 0; id < program_.events.size(); ++id) {
      const ground::Event& event = program_.events[id];
      if (event.kind != ground::Event::Kind::Outcome) continue;
      if (program_.choices[event.first].table != ground::Choice::no_table || use_of_(id).is_named ||
          program_[program_.strength_of(ground::EventId{id})].varies()) {
        is_private_[event.first] = false;
      }
    }
    std::vector<bool> is_read(program_.events.size());
    for_each_needed_literal([&](std::uint32_t /*head*/, ground::Literal literal) {
      if (is_private(literal) && (literal.is_negated() || is_read[index_of(literal.event())]))
        is_private_[program_[literal.event()].first] = false;
      is_read[index_of(literal.event())] = true;
    });
    return std::find(is_private_.begin(), is_private_.end(), true) != is_private_.end();
  }

  [[nodiscard]] bool is_private(ground::Literal literal) const {
    const ground::Event& event = program_[literal.event()];
    return event.kind == ground::Event::Kind::Outcome && is_private_[event.first];
  }

  /// Returns whether every derivation is one outcome beside the body that its choice always has.
  bool gather_cases(CaseTable& table) {
    for (std::uint32_t place = 0; place < table.heads.size(); ++place) {
      const ground::Event& head = program_.events[table.heads[place]];
      if (head.kind != ground::Event::Kind::Any || use_of_(table.heads[place]).is_looped) return false;
      for (const ground::Derivation& derivation : program_.derivations_of(head)) {
        std::vector<ground::Literal> outcomes;
        std::vector<ground::Literal> body;
        for (const ground::Literal literal : program_.literals_of(derivation))
          (is_private(literal) ? outcomes : body).push_back(literal);
        if (outcomes.size() != 1 || program_.chance_of(derivation) != 1) return false;
        std::ranges::sort(body);
        const std::uint32_t choice = program_[outcomes[0].event()].first;
        if (case_of_[choice] == none) {
          case_of_[choice] = static_cast<std::uint32_t>(table.cases.size());
          table.cases.push_back({choice, body, std::vector(program_.choices[choice].size, none)});
        }
        CaseTable::Case& found = table.cases[case_of_[choice]];
        if (found.body != body) return false;
        found.heads[index_of(outcomes[0].event()) - index_of(program_.choices[choice].first_outcome)] = place;
      }
    }
    return true;
  }

  const ground::Program& program_;
  const std::function<EventUse(std::uint32_t)>& use_of_;
  std::vector<bool> is_private_;        ///< by choice
  std::vector<std::uint32_t> case_of_;  ///< likewise
};

}  // namespace

std::vector<CaseTable> find_case_tables(const ground::Program& program,
                                        const std::function<EventUse(std::uint32_t)>& use_of) {
  return CaseFinder(program, use_of).run();
}

}  // namespace credence::junction
