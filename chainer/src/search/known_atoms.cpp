#include "search/known_atoms.hpp"

#include <algorithm>

#include "credence/atomspace/variables.hpp"
#include "credence/rules/logic/pattern.hpp"

namespace credence {

namespace {

/// An asserted atom may yet be set aside, which is found out when a match needs it.
bool is_stated_as(const AtomSpace& space, AtomId atom, Need::Kind kind) {
  if (kind != Need::Kind::Mentioned && space.has_evidence(atom) != (kind == Need::Kind::Known)) return false;
  return space.tier(atom) == Tier::Stated && (!space.has_variables(atom) || !has_free_variables(space, atom));
}

template <Need::Kind kind>
constexpr logic::Builtin stated_link{
    "$stated", "+-", [](const logic::BuiltinCall& call) {
      const AtomId link = call.values.find(call.arguments[0], call.registers);
      if (link == AtomId::none || !is_stated_as(call.values.space(), link, kind)) return;
      call.registers[call.arguments[1].id] = link;
      call.then();
    }};

}  // namespace

grounding::Step look_up_stated(const Condition& condition) {
  using enum Need::Kind;
  constexpr std::array by_kind{&stated_link<Known>, &stated_link<Mentioned>, &stated_link<Unasserted>};
  return {.kind = grounding::Step::Kind::Builtin,
          .arguments = {condition.pattern, logic::Term::variable(condition.atom)},
          .builtin = by_kind[index_of(condition.need.kind)]};
}

KnownAtoms::KnownAtoms(SearchState& state)
    : state_(state),
      space_(state.program().space()),
      database_(state.database()),
      counts_depth_(state.settings().depth != ChainSettings::any_depth) {}

KnownTable& KnownAtoms::table_for(const Condition& condition) {
  const logic::Term& pattern = condition.pattern;
  Need need = condition.need;
  if (!condition.is_derivable && need.up_to < Grade::Chained) need.up_to = Grade::Asserted;
  const std::tuple key(pattern.type, pattern.parts.size(), need);
  if (const auto found = tables_.find(key); found != tables_.end()) return found->second;
  const bool has_atom_column = pattern.type == Type::none || need.is_open;
  const std::size_t columns = pattern.parts.size() + (has_atom_column ? 1 : 0) + (counts_depth_ ? 1 : 0);
  grounding::DerivedTable& rows = database_.add_table(columns, !has_atom_column);
  return tables_.try_emplace(key, KnownTable{pattern.type, pattern.parts.size(), need, rows}).first->second;
}

Fetches& KnownAtoms::fetches(KnownTable& known, const GoalShape& shape) {
  std::pair<const KnownTable*, GoalShape> key(&known, shape);
  if (const auto found = fetches_.find(key); found != fetches_.end()) return found->second;
  return fetches_.try_emplace(std::move(key), Fetches{known, shape, database_.add_table(shape.slots, false)})
      .first->second;
}

void KnownAtoms::fetch(Fetches& fetches, std::span<const AtomId> row) {
  // A goal without free parts is one look-up, which costs less than remembering it.
  const bool is_single = fetches.shape.frees == 0 && !fetches.shape.is_open;
  if (fetches.known.is_whole || (!is_single && !add_row(database_, fetches.done, row))) return;
  fetches.shape.fill(row, registers_);
  add_stated(fetches.known, fetches.shape.term);
}

void KnownAtoms::fetch_all(KnownTable& known) {
  if (std::exchange(known.is_whole, true)) return;
  registers_.clear();
  const logic::Term free = logic::Term::variable(0);
  add_stated(known, known.type == Type::none ? free : logic::Term::link(known.type, {known.arity, free}));
}

void KnownAtoms::add_stated(KnownTable& known, const logic::Term& term) {
  constexpr std::size_t ahead = 16;
  const auto keeps = [&](AtomId atom) {
    const std::optional<std::uint32_t> part = known.need.leads_on;
    if (known.need.is_premise() && known.need.up_to < Grade::Chained && state_.is_absorbed(atom))
      return false;
    return is_stated_as(space_, atom, known.need.kind) &&
           (!part || !space_.incoming(space_.children(atom)[*part], Side::First, Tier::Stated).empty());
  };
  const std::vector<AtomId> atoms =
      logic::candidates(space_, {term, registers_, known.need.is_open}, std::cref(keeps));
  for (std::size_t place = 0; place < atoms.size(); ++place) {
    if (place + ahead < atoms.size()) space_.prefetch(atoms[place + ahead]);
    add_rows(known, atoms[place], 0, !known.has_stated);
  }
  known.has_stated = known.has_stated || !atoms.empty();
}

bool KnownAtoms::update() {
  bool has_grown = false;
  for (auto& [key, known] : tables_) {
    if (known.need.up_to == Grade::Asserted) continue;
    const std::size_t before = known.rows.table.size();
    for (; known.seen < conclusions_.size(); ++known.seen) {
      const auto [atom, depth, type, grade, earlier] = conclusions_[known.seen];
      const bool is_new = !earlier || *earlier > known.need.up_to;
      if (grade <= known.need.up_to && (known.type == Type::none || type == known.type) &&
          (is_new || counts_depth_))
        add_rows(known, atom, depth, is_new);
    }
    has_grown = has_grown || known.rows.table.size() > before;
  }
  return has_grown;
}

void KnownAtoms::add_rows(KnownTable& known, AtomId atom, std::uint32_t depth, bool is_new) {
  row_.clear();
  if (known.type == Type::none) return add_selections(known, atom, depth, is_new, {});
  const std::span<const AtomId> parts = space_.children(atom);
  if (space_.is_node(atom) || parts.size() < known.arity ||
      (parts.size() > known.arity && !known.need.is_open))
    return;
  if (space_.is_unordered(known.type)) {
    members_.assign(parts.begin(), parts.end());
    return add_selections(known, atom, depth, is_new, members_);
  }
  row_.assign(parts.begin(), parts.end());
  add_selections(known, atom, depth, is_new, {});
}

/// An unordered link is a row for each way of picking the remaining columns from its members.
void KnownAtoms::add_selections(KnownTable& known, AtomId atom, std::uint32_t depth, bool is_new,
                                std::span<AtomId> members) {
  if (row_.size() == known.arity) {
    if (known.has_atom_column()) row_.push_back(atom);
    if (counts_depth_) row_.push_back(AtomId{depth});
    if (is_new || known.rows.table.find(row_.data()) == grounding::Table::no_row)
      known.rows.table.add(row_.data(), atom);
    database_.count_rows(known.rows);
    return row_.resize(known.arity);
  }
  for (AtomId& member : members) {
    if (std::find(members.data(), &member, member) != &member) continue;
    std::swap(members[0], member);
    row_.push_back(members[0]);
    add_selections(known, atom, depth, is_new, members.subspan(1));
    row_.pop_back();
    std::swap(members[0], member);
  }
}

}  // namespace credence
