// Numbers the atoms of a block by height, so that a reader can add those of one height in parallel.
#include "storage/block_encoder.hpp"

#include <array>
#include <map>

#include "credence.pb.h"
#include "credence/atomspace/parallel.hpp"
#include "load/anchors.hpp"

namespace credence {
namespace {

/// Large blocks repeat few atoms; these bounds keep them well inside protobuf's 2 GiB.
constexpr std::size_t block_items = std::size_t{1} << 20U;
constexpr std::size_t block_bytes = std::size_t{128} << 20U;

class BlockEncoder {
 public:
  BlockEncoder(const AtomSpace& space, const std::string& holder) : space_(space), holder_(holder) {}

  [[nodiscard]] bool is_full() const { return bytes_ > block_bytes; }

  void include(const ExportRow& row) {
    include(row.atom);
    Histogram primary;
    Histogram instantaneous;
    if (row.concluded) space_.sampled_histograms(row.atom, primary, instantaneous);
    bytes_ += sizeof(float) * (row.histogram.size() + 2 * primary.size());
  }

  void include(const StoredDerivation& derivation) {
    include(derivation.conclusion);
    for (const AtomId premise : derivation.premises) include(premise);
    bytes_ += derivation.rule.size() + sizeof(AtomId) * derivation.premises.size();
  }

  /// Each item must have been included.
  template <class Item>
  std::string encode(std::span<const Item> items) {
    std::uint32_t next = 0;
    for (const std::vector<AtomId>& level : by_height_) {
      for (const AtomId atom : level) {
        numbers_[index_of(atom)] = next++;
        write(atom);
      }
    }
    for (const Item& item : items) write(item);
    return record_.SerializeAsString();
  }

 private:
  void include(AtomId atom) {
    if (std::exchange(numbers_.reach(index_of(atom)), 1) != 0) return;
    for (const AtomId child : space_.children(atom)) include(child);
    by_height_[space_.height(atom)].push_back(atom);
    bytes_ += space_.name(atom).size() + space_.children(atom).size_bytes() + sizeof(AtomId);
  }

  void write(AtomId atom) {
    const auto [type, fresh] = types_.try_emplace(space_.type(atom), block_.types_size());
    if (fresh) block_.add_types(std::string(space_.type_name(type->first)));
    schema::Atoms& atoms = *block_.mutable_atoms();
    if (space_.is_node(atom)) {
      atoms.add_node_types(type->second);
      atoms.add_name_sizes(static_cast<std::uint32_t>(space_.name(atom).size()));
      atoms.mutable_names()->append(space_.name(atom));
      return;
    }
    atoms.add_link_types(type->second);
    atoms.add_arities(static_cast<std::uint32_t>(space_.children(atom).size()));
    for (const AtomId child : space_.children(atom)) atoms.add_members(number(child));
  }

  void write(const ExportRow& row) {
    if (row.concluded) return write_conclusion(row);
    const auto [source, fresh] = sources_.try_emplace(row.statement.source, block_.sources_size());
    if (fresh) {
      schema::Source& written = *block_.add_sources();
      written.set_name(anchored(space_.source_info(source->first).name, holder_));
      written.set_file(space_.source_info(source->first).file);
    }
    schema::Statements& statements = *block_.mutable_statements();
    write_histogram(*statements.mutable_histograms(), statements.atoms_size(), row.histogram);
    write_value(statements, row);
    statements.add_sources(source->second);
    statements.add_lines(row.statement.line);
  }

  void write_conclusion(const ExportRow& row) {
    schema::Conclusions& conclusions = *block_.mutable_conclusions();
    Histogram primary;
    Histogram instantaneous;
    space_.sampled_histograms(row.atom, primary, instantaneous);
    write_histogram(*conclusions.mutable_primary(), conclusions.atoms_size(), primary);
    write_histogram(*conclusions.mutable_instantaneous(), conclusions.atoms_size(), instantaneous);
    write_value(conclusions, row);
  }

  void write(const StoredDerivation& derivation) {
    schema::Derivation& written = *block_.add_derivations();
    written.set_rule(derivation.rule);
    written.set_conclusion(number(derivation.conclusion));
    for (const AtomId premise : derivation.premises) written.add_premises(number(premise));
  }

  template <class Columns>
  void write_value(Columns& columns, const ExportRow& row) {
    columns.add_atoms(number(row.atom));
    columns.add_strengths(row.statement.value.strength);
    columns.add_counts(row.statement.value.count);
  }

  static void write_histogram(schema::Histograms& column, int row, std::span<const float> masses) {
    if (masses.empty() && column.sizes().empty()) return;
    column.mutable_sizes()->Resize(row, 0);
    column.add_sizes(static_cast<std::uint32_t>(masses.size()));
    column.mutable_masses()->Add(masses.begin(), masses.end());
  }

  [[nodiscard]] std::uint32_t number(AtomId atom) const { return numbers_[index_of(atom)]; }

  const AtomSpace& space_;
  const std::string& holder_;
  /// By atom: at first whether it is included, and then its number.
  Column<std::uint32_t> numbers_{Fill::Sparse};
  std::array<std::vector<AtomId>, 256> by_height_;
  std::size_t bytes_ = 0;
  std::map<Type, std::uint32_t> types_;
  std::map<SourceId, std::uint32_t> sources_;
  schema::Record record_;
  schema::Block& block_ = *record_.mutable_block();
};

template <class Item>
void append_blocks(const AtomSpace& space, std::span<const Item> items, const std::string& holder,
                   const std::function<void(std::string&)>& finish, std::vector<std::string>& out) {
  std::vector<std::vector<std::string>> parts((items.size() + block_items - 1) / block_items);
  parallel_each(parts.size(), 1, [&](std::size_t part) {
    std::span<const Item> rest = items.subspan(part * block_items);
    for (rest = rest.first(std::min(rest.size(), block_items)); !rest.empty();) {
      BlockEncoder encoder(space, holder);
      std::size_t taken = 0;
      while (taken < rest.size() && !encoder.is_full()) encoder.include(rest[taken++]);
      parts[part].push_back(encoder.encode(rest.first(taken)));
      if (finish) finish(parts[part].back());
      rest = rest.subspan(taken);
    }
  });
  for (std::vector<std::string>& part : parts) std::move(part.begin(), part.end(), std::back_inserter(out));
}

}  // namespace

std::vector<std::string> encode_blocks(const AtomSpace& space, std::span<const ExportRow> rows,
                                       std::span<const StoredDerivation> derivations,
                                       const std::string& holder,
                                       const std::function<void(std::string&)>& finish) {
  std::vector<std::string> records;
  append_blocks(space, rows, holder, finish, records);
  append_blocks(space, derivations, holder, finish, records);
  return records;
}

}  // namespace credence
