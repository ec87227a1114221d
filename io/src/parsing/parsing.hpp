// What all parsers take and give, and how a large text is parsed in parallel.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "credence/atomspace/error.hpp"
#include "credence/io/batch.hpp"
#include "credence/io/reader.hpp"

namespace credence {

inline constexpr std::size_t most_warnings = 20;

/// Set in the digest of a row that has a cell in an ignored column.
inline constexpr std::uint64_t ignored_cells_bit = 1;

/// Each prefix that was declared, with an IRI that it stood for.
using Prefixes = std::set<std::pair<std::string, std::string>>;

/// A fault or a warning at a byte of the text. Its line is worked out only if the user is to see it.
struct Remark {
  std::size_t offset = 0;
  std::string message;
  Error::Kind kind = Error::Kind::Input;
};

/// Thrown by parsers, and turned into an Error by `parse_in_pieces`.
struct Fault : std::exception {
  explicit Fault(Remark found) : remark(std::move(found)) {}
  [[nodiscard]] const char* what() const noexcept override { return remark.message.c_str(); }
  Remark remark;
};

struct Parsed {
  std::vector<Batch> batches;
  std::vector<Warning> warnings;
  std::optional<StopReason> stopped;
  Format format = Format::Atomese;
  std::set<std::string> mapped_relations;
  Prefixes prefixes;
  std::uint64_t digest = 0;  ///< of the bytes of a file, unless it is a stored base

  // Of a stored base.
  StoredSettings settings;
  /// The primary and the instantaneous histogram of each Concluded claim.
  std::vector<std::pair<Histogram, Histogram>> sampled_histograms;
  /// Their atoms are yet to be filled in: the Asked claims are the conclusion and premises of each in turn.
  std::vector<StoredDerivation> derivations;

  void append(Parsed later);
};

template <class Item>
void move_to_end(std::vector<Item>& to, std::vector<Item>& from) {
  if (to.empty()) return to.swap(from);
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

/// A run of whole statements. The lines of its claims count from 0.
struct Piece {
  Batch batch;
  std::size_t end = 0;
  std::uint32_t lines = 0;
  /// Whether it defined something that later text may depend on.
  bool defines = false;
  /// What the start of a statement looks like here: a line end, and what follows it.
  std::string opening = "\n";
  std::vector<Remark> warnings;
  std::set<std::string> mapped_relations;
  Prefixes prefixes;

  /// Drops a warning that the piece has already, or that is too many to be read.
  void warn(std::size_t offset, std::string_view message);
};

/// A stretch of text to parse. Unless it is a guess, a statement starts at `begin`, and the parser goes on to
/// the first one that starts at or after `end`. A guess runs beside others, so it must define nothing; and it
/// must not read past `end`. It throws a Fault where it would have to.
struct Stretch {
  std::size_t begin = 0;
  std::size_t end = 0;
  bool guess = false;
};

/// For text that depends on what came before, or that later text depends on. It throws a Fault in a guess,
/// which is then parsed again in order.
void parse_only_in_order(const Stretch& stretch, Piece& piece);

struct Document {
  std::string_view text;
  std::string file;
  std::string source;
  const ReadOptions& options;
  double k = 1;
  /// Where the text lies, if it is a file.
  std::string path;

  [[nodiscard]] Position locate(std::size_t offset) const;
  [[nodiscard]] Error error_of(const Fault& fault) const {
    return {fault.remark.kind, fault.remark.message, locate(fault.remark.offset)};
  }
  /// All that the parser of a stretch may look at.
  [[nodiscard]] std::string_view text_of(const Stretch& stretch) const {
    return stretch.guess ? text.substr(0, stretch.end) : text;
  }
  /// The start of the line after the one that holds `offset`, or the end of the text.
  [[nodiscard]] std::size_t next_line(std::size_t offset) const {
    return std::min(text.find('\n', offset), text.size() - 1) + 1;
  }
  /// The value of a fact that states none.
  [[nodiscard]] TruthValue default_value() const { return {1, count_of(options.default_confidence, k)}; }
};

/// The warning for a file that was written under another `k`.
[[nodiscard]] std::string note_on_k(std::string_view k);

[[noreturn]] void refuse_nesting(std::size_t offset);

/// Guesses where statements start, and parses the stretches between in parallel. A guess is kept only if all
/// text before it ended exactly there, so the result is always that of parsing from start to end.
[[nodiscard]] Parsed parse_in_pieces(const Document& document, std::size_t begin,
                                     const std::function<Piece(const Stretch&)>& parse);

/// Throws an Error unless `text` is a number in [0, 1]. `what` is "strength" or the like.
[[nodiscard]] double parse_probability(std::string_view text, std::string_view what);
/// The same for a number that is not negative.
[[nodiscard]] double parse_amount(std::string_view text, std::string_view what);

/// The same for a whole number from 1.
[[nodiscard]] std::uint32_t parse_cause_number(std::string_view text);

/// Throws an Error unless `masses` can be a histogram.
void check_masses(std::span<const double> masses);
/// Checks `masses`, and scales them to sum to 1 unless they do.
[[nodiscard]] Histogram scaled_histogram(std::span<const double> masses);
/// Gives the claim that shape, and its mean.
void shape_claim(Batch& batch, Batch::Claim& claim, std::span<const double> masses);

}  // namespace credence
