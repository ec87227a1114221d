// Finds ids by their last parts and their labels. A lookup reads only the atoms that are new since the last.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "credence/io/labels.hpp"

namespace credence {

/// Of an IRI, of a prefixed name such as "biolink:treats", or of a path such as "/r/IsA". Empty for other
/// names.
[[nodiscard]] std::string_view last_part_of(std::string_view name);

class NameIndex {
 public:
  explicit NameIndex(const AtomSpace& space) : space_(space) {}

  /// The stated nodes of the type that have the text as their last part or label. One may be listed twice.
  [[nodiscard]] std::vector<AtomId> find(Type type, std::string_view text);

 private:
  /// None is ever removed, so a lookup checks that it still holds.
  struct Entry {
    std::uint64_t hash;  ///< of the text
    AtomId atom;         ///< a node, or the fact of a label
  };

  [[nodiscard]] std::string_view text_of(AtomId atom) const;
  /// Returns false if it was read before.
  bool read(AtomId atom);
  void catch_up(const Labels& labels);

  const AtomSpace& space_;
  std::vector<bool> is_read_;  ///< by atom
  std::vector<Entry> sorted_;  ///< by hash
  std::vector<Entry> recent_;
};

}  // namespace credence
