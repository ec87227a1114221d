// The probability that one fitted grammar gives a new string.
#pragma once

#include <memory>

#include "grammar/fit.hpp"
#include "grammar/parser.hpp"

namespace credence::grammar {

/// For one thread. The fit and the sample that it was fitted to must outlive it.
class Scorer {
 public:
  struct Score {
    double bits;  ///< never impossible
    bool derived;
  };

  Scorer(const Fit& fit, const Sample& sample)
      : fit_(&fit),
        sample_(&sample),
        parser_(parser_for(fit.grammar, sample.terminals)),
        uses_(fit.grammar.productions.size()) {}

  /// Throws an Error if the string has too many derivations.
  [[nodiscard]] Score score(std::u32string_view string);

 private:
  const Fit* fit_;
  const Sample* sample_;
  std::unique_ptr<Parser> parser_;
  Uses uses_;
};

/// The share of these automata in the predictions of a fit that serves the unseen strings best.
[[nodiscard]] double share_of(const Neighbours& neighbours, Scorer alone, const Sample& unseen);

}  // namespace credence::grammar
