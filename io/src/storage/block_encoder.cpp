// Lists each atom once, by height, and cuts that list and what is said of it into blocks. A reader can then
// unpack the blocks, and add the atoms of one height, in parallel.
#include "storage/block_encoder.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <unordered_map>

#include "credence.pb.h"
#include "credence/atomspace/parallel.hpp"
#include "parsing/parsing.hpp"

namespace credence {
namespace {

/// Atoms and rows together. Such a block is unpacked within a core's cache.
constexpr std::size_t block_entries = 16384;
/// Of blocks that continue each other. It keeps them within SQLite's bound on a row, and a batch's on its
/// names.
constexpr std::size_t series_bytes = std::size_t{512} << 20U;

/// Numbers the atoms of a series of blocks.
class AtomNumbering {
 public:
  AtomNumbering(const AtomSpace& space, Fill fill) : space_(space), numbers_(fill) {}

  [[nodiscard]] bool is_full() const { return bytes_ > series_bytes; }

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

  /// Gives the atoms their numbers, and returns them in that order.
  std::vector<AtomId> finish() {
    std::vector<AtomId> atoms;
    for (std::vector<AtomId>& level : by_height_) move_to_end(atoms, level);
    parallel_each(atoms.size(), block_entries,
                  [&](std::size_t at) { numbers_[index_of(atoms[at])] = static_cast<std::uint32_t>(at); });
    return atoms;
  }

  [[nodiscard]] std::uint32_t operator[](AtomId atom) const { return numbers_[index_of(atom)]; }

 private:
  void include(AtomId atom) {
    if (std::exchange(numbers_.reach(index_of(atom)), 1) != 0) return;
    for (const AtomId child : space_.children(atom)) include(child);
    if (space_.height(atom) >= by_height_.size()) by_height_.resize(space_.height(atom) + 1);
    by_height_[space_.height(atom)].push_back(atom);
    bytes_ += space_.name(atom).size() + space_.children(atom).size_bytes() + sizeof(AtomId);
  }

  const AtomSpace& space_;
  /// By atom: at first whether it is included, and then its number.
  Column<std::uint32_t> numbers_;
  std::vector<std::vector<AtomId>> by_height_;
  std::size_t bytes_ = 0;
};

/// Leaves a column as it is unless most of its values are repeats.
void list_once(schema::Numbers& column) {
  static_assert(block_entries <= 65536);
  schema::Numbers shorter;
  std::unordered_map<std::uint64_t, int> positions;
  std::string& picks = *shorter.mutable_picks();
  for (const double value : column.values()) {
    const auto [known, fresh] =
        positions.try_emplace(std::bit_cast<std::uint64_t>(value), shorter.values_size());
    if (fresh) shorter.add_values(value);
    if (4 * shorter.values_size() > column.values_size()) return;
    picks += static_cast<char>(known->second % 256);
    picks += static_cast<char>(known->second / 256);
  }
  column = std::move(shorter);
}

template <class Columns>
void list_values_once(Columns& columns) {
  list_once(*columns.mutable_strengths());
  list_once(*columns.mutable_counts());
}

class BlockEncoder {
 public:
  BlockEncoder(const AtomSpace& space, const AtomNumbering& numbers, const Citations& citations)
      : space_(space), numbers_(numbers), citations_(citations) {}

  template <class Item>
  std::string encode(std::span<const AtomId> atoms, std::span<const Item> items, bool continues) {
    block_.set_continues(continues);
    for (const AtomId atom : atoms) write(atom);
    for (const Item& item : items) write(item);
    if (block_.has_statements()) list_values_once(*block_.mutable_statements());
    if (block_.has_conclusions()) list_values_once(*block_.mutable_conclusions());
    return record_.SerializeAsString();
  }

 private:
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
    for (const AtomId child : space_.children(atom)) atoms.add_members(numbers_[child]);
  }

  void write(const ExportRow& row) {
    if (row.concluded) return write_conclusion(row);
    const auto [source, fresh] = sources_.try_emplace(row.statement.source, block_.sources_size());
    if (fresh) {
      schema::Source& written = *block_.add_sources();
      const Source& cited = space_.source_info(source->first);
      written.set_name(citations_.write_name(cited));
      written.set_file(shown_source(cited.file));
      written.set_original(citations_.write_original(cited));
    }
    schema::Statements& statements = *block_.mutable_statements();
    write_histogram(*statements.mutable_histograms(), statements.atom_steps_size(), row.histogram);
    if (row.statement.cause != 0 || !statements.cause_steps().empty()) {
      statements.mutable_cause_steps()->Resize(statements.atom_steps_size(), 0);
      statements.add_cause_steps(step(last_cause_, row.statement.cause));
    }
    if (row.statement.time != Time::none || !statements.time_steps().empty()) {
      statements.mutable_time_steps()->Resize(statements.atom_steps_size(), 0);
      const auto time = static_cast<std::int64_t>(row.statement.time);
      statements.add_time_steps(time - std::exchange(last_time_, time));
    }
    write_value(statements, row, last_stated_);
    statements.add_sources(source->second);
    statements.add_line_steps(step(last_line_, row.statement.line));
  }

  void write_conclusion(const ExportRow& row) {
    schema::Conclusions& conclusions = *block_.mutable_conclusions();
    Histogram primary;
    Histogram instantaneous;
    space_.sampled_histograms(row.atom, primary, instantaneous);
    write_histogram(*conclusions.mutable_primary(), conclusions.atom_steps_size(), primary);
    write_histogram(*conclusions.mutable_instantaneous(), conclusions.atom_steps_size(), instantaneous);
    write_value(conclusions, row, last_concluded_);
  }

  void write(const StoredDerivation& derivation) {
    schema::Derivation& written = *block_.add_derivations();
    written.set_rule(derivation.rule);
    written.set_conclusion(numbers_[derivation.conclusion]);
    for (const AtomId premise : derivation.premises) written.add_premises(numbers_[premise]);
  }

  template <class Columns>
  void write_value(Columns& columns, const ExportRow& row, std::uint32_t& last_atom) {
    columns.add_atom_steps(step(last_atom, numbers_[row.atom]));
    columns.mutable_strengths()->add_values(row.statement.value.strength);
    columns.mutable_counts()->add_values(row.statement.value.count);
  }

  static void write_histogram(schema::Histograms& column, int row, std::span<const float> masses) {
    if (masses.empty() && column.sizes().empty()) return;
    column.mutable_sizes()->Resize(row, 0);
    column.add_sizes(static_cast<std::uint32_t>(masses.size()));
    column.mutable_masses()->Add(masses.begin(), masses.end());
  }

  static std::int32_t step(std::uint32_t& last, std::uint32_t next) {
    return static_cast<std::int32_t>(next - std::exchange(last, next));
  }

  const AtomSpace& space_;
  const AtomNumbering& numbers_;
  const Citations& citations_;
  std::uint32_t last_stated_ = 0;
  std::uint32_t last_concluded_ = 0;
  std::uint32_t last_line_ = 0;
  std::uint32_t last_cause_ = 0;
  std::int64_t last_time_ = 0;
  std::map<Type, std::uint32_t> types_;
  std::map<SourceId, std::uint32_t> sources_;
  schema::Record record_;
  schema::Block& block_ = *record_.mutable_block();
};

/// What falls to a block of a list that starts at `offset` among the entries of a series.
template <class Item>
std::span<const Item> share_of(std::size_t block, std::span<const Item> list, std::size_t offset) {
  const auto edge = [&](std::size_t at) {
    return std::clamp(at * block_entries, offset, offset + list.size()) - offset;
  };
  return list.subspan(edge(block), edge(block + 1) - edge(block));
}

template <class Item>
void append_blocks(const AtomSpace& space, std::span<const Item> items, const Citations& citations,
                   const std::function<void(std::string&)>& finish, std::vector<std::string>& out) {
  for (std::size_t taken = 0; !items.empty(); items = items.subspan(std::exchange(taken, 0))) {
    AtomNumbering numbers(space, items.size() > block_entries ? Fill::Dense : Fill::Sparse);
    while (taken < items.size() && !numbers.is_full()) numbers.include(items[taken++]);
    const std::vector<AtomId> atoms = numbers.finish();
    const std::size_t first = out.size();
    out.resize(first + (atoms.size() + taken + block_entries - 1) / block_entries);
    parallel_each(out.size() - first, 1, [&](std::size_t block) {
      out[first + block] = BlockEncoder(space, numbers, citations)
                               .encode(share_of<AtomId>(block, atoms, 0),
                                       share_of(block, items.first(taken), atoms.size()), block != 0);
      if (finish) finish(out[first + block]);
    });
  }
}

}  // namespace

std::vector<std::string> encode_blocks(const AtomSpace& space, std::span<const ExportRow> rows,
                                       std::span<const StoredDerivation> derivations,
                                       const Citations& citations,
                                       const std::function<void(std::string&)>& finish) {
  std::vector<std::string> records;
  append_blocks(space, rows, citations, finish, records);
  append_blocks(space, derivations, citations, finish, records);
  return records;
}

}  // namespace credence
