// The members of AtomSpace that no inline accessor needs.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <unordered_map>

#include "credence/atomspace/atom_space.hpp"
#include "store/arena.hpp"
#include "store/beliefs.hpp"
#include "store/fact_rows.hpp"
#include "store/intern_table.hpp"
#include "store/ledger.hpp"
#include "store/type_registry.hpp"

namespace credence {

struct AtomSpace::Parts {
  InternTable atoms;
  TypeRegistry types;
  Arena<std::uint32_t> pool;
  Ledger ledger;
  FactRows rows;
  Beliefs beliefs;
  std::atomic<std::uint32_t> wide_entry_limit = 0;
  /// By link: a bit for each side on which it was taken out of the stated incoming list.
  Column<std::atomic<std::uint8_t>> unlisted{Fill::Sparse};
  std::mutex rules_mutex;
  /// By a hash that leaves out the names of variables.
  std::unordered_map<std::uint64_t, AtomId> rules;
};

}  // namespace credence
