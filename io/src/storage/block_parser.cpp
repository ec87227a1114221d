// Parses a block, and counts the room that it needs.
#include "storage/block_parser.hpp"

#include <algorithm>

#include "credence.pb.h"
#include "credence/atomspace/pages.hpp"
#include "credence/io/composed.hpp"
#include "parsing/batch_filler.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

/// Huge pages, since a fault for every small one would cost more than the parsing.
google::protobuf::ArenaOptions arena_options() {
  google::protobuf::ArenaOptions options;
  options.max_block_size = std::size_t{4} << 20U;
  options.block_alloc = [](std::size_t bytes) { return allocate_zeroed(bytes, Fill::Dense); };
  options.block_dealloc = release_zeroed;
  return options;
}

/// Another program may spell a Number or an accent in any way. The normal name can have another size.
void normalise_names(schema::Block& block) {
  constexpr std::string_view number = "Number";
  if (std::ranges::count(block.types(), number) == 0 && is_ascii(block.atoms().names())) return;
  schema::Atoms& atoms = *block.mutable_atoms();
  std::string_view rest = atoms.names();
  std::string names;
  for (int node = 0; node < atoms.node_types_size(); ++node) {
    const std::string_view name = take_front(rest, atoms.name_sizes(node));
    const std::size_t start = names.size();
    if (item_at(block.types(), atoms.node_types(node)) == number) {
      names += normal_numbers(name);
    } else {
      names += is_ascii(name) ? name : composed(name);
    }
    atoms.set_name_sizes(node, static_cast<std::uint32_t>(names.size() - start));
  }
  expect_fit(rest.empty());
  atoms.set_names(std::move(names));
}

}  // namespace

BlockParser::BlockParser() : arena_(arena_options()) {}

ParsedBlock BlockParser::parse(std::string_view record) {
  schema::Record& message = *schema::Record::default_instance().New(&arena_);
  parse_record(record, message);
  expect_fit(message.has_block());
  schema::Block& block = *message.mutable_block();
  expect_fit(block.atoms().name_sizes_size() == block.atoms().node_types_size());
  normalise_names(block);

  const schema::Atoms& atoms = block.atoms();
  const auto& bin_counts = block.statements().histograms().sizes();
  Batch::Sizes sizes{.atoms = static_cast<std::size_t>(atoms.node_types_size()) + atoms.link_types_size(),
                     .name_bytes = atoms.names().size(),
                     .members = static_cast<std::size_t>(atoms.members_size()),
                     .claims = static_cast<std::size_t>(block.statements().atom_steps_size()) +
                               block.conclusions().atom_steps_size(),
                     .histograms = static_cast<std::size_t>(
                         bin_counts.size() - std::count(bin_counts.begin(), bin_counts.end(), 0U))};
  for (const schema::Derivation& derivation : block.derivations())
    sizes.claims += 1 + derivation.premises_size();
  std::uint32_t last_member = 0;
  for (const std::uint32_t member : atoms.members()) last_member = std::max(last_member, member);
  return {&block, sizes, sizes.members == 0 ? 0 : std::size_t{last_member} + 1};
}

}  // namespace credence
