#include "credence/atomspace/pattern.hpp"

#include <boost/container/small_vector.hpp>

namespace credence {
namespace {

template <class MakeLink>
AtomId instance_of(const Cell* pattern, const Bindings& bindings, const MakeLink& make_link) {
  if (pattern->kind == Cell::Kind::Constant) return pattern->atom();
  if (pattern->kind == Cell::Kind::Variable) return bindings.values[pattern->slot()];
  boost::container::small_vector<AtomId, 4> children;
  for (const Cell* child = pattern->first_child(); child != pattern->next(); child = child->next()) {
    children.push_back(instance_of(child, bindings, make_link));
  }
  return make_link(pattern->type, std::span<const AtomId>(children.data(), children.size()));
}

}  // namespace

std::size_t Pattern::begin_link(Type type, bool is_unordered) {
  cells_.push_back({.kind = Cell::Kind::Link, .is_unordered = is_unordered, .type = type});
  return cells_.size() - 1;
}

void Pattern::end_link(std::size_t link, bool is_open) {
  Cell& cell = cells_[link];
  cell.size = static_cast<std::uint32_t>(cells_.size() - link);
  cell.is_open = cell.is_loose = is_open;
  for (const Cell* child = cell.first_child(); child != cell.next(); child = child->next()) {
    ++cell.value;
    cell.variables |= child->variables;
    cell.is_loose = cell.is_loose || child->is_loose;
    cell.branches = cell.branches || child->branches;
  }
  cell.branches = cell.branches || is_open || (cell.is_unordered && cell.arity() > 1);
}

AtomId find_instance(const AtomSpace& space, const Cell* pattern, const Bindings& bindings) {
  return instance_of(pattern, bindings, [&](Type type, std::span<const AtomId> children) {
    return space.find_link(type, children);
  });
}

AtomId add_instance(AtomSpace::Inserter& inserter, const Cell* pattern, const Bindings& bindings) {
  return instance_of(pattern, bindings, [&](Type type, std::span<const AtomId> children) {
    return inserter.add_link(type, children);
  });
}

}  // namespace credence
