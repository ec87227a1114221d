// Parses a text in pieces, and checks the numbers that every format holds.
#include "parsing/parsing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "credence/atomspace/limits.hpp"
#include "credence/atomspace/parallel.hpp"
#include "text/numbers.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

constexpr std::size_t piece_bytes = std::size_t{256} << 10U;

class PieceRunner {
 public:
  PieceRunner(const Document& document, std::size_t begin, const std::function<Piece(const Stretch&)>& parse)
      : document_(document), parse_(parse), at_(begin), line_(document.locate(begin).line) {}

  Parsed run() {
    const RunControl& control = document_.options.control;
    // The number of guesses to make next. It grows while they come true, so little work is ever wasted.
    std::size_t guesses = 0;
    while (at_ < document_.text.size()) {
      parsed_.stopped = control.should_stop();
      if (parsed_.stopped) break;
      if (guesses == 0) {
        guesses = parse_in_order() ? 0 : worker_count();
      } else {
        guesses = parse_guesses(guesses) ? std::min(2 * guesses, 32 * worker_count()) : 0;
      }
      control.report({"reading", at_, document_.text.size()});
    }
    return std::move(parsed_);
  }

 private:
  /// Returns whether the piece defined something.
  bool parse_in_order() {
    try {
      Piece piece = parse_({at_, std::min(at_ + piece_bytes, document_.text.size())});
      const bool defines = piece.defines;
      opening_ = piece.opening;
      keep(std::move(piece));
      return defines;
    } catch (const Fault& fault) {
      throw document_.error_of(fault);
    }
  }

  /// Returns whether all of them came true.
  bool parse_guesses(std::size_t count) {
    const std::string_view text = document_.text;
    std::vector<std::size_t> edges{at_};
    while (edges.size() <= count && edges.back() < text.size()) {
      const std::size_t from = std::min(edges.back() + piece_bytes, text.size());
      const std::size_t found = text.substr(from, piece_bytes).find(opening_);
      if (found == std::string_view::npos && from + piece_bytes < text.size()) break;
      edges.push_back(found == std::string_view::npos ? text.size() : from + found + 1);
    }
    std::vector<std::optional<Piece>> pieces(edges.size() - 1);
    parallel_each(pieces.size(), 1, [&](std::size_t index) {
      try {
        pieces[index] = parse_({edges[index], edges[index + 1], true});
      } catch (const Fault&) {  // a true fault comes up again when this text is parsed in order
      }
    });
    for (std::optional<Piece>& piece : pieces) {
      if (!piece) return false;
      keep(std::move(*piece));
    }
    return pieces.size() == count;
  }

  void keep(Piece&& piece) {
    for (Batch::Claim& claim : piece.batch.claims()) claim.line += line_;
    for (const Remark& remark : piece.warnings) {
      if (warned_.size() < most_warnings && warned_.insert(remark.message).second) {
        parsed_.warnings.push_back({remark.message, document_.locate(remark.offset)});
      }
    }
    parsed_.mapped_relations.merge(piece.mapped_relations);
    parsed_.prefixes.merge(piece.prefixes);
    at_ = piece.end;
    line_ += piece.lines;
    parsed_.batches.push_back(std::move(piece.batch));
  }

  const Document& document_;
  const std::function<Piece(const Stretch&)>& parse_;
  std::size_t at_;
  std::uint32_t line_;
  std::string opening_;
  std::set<std::string> warned_;
  Parsed parsed_;
};

[[noreturn]] void refuse_number(std::string_view text, std::string_view what, std::string_view range) {
  const bool comma = text.find(',') != std::string_view::npos;
  throw Error(Error::Kind::Input,
              parse_number(text) ? fmt::format("the {} {} {}", what, quoted_for_message(text), range)
                                 : fmt::format("the {} {} is not a number{}", what, quoted_for_message(text),
                                               comma ? "; write it with a decimal point, and no comma" : ""));
}

}  // namespace

Position Document::locate(std::size_t offset) const {
  offset = std::min(offset, text.size());
  const std::string_view before = text.substr(0, offset);
  const std::size_t start = before.rfind('\n') + 1;
  // Only so much of an endless line is worth copying.
  std::string_view excerpt = text.substr(start, std::min(text.find('\n', offset), offset + 1024) - start);
  if (excerpt.ends_with('\r')) excerpt.remove_suffix(1);
  const auto column = std::count_if(before.begin() + start, before.end(), [](char byte) {
    return boost::locale::utf::utf_traits<char>::is_lead(byte);
  });
  return {file,
          options.first_line + static_cast<std::uint32_t>(std::count(before.begin(), before.end(), '\n')),
          static_cast<std::uint32_t>(column + 1), std::string(excerpt)};
}

void Parsed::append(Parsed later) {
  move_to_end(batches, later.batches);
  move_to_end(warnings, later.warnings);
  move_to_end(sampled_histograms, later.sampled_histograms);
  move_to_end(derivations, later.derivations);
  mapped_relations.merge(later.mapped_relations);
  prefixes.merge(later.prefixes);
  if (later.stopped) stopped = later.stopped;
}

void Piece::warn(std::size_t offset, std::string_view message) {
  const auto same = [&](const Remark& remark) { return remark.message == message; };
  if (warnings.size() < most_warnings && std::none_of(warnings.begin(), warnings.end(), same)) {
    warnings.push_back({offset, std::string(message)});
  }
}

void parse_only_in_order(const Stretch& stretch, Piece& piece) {
  if (stretch.guess) throw Fault({stretch.begin, "this must be parsed in order"});
  piece.defines = true;
}

std::string note_on_k(std::string_view k) {
  return fmt::format("it holds counts that were made with --k {0}; pass --k {0} to see the same confidences",
                     k);
}

void refuse_nesting(std::size_t offset) {
  throw Fault({offset, fmt::format("links are nested deeper than the limit of {}", limits::nesting),
               Error::Kind::Limit});
}

Parsed parse_in_pieces(const Document& document, std::size_t begin,
                       const std::function<Piece(const Stretch&)>& parse) {
  return PieceRunner(document, begin, parse).run();
}

double parse_probability(std::string_view text, std::string_view what) {
  const std::optional<double> value = parse_number(text);
  if (!value || *value < 0 || *value > 1) refuse_number(text, what, "is outside [0, 1]");
  return *value;
}

double parse_amount(std::string_view text, std::string_view what) {
  const std::optional<double> value = parse_number(text);
  if (!value || *value < 0) refuse_number(text, what, "is negative");
  if (*value > limits::count)
    refuse_number(text, what, fmt::format("is above the limit of {:g}", limits::count));
  return *value;
}

std::uint32_t parse_cause_number(std::string_view text) {
  const std::optional<double> value = parse_number(text);
  if (!value || *value < 1 || *value > limits::causes || *value != std::floor(*value))
    refuse_number(text, "number of a cause", fmt::format("is no whole number from 1 to {}", limits::causes));
  return static_cast<std::uint32_t>(*value);
}

void check_masses(std::span<const double> masses) {
  if (masses.size() > limits::histogram_bins) {
    throw Error(Error::Kind::Limit,
                fmt::format("a histogram has more than the limit of {} bins", limits::histogram_bins));
  }
  const double total = std::accumulate(masses.begin(), masses.end(), 0.0);
  if (!(total > 0 && std::isfinite(total)) || *std::min_element(masses.begin(), masses.end()) < 0) {
    throw Error(Error::Kind::Input, "the bins of a histogram must sum to a positive mass");
  }
}

Histogram scaled_histogram(std::span<const double> masses) {
  check_masses(masses);
  const double total = std::accumulate(masses.begin(), masses.end(), 0.0);
  // Masses that were scaled before stay as they are, so that an export reads back bit for bit.
  const double divisor = std::abs(total - 1) < 1e-6 ? 1 : total;
  Histogram bins;
  bins.reserve(masses.size());
  for (const double mass : masses) bins.push_back(static_cast<float>(mass / divisor));
  return bins;
}

void shape_claim(Batch& batch, Batch::Claim& claim, std::span<const double> masses) {
  Histogram bins = scaled_histogram(masses);
  double total = 0;
  double moment = 0;
  for (std::size_t bin = 0; bin < bins.size(); ++bin) {
    total += bins[bin];
    moment += bins[bin] * (static_cast<double>(bin) + 0.5);
  }
  claim.value.strength = moment / total / static_cast<double>(bins.size());
  claim.histogram = batch.keep(std::move(bins));
}

}  // namespace credence
