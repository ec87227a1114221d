// Gives each block its stretch of a batch, and checks every position and length as it fills that.
#include "storage/block_decoder.hpp"

#include <algorithm>
#include <deque>

#include "credence.pb.h"
#include "credence/atomspace/limits.hpp"
#include "credence/atomspace/parallel.hpp"
#include "credence/io/times.hpp"
#include "parsing/batch_filler.hpp"

namespace credence {
namespace {

/// A session leaves a small block for each statement. Those share a batch, up to about this many atoms.
constexpr std::size_t shared_batch_atoms = 16384;

class NumberColumn {
 public:
  NumberColumn(const schema::Numbers& column, std::size_t rows)
      : values_(column.values().data(), column.values().size()), picks_(column.picks()) {
    expect_fit(picks_.empty() ? values_.size() == rows : picks_.size() == 2 * rows);
  }

  [[nodiscard]] double operator[](std::size_t row) const {
    if (picks_.empty()) return values_[row];
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(picks_[at]); };
    return item_at(values_, byte(2 * row) + 256U * byte(2 * row + 1));
  }

 private:
  std::span<const double> values_;
  std::string_view picks_;
};

/// Hands out a column of histograms row by row.
class HistogramColumn {
 public:
  HistogramColumn(const schema::Histograms& column, int rows)
      : sizes_(column.sizes().data(), column.sizes().size()),
        rest_(column.masses().data(), column.masses().size()) {
    expect_fit(sizes_.empty() || column.sizes_size() == rows);
  }

  [[nodiscard]] bool is_blank() const { return sizes_.empty(); }

  Histogram next() {
    const std::size_t size = is_blank() ? 0 : sizes_[row_++];
    if (size == 0) return {};
    const std::span<const float> masses = take_front(rest_, size);
    return scaled_histogram(std::vector<double>(masses.begin(), masses.end()));
  }

 private:
  std::span<const std::uint32_t> sizes_;
  std::span<const float> rest_;
  std::size_t row_ = 0;
};

class BlockDecoder {
 public:
  /// The block's stretch begins at `start`, and its atom 0 is the batch's atom `origin`.
  BlockDecoder(const ParsedBlock& parsed, Batch& batch, const Batch::Sizes& start, std::size_t origin)
      : block_(*parsed.message), filler_(batch, start), origin_(origin) {
    for (const std::string& type : block_.types()) types_.push_back(batch.type(type));
    for (const schema::Source& source : block_.sources()) {
      const std::string_view original = source.original().empty() ? parsed.original : source.original();
      citations_.push_back(batch.cite(source.name(), source.file(), original));
    }
  }

  /// It may run beside other blocks, once those are done whose atoms its links hold.
  void run() {
    read_nodes(block_.atoms());
    read_links(block_.atoms());
    read_statements(block_.statements());
    read_conclusions(block_.conclusions());
    for (const schema::Derivation& derivation : block_.derivations()) read_derivation(derivation);
  }

  /// What the block holds beside atoms and claims.
  [[nodiscard]] Parsed take_inference() { return std::move(inference_); }

 private:
  void read_nodes(const schema::Atoms& atoms) {
    std::string_view names = atoms.names();
    for (int node = 0; node < atoms.node_types_size(); ++node)
      filler_.add_node(item_at(types_, atoms.node_types(node)), take_front(names, atoms.name_sizes(node)));
    expect_fit(names.empty());
  }

  void read_links(const schema::Atoms& atoms) {
    constexpr std::size_t lookahead = 48;
    expect_fit(atoms.arities_size() == atoms.link_types_size());
    std::span<const std::uint32_t> rest(atoms.members().data(), atoms.members().size());
    for (int link = 0; link < atoms.link_types_size(); ++link) {
      const std::span<const std::uint32_t> members = take_front(rest, atoms.arities(link));
      for (std::size_t at = 0; at < members.size(); ++at) {
        expect_fit(members[at] < atoms_so_far());
        if (lookahead + at < rest.size() && rest[lookahead + at] < atoms_so_far())
          filler_.prefetch(origin_ + rest[lookahead + at]);
      }
      filler_.add_link(item_at(types_, atoms.link_types(link)), members, origin_);
    }
    expect_fit(rest.empty());
  }

  /// Adds a claim for each row, and calls `complete(row, claim)`.
  template <class Columns, class Complete>
  void read_rows(const Columns& columns, Batch::Role role, const Complete& complete) {
    const int rows = columns.atom_steps_size();
    const NumberColumn strengths(columns.strengths(), rows);
    const NumberColumn counts(columns.counts(), rows);
    std::uint32_t atom = 0;
    for (int row = 0; row < rows; ++row) {
      const TruthValue value{strengths[row], counts[row]};
      check_value(value);
      complete(row, filler_.add_claim(ref_of(atom += columns.atom_steps(row)), role, value));
    }
  }

  void read_statements(const schema::Statements& statements) {
    const int rows = statements.atom_steps_size();
    expect_fit(statements.sources_size() == rows && statements.line_steps_size() == rows);
    HistogramColumn histograms(statements.histograms(), rows);
    const bool has_causes = !statements.cause_steps().empty();
    expect_fit(!has_causes || statements.cause_steps_size() == rows);
    const bool has_times = !statements.time_steps().empty();
    expect_fit(!has_times || statements.time_steps_size() == rows);
    std::uint64_t time = 0;
    std::uint32_t line = 0;
    std::uint32_t cause = 0;
    read_rows(statements, Batch::Role::Stated, [&](int row, Batch::Claim& claim) {
      claim.line = line += statements.line_steps(row);
      claim.citation = item_at(citations_, statements.sources(row));
      if (has_causes) claim.cause = cause += statements.cause_steps(row);
      expect_fit(claim.cause == 0 || (claim.cause <= limits::causes && claim.value.count == certain));
      if (has_times) {
        claim.time = static_cast<Time>(time += statements.time_steps(row));
        expect_fit(claim.time == Time::none || is_in_calendar(claim.time));
      }
      if (histograms.is_blank()) return;
      if (Histogram shape = histograms.next(); !shape.empty()) {
        expect_fit(claim.cause == 0);
        claim.histogram = filler_.keep(std::move(shape));
      }
    });
  }

  void read_conclusions(const schema::Conclusions& conclusions) {
    HistogramColumn primary(conclusions.primary(), conclusions.atom_steps_size());
    HistogramColumn instantaneous(conclusions.instantaneous(), conclusions.atom_steps_size());
    read_rows(conclusions, Batch::Role::Concluded, [&](int /*row*/, const Batch::Claim& /*claim*/) {
      const auto& bins = inference_.sampled_histograms.emplace_back(primary.next(), instantaneous.next());
      expect_fit(bins.first.size() == bins.second.size());
    });
  }

  void read_derivation(const schema::Derivation& derivation) {
    const auto mention = [&](std::uint32_t atom) { filler_.add_claim(ref_of(atom), Batch::Role::Asked); };
    mention(derivation.conclusion());
    for (const std::uint32_t premise : derivation.premises()) mention(premise);
    inference_.derivations.push_back({derivation.rule(), std::vector<AtomId>(derivation.premises().size())});
  }

  [[nodiscard]] std::size_t atoms_so_far() const { return filler_.next_atom() - origin_; }

  [[nodiscard]] Batch::Ref ref_of(std::uint32_t atom) const {
    expect_fit(atom < atoms_so_far());
    return static_cast<Batch::Ref>(origin_ + atom);
  }

  const schema::Block& block_;
  Batch::Filler filler_;
  std::size_t origin_;
  std::vector<Type> types_;
  std::vector<std::uint32_t> citations_;
  Parsed inference_;
};

Batch::Sizes operator+(const Batch::Sizes& left, const Batch::Sizes& right) {
  return {left.atoms + right.atoms, left.name_bytes + right.name_bytes, left.members + right.members,
          left.claims + right.claims, left.histograms + right.histograms};
}

Parsed decode_batch(std::span<const ParsedBlock> blocks, const RunControl& control) {
  expect_fit(!blocks.front().message->continues());
  Parsed parsed;
  Batch& batch = parsed.batches.emplace_back();
  std::deque<BlockDecoder> decoders;
  // A wave is a run of blocks that do not hold each other's atoms.
  std::vector<std::size_t> wave_starts{0};
  Batch::Sizes total;
  for (std::size_t origin = 0, before_wave = 0; const ParsedBlock& block : blocks) {
    if (!block.message->continues()) {
      origin = total.atoms;
    } else if (block.member_limit != 0 && origin + block.member_limit > before_wave) {
      wave_starts.push_back(decoders.size());
      before_wave = total.atoms;
    }
    decoders.emplace_back(block, batch, total, origin);
    total = total + block.sizes;
  }
  wave_starts.push_back(decoders.size());

  Batch::Filler::make_room(batch, total);
  const std::size_t grain = total.atoms + total.claims > shared_batch_atoms ? 1 : decoders.size();
  for (std::size_t wave = 0; wave + 1 < wave_starts.size(); ++wave) {
    if (const auto reason = control.should_stop()) return {.stopped = reason};
    parallel_each(wave_starts[wave + 1] - wave_starts[wave], grain,
                  [&](std::size_t at) { decoders[wave_starts[wave] + at].run(); });
  }
  for (BlockDecoder& decoder : decoders) parsed.append(decoder.take_inference());
  return parsed;
}

}  // namespace

Parsed decode_blocks(std::span<const ParsedBlock> blocks, const RunControl& control) {
  const auto continues = [&](std::size_t block) {
    return block < blocks.size() && blocks[block].message->continues();
  };
  std::vector<std::size_t> starts;
  for (std::size_t block = 0, atoms = 0; block < blocks.size(); atoms += blocks[block++].sizes.atoms) {
    const bool shares = atoms + blocks[block].sizes.atoms <= shared_batch_atoms && !continues(block + 1);
    if (block != 0 && (continues(block) || shares)) continue;
    starts.push_back(block);
    atoms = 0;
  }
  std::vector<Parsed> parts(starts.size());
  starts.push_back(blocks.size());
  parallel_each(parts.size(), 1, [&](std::size_t part) {
    parts[part] = decode_batch(blocks.subspan(starts[part], starts[part + 1] - starts[part]), control);
  });

  Parsed whole;
  for (Parsed& part : parts) whole.append(std::move(part));
  return whole;
}

}  // namespace credence
