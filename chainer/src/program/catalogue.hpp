// What runs know of the stated atoms, whatever the rules: their statistics, tables and classes. It outlasts
// changes.
#pragma once

#include "credence/rules/classes/class_sets.hpp"
#include "grounding/tables/facts.hpp"
#include "program/statistics.hpp"

namespace credence {

struct Catalogue {
  explicit Catalogue(AtomSpace& space)
      : values(space), surveyor(space), classes(space), has_missed_rows(space.has_rows()) {}

  logic::Values values;
  grounding::Facts facts{values};
  Surveyor surveyor;
  classes::ClassIndex classes;
  bool has_missed_rows;  ///< the statistics have not seen the facts that were rows
};

}  // namespace credence
