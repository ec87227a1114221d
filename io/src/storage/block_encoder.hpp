// Packs statements, conclusions and derivations into the blocks of credence.proto.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "credence/atomspace/atom_space.hpp"
#include "credence/io/stored.hpp"
#include "parsing/citations.hpp"
#include "storage/rows.hpp"

namespace credence {

/// Serialised Records that each hold one block, after `finish` has had each of them, in parallel.
/// The bytes depend only on the content and order of the arguments.
[[nodiscard]] std::vector<std::string> encode_blocks(const AtomSpace& space, std::span<const ExportRow> rows,
                                                     std::span<const StoredDerivation> derivations,
                                                     const Citations& citations,
                                                     const std::function<void(std::string&)>& finish = {});

}  // namespace credence
