#include "credence/rules/ground/program.hpp"

namespace credence::ground {

Lists premises_of(const Program& program) {
  return Lists::each_of(program.events.size(), [&](std::size_t event, const auto& add) {
    for (const Derivation& derivation : program.derivations_of(program.events[event])) {
      for (const Literal literal : program.literals_of(derivation))
        add(static_cast<std::uint32_t>(literal.event()));
    }
  });
}

}  // namespace credence::ground
