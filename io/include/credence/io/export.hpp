// Writes a whole base in one of the formats.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/io/format.hpp"
#include "credence/io/stored.hpp"

namespace credence {

/// Takes the output piece by piece, in order.
using Sink = std::function<void(std::string_view)>;

struct ExportOptions {
  Format format = Format::Atomese;
  /// Also writes each belief that differs from the atom's evidence, marked as a conclusion.
  bool conclusions = true;
  /// Only .pb and .kb hold these.
  StoredSettings settings;
  std::span<const StoredDerivation> derivations;
  /// Where the bytes will lie, if that is known. Source files are named by the way from there, or else from
  /// the current folder.
  std::string path;
};

/// What the format cannot hold of this base, as sentences to show before it is written.
[[nodiscard]] std::vector<std::string> export_losses(const AtomSpace& space, const ExportOptions& options);

/// All statements with their sources, in the order of source and line. The bytes depend on content and
/// sources alone. Nothing may write to the space meanwhile. Throws an Error for a format that is only read.
void export_base(const AtomSpace& space, const ExportOptions& options, const Sink& sink);

}  // namespace credence
