// Which relations cross between PLN and the worlds. A conclusion of either is a premise to the other.
#pragma once

#include "credence/rules/logic/relation.hpp"

namespace credence {

class Program;

/// Whether PLN's rules or a theory may conclude atoms of the relation.
[[nodiscard]] bool is_estimated(const Program& program, const logic::Signature& signature);

/// Whether PLN has to know what users' rules conclude of the relation, to go on from it or to add to it.
[[nodiscard]] bool feeds_pln(const Program& program, const logic::Signature& signature);

}  // namespace credence
