// Certain facts that are kept as rows of their arguments. A million of them take 8 MB so, and 130 MB as
// atoms.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <vector>

#include "credence/atomspace/atom_space.hpp"

namespace credence {

struct FactRows {
  std::mutex mutex;  ///< held while any rows turn into atoms, so that nobody sees that half done
  std::map<AtomId, std::vector<FactRun>> by_predicate;
  std::atomic<bool> has_any = false;
  /// By atom: whether some row holds it. It is empty until it is needed, and after each change.
  std::vector<bool> holds;
  /// Rows count towards the version of the evidence when they come, and not again when they turn into atoms.
  std::atomic<std::uint64_t> version = 0;
};

}  // namespace credence
