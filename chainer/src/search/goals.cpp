#include "search/goals.hpp"

#include <algorithm>

namespace credence {
namespace {

using grounding::is_slot;
using logic::Term;
using logic::Terms;

class GoalShaper {
 public:
  GoalShaper(const std::vector<bool>& is_bound, bool builds) : is_bound_(is_bound), builds_(builds) {}

  [[nodiscard]] bool is_ground(const Term& term) const {
    if (term.is_variable()) return term.id < is_bound_.size() && is_bound_[term.id];
    return std::ranges::all_of(term.parts, [&](const Term& part) { return is_ground(part); });
  }

  Term shape(const Term& term) {
    const bool is_left_free = term.kind == Term::Kind::Link && !builds_;
    if (is_ground(term) && !is_left_free) {
      shaped.slots.push_back(term);
      return Term::variable(2 * shaped.shape.slots++);
    }
    if (term.is_variable() || is_left_free) return Term::variable(2 * shaped.shape.frees++ + 1);
    Term link = Term::link(term.type, {});
    for (const Term& part : term.parts) link.parts.push_back(shape(part));
    return link;
  }

  ShapedGoal shaped;

 private:
  const std::vector<bool>& is_bound_;
  bool builds_;
};

/// A variable that meets a link with free parts stays free. That only widens the search.
bool align_parts(const AtomSpace& space, const Term& term, const Term& shape, Terms& slots) {
  if (is_slot(shape)) slots[shape.id / 2] = term;
  if (shape.is_variable() || term.is_variable()) return true;
  if (!term.is_link(shape.type) || term.parts.size() != shape.parts.size()) return false;
  return space.is_unordered(shape.type) ||
         std::ranges::equal(term.parts, shape.parts, [&](const Term& part, const Term& asked) {
           return align_parts(space, part, asked, slots);
         });
}

}  // namespace

void GoalShape::fill(std::span<const AtomId> row, std::vector<AtomId>& registers) const {
  registers.assign(std::size_t{2} * slots, AtomId::none);
  for (std::size_t slot = 0; slot < slots; ++slot) registers[2 * slot] = row[slot];
}

Term GoalShape::goal(std::span<const AtomId> row) const {
  Terms constants;
  for (const AtomId atom : row) constants.push_back(Term::constant(atom));
  const auto free = [](std::size_t number) { return Term::variable(static_cast<logic::VariableId>(number)); };
  return std::move(grounding::filled({term}, constants, free).front());
}

ShapedGoal shape_goal(const AtomSpace& space, const Term& pattern, const std::vector<bool>& is_bound,
                      bool is_open, bool builds) {
  GoalShaper shaper(is_bound, builds);
  Term root = pattern.kind == Term::Kind::Link ? pattern : shaper.shape(pattern);
  if (!root.parts.empty() && space.is_unordered(root.type))
    std::stable_partition(root.parts.begin(), root.parts.end(),
                          [&](const Term& part) { return shaper.is_ground(part); });
  for (Term& part : root.parts) part = shaper.shape(part);
  shaper.shaped.shape.term = std::move(root);
  shaper.shaped.shape.is_open = is_open;
  return std::move(shaper.shaped);
}

std::vector<Terms> align(const AtomSpace& space, const Term& term, const GoalShape& shape) {
  const Terms unaligned(shape.slots, Term::constant(AtomId::none));
  std::vector<Terms> ways;
  Terms slots = unaligned;
  const Terms& asked = shape.term.parts;
  if (!term.is_link(shape.term.type) || !space.is_unordered(term.type)) {
    if (align_parts(space, term, shape.term, slots)) ways.push_back(std::move(slots));
  } else if (!shape.is_open && asked.size() == 2 && term.parts.size() == 2) {
    for (const std::size_t first : {0, 1}) {
      slots = unaligned;
      if (align_parts(space, term.parts[first], asked[0], slots) &&
          align_parts(space, term.parts[1 - first], asked[1], slots) && std::ranges::count(ways, slots) == 0)
        ways.push_back(slots);
    }
  } else if (shape.is_open || asked.size() == term.parts.size()) {
    ways.push_back(unaligned);
  }
  return ways;
}

Goals& GoalTables::of(const GoalShape& shape, Grade up_to) {
  std::pair key(shape, up_to);
  if (const auto found = goals_.find(key); found != goals_.end()) return found->second;
  grounding::DerivedTable& rows = database_.add_table(shape.slots + (depth_limit_ ? 1 : 0), false);
  Goals& added = goals_.try_emplace(std::move(key), Goals{shape, up_to, rows}).first->second;
  for (auto& [other_key, other] : goals_) {
    compare(added, other);
    if (&other != &added) compare(other, added);
  }
  return added;
}

void GoalTables::compare(Goals& narrow, const Goals& wide) const {
  // What is built for a question is built for that question alone.
  if (wide.up_to == Grade::Asked || wide.up_to < narrow.up_to || wide.shape.is_open ||
      !std::ranges::all_of(wide.shape.term.parts, &Term::is_variable))
    return;
  if (!wide.shape.term.is_variable() && narrow.shape.term.is_variable()) return;
  if (narrow.shape.is_open && !wide.shape.term.is_variable()) return;
  for (const Terms& way : align(database_.values().space(), narrow.shape.term, wide.shape)) {
    if (!std::ranges::all_of(way, is_slot)) continue;
    Goals::Wider wider{&wide};
    for (const Term& slot : way) wider.slots.push_back(slot.id / 2);
    if (&wide != &narrow || !std::ranges::is_sorted(wider.slots)) narrow.wider.push_back(std::move(wider));
  }
}

bool GoalTables::subsumes(const Goals::Wider& wider, std::span<const AtomId> row) {
  if (wider.goals->rows.table.size() == 0) return false;
  key_.clear();
  for (const std::uint32_t slot : wider.slots) key_.push_back(row[slot]);
  if (depth_limit_) key_.push_back(AtomId{*depth_limit_});
  return wider.goals->rows.table.find(key_.data()) != grounding::Table::no_row;
}

bool GoalTables::are_subsumed(const Goals& goals) {
  return std::ranges::any_of(
      goals.wider, [&](const Goals::Wider& wider) { return wider.slots.empty() && subsumes(wider, {}); });
}

bool GoalTables::add(Goals& goals, std::span<const AtomId> row, std::uint32_t depth) {
  if (std::ranges::any_of(goals.wider, [&](const Goals::Wider& wider) { return subsumes(wider, row); }))
    return false;
  key_.assign(row.begin(), row.end());
  if (depth_limit_) key_.push_back(AtomId{depth});
  return add_row(database_, goals.rows, key_);
}

}  // namespace credence
