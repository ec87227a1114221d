// Reads ConditionalTable atoms. Any format can state one, so nothing that the BIF reader checks is taken on
// trust.
#include "credence/rules/bayesian_network.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

#include "credence/io/conditional_table.hpp"

namespace credence {
namespace {

class TableAtom {
 public:
  TableAtom(const AtomSpace& space, AtomId atom) : space_(&space), atom_(atom), parts_(space.children(atom)) {
    if (parts_.size() != 4 || space.type(parts_[0]) != Type::Predicate ||
        !is_list_of(parts_[1], Type::Concept) || states().empty() ||
        !is_list_of(parts_[2], Type::Predicate) || !is_list_of(parts_[3], Type::Number)) {
      throw Error(Error::Kind::Input,
                  "a ConditionalTable holds a Predicate and three Lists: of Concepts for its states, of "
                  "Predicates for its parents, and of Numbers",
                  position());
    }
    if (space.evidence(atom).strength != 1) throw refusal("must have strength 1");
    if (has_repeats(states())) throw refusal("lists a state twice");
    if (has_repeats(parents())) throw refusal("lists a parent twice");
  }

  [[nodiscard]] AtomId atom() const { return atom_; }
  [[nodiscard]] AtomId predicate() const { return parts_[0]; }
  [[nodiscard]] std::span<const AtomId> states() const { return space_->children(parts_[1]); }
  [[nodiscard]] std::span<const AtomId> parents() const { return space_->children(parts_[2]); }
  [[nodiscard]] Position position() const { return space_->position(space_->statements(atom_).at(0)); }

  [[nodiscard]] Error refusal(std::string_view fault) const {
    return {Error::Kind::Input, fmt::format("the table of '{}' {}", space_->name(predicate()), fault),
            position()};
  }

  /// `count` is a double because a product of the parents' sizes can be huge.
  [[nodiscard]] std::vector<double> rows(double count) const {
    std::vector<double> rows;
    for (const AtomId numbers : space_->children(parts_[3])) {
      // The name of a Number is normalised: its items have one blank between them.
      for (std::string_view text = space_->name(numbers); !text.empty();) {
        const std::string_view item = text.substr(0, text.find(' '));
        const auto [end, error] = std::from_chars(item.begin(), item.end(), rows.emplace_back());
        if (error != std::errc() || end != item.end()) throw refusal(fmt::format("holds '{}'", item));
        text.remove_prefix(std::min(item.size() + 1, text.size()));
      }
    }
    const std::size_t width = states().size();
    const double needed = count * static_cast<double>(width);
    if (needed != static_cast<double>(rows.size())) {
      throw refusal(fmt::format("needs {} probabilities, not {}", needed, rows.size()));
    }
    for (std::size_t first = 0; first < rows.size(); first += width) {
      const std::span row = std::span(rows).subspan(first, width);
      const std::string fault = fault_in_row(row);
      if (!fault.empty())
        throw refusal(fmt::format("has a row, number {}, that {}", first / width + 1, fault));
      const double sum = std::accumulate(row.begin(), row.end(), 0.0);
      for (double& entry : row) entry /= sum;
    }
    return rows;
  }

 private:
  [[nodiscard]] bool is_list_of(AtomId list, Type type) const {
    return space_->type(list) == Type::List && std::ranges::all_of(space_->children(list), [&](AtomId item) {
             return space_->type(item) == type;
           });
  }

  static bool has_repeats(std::span<const AtomId> atoms) {
    return std::unordered_set(atoms.begin(), atoms.end()).size() < atoms.size();
  }

  const AtomSpace* space_;
  AtomId atom_;
  std::span<const AtomId> parts_;
};

std::vector<TableAtom> stated_tables(const AtomSpace& space) {
  std::vector<AtomId> atoms;
  if (const std::optional<Type> type = space.find_type(conditional_table_type)) {
    std::ranges::copy_if(space.atoms_of_type(*type), std::back_inserter(atoms),
                         [&](AtomId atom) { return space.has_evidence(atom); });
  }
  std::ranges::sort(atoms, {}, [&](AtomId atom) { return space.hash(atom); });
  std::vector<TableAtom> tables;
  for (const AtomId atom : atoms) tables.emplace_back(space, atom);
  return tables;
}

}  // namespace

std::vector<NetworkVariable> read_bayesian_network(const AtomSpace& space) {
  const std::vector<TableAtom> tables = stated_tables(space);
  std::unordered_map<AtomId, std::uint32_t> table_of;
  for (const TableAtom& table : tables) {
    const auto [other, is_new] = table_of.emplace(table.predicate(), table_of.size());
    if (is_new) continue;
    const Position position = tables[other->second].position();
    throw table.refusal(fmt::format("differs from the one at {}:{}", position.file, position.line));
  }
  const Lists parents(tables.size(), [&](const auto& add) {
    for (std::size_t child = 0; child < tables.size(); ++child) {
      for (const AtomId parent : tables[child].parents()) {
        const auto found = table_of.find(parent);
        if (found == table_of.end()) {
          throw tables[child].refusal(fmt::format("has a parent '{}' without a table", space.name(parent)));
        }
        add(child, found->second);
      }
    }
  });

  std::vector<NetworkVariable> network;
  std::vector<std::uint32_t> places(tables.size());
  const auto refuse_loop = [&](std::uint32_t looped) {
    return tables[looped].refusal("makes it its own ancestor");
  };
  for (const std::uint32_t index : parents_first(parents, refuse_loop)) {
    const TableAtom& stated = tables[index];
    ground::Table table;
    double row_count = 1;
    for (const std::uint32_t parent : parents[index]) {
      table.parents.push_back(places[parent]);
      row_count *= static_cast<double>(tables[parent].states().size());
    }
    table.rows = stated.rows(row_count);
    places[index] = static_cast<std::uint32_t>(network.size());
    network.push_back({stated.atom(),
                       stated.predicate(),
                       {stated.states().begin(), stated.states().end()},
                       std::move(table)});
  }
  return network;
}

}  // namespace credence
