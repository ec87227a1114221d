// Notices a source file that is the very copy of another, as in two clones of a folder. Two witnesses may
// well say the same, so both count; but the user is told.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "credence/atomspace/atom_space.hpp"

namespace credence {

class TwinFinder {
 public:
  /// Notes the files whose evidence `carrier` has just brought, and warns of each that has the name and the
  /// bytes of one that was noted before.
  void note(const AtomSpace& space, const std::string& carrier, std::vector<Warning>& warnings);

 private:
  /// A file's own name, its size, and a hash of its first bytes.
  using Likeness = std::tuple<std::string, std::uintmax_t, std::uint64_t>;

  /// A source of the first file with each likeness.
  std::map<Likeness, SourceId> first_;
};

}  // namespace credence
