// The short form of atoms in tables and trees: `Inheritance(pip, bird)`, `likes(ann, $x)`. A clause is spelt
// as in ProbLog, with its full stop.
#pragma once

#include <string>

#include "credence/atomspace/atom_space.hpp"

namespace credence {

class Labels;

/// The text can be asked as a question of the same base, which supplies the types that it leaves out.
void append_brief(std::string& out, const AtomSpace& space, AtomId atom);
[[nodiscard]] std::string to_brief(const AtomSpace& space, AtomId atom);

/// The same with labels in place of ids, for people.
void append_labelled(std::string& out, const Labels& labels, AtomId atom);
[[nodiscard]] std::string to_labelled(const Labels& labels, AtomId atom);

}  // namespace credence
