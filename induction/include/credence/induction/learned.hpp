// What every learner gives back. All are plain values.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "credence/atomspace/error.hpp"
#include "credence/atomspace/run_control.hpp"
#include "credence/atomspace/truth_value.hpp"
#include "credence/induction/posterior.hpp"

namespace credence {

/// What the whole mixture of models says of one thing, symbol, string or cause.
struct Prediction {
  std::string item;
  double probability = 0;
  std::optional<double> bits;      ///< of a string, whose probability may be too small for a double
  std::optional<double> accepted;  ///< of a string: the probability that it is in the language
};

/// What one more example did to the best model of a concept.
struct Update {
  enum class Kind : std::uint8_t {
    Started,    ///< the first positive example
    Kept,       ///< a negative example that the model rejects
    Reweighed,  ///< a positive example that it accepts, which favours narrower classes
    Widened,    ///< a positive example that it rejects
    Narrowed,   ///< a negative example that it accepts
  };

  std::string item;
  Kind kind = Kind::Started;
  std::string description;  ///< of the best model afterwards
};

struct Decision {
  struct Action {
    std::string name;
    double expected_loss = 0;
  };

  std::string item;             ///< what it is about; empty where there is one decision in all
  std::vector<Action> actions;  ///< least expected loss first
};

/// A result in the form in which a knowledge base takes it.
struct LearnedAtom {
  std::string atomese;
  TruthValue value;
};

struct Learned {
  /// Either each prediction is a question of yes or no, or they are the rival outcomes of one event.
  enum class Outcomes : std::uint8_t { YesOrNo, Rivals };

  std::vector<Update> updates;
  std::vector<Model> models;  ///< best first
  std::vector<Prediction> predictions;
  Outcomes outcomes = Outcomes::YesOrNo;
  std::optional<double> total_bits;  ///< the mixture's code length for all the data
  std::vector<Decision> decisions;
  std::vector<LearnedAtom> atoms;
  std::vector<Warning> warnings;
  StopReason stop = StopReason::Complete;
};

}  // namespace credence
