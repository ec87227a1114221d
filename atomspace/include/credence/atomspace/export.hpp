// Writes a whole base in one of the formats.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/atomspace/format.hpp"

namespace credence {

/// Takes the output piece by piece, in order.
using Sink = std::function<void(std::string_view)>;

struct ExportOptions {
  Format format = Format::Atomese;
  /// Also writes each belief that differs from the atom's evidence, marked as a conclusion.
  bool conclusions = true;
};

/// All statements with their sources, in the order of source and line. The bytes depend on content alone.
/// Nothing may write to the space meanwhile. Throws an Error for a format that is only read.
void export_base(const AtomSpace& space, const ExportOptions& options, const Sink& sink);

}  // namespace credence
