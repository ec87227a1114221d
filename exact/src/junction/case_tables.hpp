// Finds the conditional tables that a program spells out as annotated disjunctions, one for each row:
//
//   0.9::sky(T, sun); 0.1::sky(T, rain) :- next(S, T), sky(S, sun).
//   0.4::sky(T, sun); 0.6::sky(T, rain) :- next(S, T), sky(S, rain).
//
// If the bodies exclude each other, the heads are the values of one variable. Taken as k events, they would
// make every clique that holds them 2^k wide.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "credence/rules/ground/program.hpp"

namespace credence::junction {

struct CaseTable {
  struct Case {
    std::uint32_t choice = 0;
    std::vector<ground::Literal> body;
    /// For each outcome, the place of the head that it makes true, or `none`.
    std::vector<std::uint32_t> heads;
  };

  std::vector<std::uint32_t> heads;
  std::vector<Case> cases;
};

/// How the rest of the program treats an event.
struct EventUse {
  bool is_needed = false;
  bool is_named = false;  ///< it is asked about, or the observations fix it
  bool is_looped = false;
};

/// Groups of events that have no other reasons than choices without doubt, which nothing else reads. Whether
/// their bodies exclude each other is left to check.
[[nodiscard]] std::vector<CaseTable> find_case_tables(const ground::Program& program,
                                                      const std::function<EventUse(std::uint32_t)>& use_of);

}  // namespace credence::junction
