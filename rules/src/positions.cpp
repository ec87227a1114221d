#include "credence/rules/positions.hpp"

#include <algorithm>

namespace credence {

Position position_of(const AtomSpace& space, AtomId atom) {
  while (atom != AtomId::none && !space.has_statements(atom)) {
    AtomId holder = AtomId::none;
    for (const Side side : {Side::First, Side::Later}) {
      for (const AtomId link : space.incoming(atom, side, Tier::Stated)) {
        if (holder == AtomId::none || space.hash(link) < space.hash(holder)) holder = link;
      }
    }
    atom = holder;
  }
  if (atom == AtomId::none) return {};
  std::vector<Position> positions;
  space.visit_statements(atom, [&](AtomId, const Statement& statement, std::span<const float>) {
    positions.push_back(space.position(statement));
  });
  return positions.empty() ? Position{} : std::ranges::min(positions, stands_before);
}

}  // namespace credence
