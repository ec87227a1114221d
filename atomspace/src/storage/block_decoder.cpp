// Checks every position and length in a block as it is read.
#include "storage/block_decoder.hpp"

#include <algorithm>

#include "credence.pb.h"
#include "credence/atomspace/parallel.hpp"
#include "storage/header.hpp"

namespace credence {
namespace {

constexpr std::size_t batch_bytes = std::size_t{256} << 10U;

void expect(bool holds) {
  if (!holds) refuse_damaged("a block does not fit together");
}

template <class Item>
const Item& item_at(const std::vector<Item>& items, std::size_t position) {
  expect(position < items.size());
  return items[position];
}

/// Hands out a column of histograms row by row.
class HistogramColumn {
 public:
  HistogramColumn(const schema::Histograms& column, int rows)
      : column_(column), rest_(column.masses().data(), column.masses().size()) {
    expect(column.sizes().empty() || column.sizes_size() == rows);
  }

  Histogram next() {
    const std::size_t size = column_.sizes().empty() ? 0 : column_.sizes(row_++);
    if (size == 0) return {};
    expect(size <= rest_.size());
    const std::vector<double> masses(rest_.begin(), rest_.begin() + static_cast<std::ptrdiff_t>(size));
    rest_ = rest_.subspan(size);
    return scaled_histogram(masses);
  }

 private:
  const schema::Histograms& column_;
  std::span<const float> rest_;
  int row_ = 0;
};

class BlockDecoder {
 public:
  BlockDecoder(const schema::Block& block, Parsed& parsed)
      : block_(block), parsed_(parsed), batch_(parsed.batches.back()) {}

  void run() {
    for (const std::string& type : block_.types()) types_.push_back(batch_.type(type));
    const schema::Atoms& atoms = block_.atoms();
    const std::size_t count = static_cast<std::size_t>(atoms.node_types_size()) + atoms.link_types_size();
    reserve_dense(atoms_, count);
    if (batch_.claims().empty())
      batch_.reserve({count, atoms.names().size(), static_cast<std::size_t>(atoms.members_size()),
                      static_cast<std::size_t>(block_.statements().atoms_size())});
    read_nodes(atoms);
    read_links(atoms);
    read_statements(block_.statements());
    read_conclusions(block_.conclusions());
    for (const schema::Derivation& derivation : block_.derivations()) read_derivation(derivation);
  }

 private:
  void read_nodes(const schema::Atoms& atoms) {
    expect(atoms.name_sizes_size() == atoms.node_types_size());
    std::string_view names = atoms.names();
    for (int node = 0; node < atoms.node_types_size(); ++node) {
      const std::size_t size = atoms.name_sizes(node);
      expect(size <= names.size());
      atoms_.push_back(batch_.node(item_at(types_, atoms.node_types(node)), names.substr(0, size)));
      names.remove_prefix(size);
    }
    expect(names.empty());
  }

  void read_links(const schema::Atoms& atoms) {
    constexpr std::size_t lookahead = 24;
    expect(atoms.arities_size() == atoms.link_types_size());
    std::span<const std::uint32_t> rest(atoms.members().data(), atoms.members().size());
    std::vector<Batch::Ref> members;
    for (int link = 0; link < atoms.link_types_size(); ++link) {
      expect(atoms.arities(link) <= rest.size());
      members.resize(atoms.arities(link));
      for (Batch::Ref& member : members) {
        if (2 * lookahead < rest.size() && std::max(rest[lookahead], rest[2 * lookahead]) < atoms_.size()) {
          __builtin_prefetch(&atoms_[rest[2 * lookahead]]);
          batch_.prefetch(atoms_[rest[lookahead]]);
        }
        member = item_at(atoms_, rest.front());
        rest = rest.subspan(1);
      }
      atoms_.push_back(batch_.link(item_at(types_, atoms.link_types(link)), members));
    }
    expect(rest.empty());
  }

  template <class Columns>
  Batch::Claim claim_of(const Columns& columns, int row) const {
    expect(columns.strengths_size() == columns.atoms_size() && columns.counts_size() == columns.atoms_size());
    const TruthValue value{columns.strengths(row), columns.counts(row)};
    check_value(value);

    return {.atom = item_at(atoms_, columns.atoms(row)), .value = value};
  }

  void read_statements(const schema::Statements& statements) {
    const int rows = statements.atoms_size();
    expect(statements.sources_size() == rows && statements.lines_size() == rows);
    std::vector<std::uint32_t> citations;
    for (const schema::Source& source : block_.sources())
      citations.push_back(batch_.cite(source.name(), source.file()));
    HistogramColumn histograms(statements.histograms(), rows);
    for (int row = 0; row < rows; ++row) {
      Batch::Claim claim = claim_of(statements, row);
      claim.line = statements.lines(row);
      claim.citation = item_at(citations, statements.sources(row));
      if (Histogram shape = histograms.next(); !shape.empty())
        claim.histogram = batch_.keep(std::move(shape));
      batch_.claims().push_back(claim);
    }
  }

  void read_conclusions(const schema::Conclusions& conclusions) {
    HistogramColumn primary(conclusions.primary(), conclusions.atoms_size());
    HistogramColumn instantaneous(conclusions.instantaneous(), conclusions.atoms_size());
    for (int row = 0; row < conclusions.atoms_size(); ++row) {
      Batch::Claim claim = claim_of(conclusions, row);
      claim.role = Batch::Role::Concluded;
      batch_.claims().push_back(claim);
      const auto& bins = parsed_.sampled_histograms.emplace_back(primary.next(), instantaneous.next());
      expect(bins.first.size() == bins.second.size());
    }
  }

  void read_derivation(const schema::Derivation& derivation) {
    const auto mention = [&](std::uint32_t atom) {
      batch_.claims().push_back({.atom = item_at(atoms_, atom), .role = Batch::Role::Asked});
    };
    mention(derivation.conclusion());
    for (const std::uint32_t premise : derivation.premises()) mention(premise);
    parsed_.derivations.push_back({derivation.rule(), std::vector<AtomId>(derivation.premises().size())});
  }

  const schema::Block& block_;
  Parsed& parsed_;
  Batch& batch_;
  std::vector<Type> types_;
  std::vector<Batch::Ref> atoms_;
};

}  // namespace

Parsed decode_blocks(std::span<const std::string_view> blocks, const RunControl& control,
                     const Unpack& unpack) {
  // A session leaves a small block for each statement, and those share a batch.
  std::vector<std::size_t> starts;
  for (std::size_t block = 0, bytes = 0; block < blocks.size(); bytes += blocks[block++].size()) {
    if (block != 0 && bytes + blocks[block].size() <= batch_bytes) continue;
    starts.push_back(block);
    bytes = 0;
  }
  std::vector<Parsed> parts(starts.size());
  starts.push_back(blocks.size());
  parallel_each(parts.size(), 1, [&](std::size_t part) {
    parts[part].batches.emplace_back();
    Buffer buffer;
    for (std::size_t block = starts[part]; block < starts[part + 1] && !control.should_stop(); ++block) {
      const schema::Record record = parse_record(unpack ? unpack(blocks[block], buffer) : blocks[block]);
      expect(record.has_block());
      BlockDecoder(record.block(), parts[part]).run();
    }
  });

  Parsed whole{.stopped = control.should_stop()};
  for (Parsed& part : parts) whole.append(std::move(part));
  return whole;
}

}  // namespace credence
