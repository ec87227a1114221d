#include "credence/chainer/certain_rows.hpp"

namespace credence {

void CertainRows::add_atoms(std::size_t first, std::span<AtomId> atoms) const {
  std::vector<AtomId> columns;
  columns.reserve(atoms.size() * arguments.size());
  for (std::size_t number = first; number < first + atoms.size(); ++number) {
    for (std::size_t place = 0; place < arguments.size(); ++place) columns.push_back(argument(number, place));
  }
  AtomSpace::Inserter inserter(*space, Tier::Derived);
  logic::add_atoms(inserter, signature, columns.data(), arguments.size(), atoms);
}

}  // namespace credence
