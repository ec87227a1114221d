// Keeps what chainers learn of the stated atoms from one change to the next, so that a change costs what it
// touches.
#pragma once

#include <memory>
#include <span>

#include "credence/atomspace/atom_space.hpp"

namespace credence {

struct Catalogue;

/// One thread at a time may use it.
class BaseIndex {
 public:
  explicit BaseIndex(AtomSpace& space) : space_(space) {}

  /// Follows a change in what is stated of these atoms. No run may be chaining, and no earlier chainer may
  /// run again.
  void note_change(std::span<const AtomId> atoms);
  /// For a change that is not known atom by atom.
  void forget() { catalogue_.reset(); }

 private:
  friend class Chainer;

  [[nodiscard]] std::shared_ptr<Catalogue> catalogue();

  AtomSpace& space_;
  std::shared_ptr<Catalogue> catalogue_;
};

}  // namespace credence
