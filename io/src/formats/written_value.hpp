// Truth values as Atomese and ProbLog write them: the same forms, with the same numbers.
#pragma once

#include <vector>

#include "credence/atomspace/limits.hpp"
#include "formats/atomese_heads.hpp"
#include "parsing/parsing.hpp"
#include "text/numbers.hpp"

namespace credence {

/// With masses, the strength is their mean.
struct WrittenValue {
  TruthValue value;
  std::vector<double> masses;
  std::uint32_t cause = 0;  ///< as in `Batch::Claim`
};

[[nodiscard]] inline bool is_value(Form form) {
  return form >= Form::SimpleValue && form <= Form::CauseValue;
}

/// `take(what)` gives the text of the next number, and `has_more()` says whether there is one. Throws an
/// Error without a position, which belongs at the last number taken.
template <class Take, class HasMore>
WrittenValue read_value(Form form, double k, const Take& take, const HasMore& has_more) {
  WrittenValue written;
  const bool has_masses = form == Form::HistogramValue || form == Form::CountedHistogramValue;
  if (!has_masses) written.value.strength = parse_probability(take("strength"), "strength");
  if (form == Form::CauseValue) {
    written.value.count = certain;
    written.cause = has_more() ? parse_cause_number(take("number of the cause")) : Batch::Claim::next_cause;
    return written;
  }
  written.value.count = count_of(parse_probability(take("confidence"), "confidence"), k);
  if (form == Form::CountValue || form == Form::CountedHistogramValue) {
    if (const double count = parse_amount(take("count"), "count"); count > 0) written.value.count = count;
  }
  if (has_masses) {
    do {
      written.masses.push_back(parse_amount(take("mass of a bin"), "mass of a bin"));
    } while (has_more() && written.masses.size() <= limits::histogram_bins);
    check_masses(written.masses);
  }
  return written;
}

/// What stands between the name of a form and its first number, and between its numbers.
struct ValuePunctuation {
  std::string_view opening;
  std::string_view separator;
};

/// The name and the numbers that `read_value` reads. The count is among them unless the confidence gives back
/// the very same.
inline void append_value(std::string& out, const Statement& statement, std::span<const float> histogram,
                         double k, ValuePunctuation punctuation) {
  const auto add = [&](auto number) {
    append_number(out.append(punctuation.opening), number);
    punctuation.opening = punctuation.separator;
  };
  const TruthValue value = statement.value;
  if (statement.cause != 0) {
    out += "cause";
    add(value.strength);
    return add(statement.cause);
  }
  const double confidence = written_confidence(value.count, k);
  const bool exact = count_of(confidence, k) == value.count;
  out += histogram.empty() ? (exact ? "stv" : "ctv") : (exact ? "htv" : "chtv");
  if (histogram.empty()) add(value.strength);
  add(confidence);
  if (!exact) add(value.count);
  for (const float mass : histogram) add(mass);
}

/// Adds the claim to the batch, with this value.
inline void add_claim(Batch& batch, Batch::Claim claim, const WrittenValue& written) {
  claim.value = written.value;
  claim.cause = written.cause;
  if (!written.masses.empty()) shape_claim(batch, claim, written.masses);
  batch.claims().push_back(claim);
}

}  // namespace credence
