// The page's table of answers, and what the page says of each beyond its derivations.
#pragma once

#include "page/atom_index.hpp"

namespace credence {

/// Adds `rows`, `relations`, `choices`, `neighbours`, `rankings` and `kinships`. It also closes the index and
/// adds that, so call it last.
void add_answer_rows(Record& page, const FinishedRun& run, const AnswerTable& table, AtomIndex& atoms);

}  // namespace credence
