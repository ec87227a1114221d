// What a run found, and how it went.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "credence/atomspace/error.hpp"
#include "credence/atomspace/method.hpp"
#include "credence/atomspace/run_control.hpp"
#include "credence/atomspace/truth_value.hpp"
#include "credence/induction/learned.hpp"

namespace credence {

/// A truth value as people write it.
struct Belief {
  double strength = 1;
  double confidence = 1;
  friend bool operator==(const Belief&, const Belief&) = default;
};

struct Binding {
  std::string variable;
  std::string atom;
  std::string name;  ///< of a node, as it was given; for a link, its Atomese again
};

struct Answer {
  std::size_t query = 0;  ///< counts from 0
  std::string atom;
  std::vector<Binding> bindings;
  double strength = 0;
  double confidence = 0;
  double count = 0;                ///< infinite where the confidence is 1
  Interval interval;               ///< the central 90%
  Histogram histogram;             ///< of the primary value; empty without sampling
  Histogram instantaneous;         ///< of the sampler's latest draws; empty without sampling
  std::optional<Belief> asserted;  ///< the evidence alone
  std::string text;                ///< the atom in the short form, such as `likes(ann, bob)`
  Method method = Method::Asserted;
  double error = 0;  ///< the Monte Carlo standard error of the strength
};

/// A question that has no answer.
struct Unanswered {
  std::size_t query = 0;
  std::string atom;
  std::string reason;
  std::string text;
};

struct Summary {
  StopReason stop = StopReason::Complete;
  std::size_t atoms = 0;
  std::size_t derivations = 0;  ///< those that count
  std::size_t set_aside = 0;    ///< premises that break the bounds of probability
  std::size_t chains = 0;
  std::size_t sweeps = 0;     ///< the most that any atom had
  std::size_t sampled = 0;    ///< atoms that this run swept
  std::size_t unsettled = 0;  ///< atoms whose chains did not converge
  double worst_r_hat = 1;
  double worst_error = 0;  ///< the largest Monte Carlo error of a strength
  std::vector<Warning> warnings;
  std::uint64_t worlds = 0;  ///< the most that any atom was sampled in

  /// Whether all was done that was asked for. A limit of depth is part of what was asked for.
  [[nodiscard]] bool finished() const {
    return stop == StopReason::Complete || stop == StopReason::DepthLimit;
  }
};

struct AnswerTable;
struct Decisions;
class LossTable;

/// A snapshot, ordered by query and then strongest first. It outlives its knowledge base, is cheap to copy,
/// and any threads may read it. Text and intervals are made as each Answer is read.
class Answers {
 public:
  explicit Answers(std::shared_ptr<const AnswerTable> table) : table_(std::move(table)) {}

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] bool empty() const { return size() == 0; }
  /// Throws std::out_of_range.
  [[nodiscard]] Answer operator[](std::size_t index) const;

  [[nodiscard]] std::vector<Unanswered> unanswered() const;
  [[nodiscard]] const Summary& summary() const;

  /// The same answers, with the actions of least expected loss. If the table's outcomes are "yes" and "no",
  /// each answer gets a decision. Otherwise they name answers that exclude each other, by their text or by
  /// the value of the one variable: there is a decision for each question with variables, and one for all the
  /// others. Throws an input error if the table does not fit the answers.
  [[nodiscard]] Answers decided(const LossTable& losses) const;
  [[nodiscard]] std::span<const Decision> decisions() const;

  struct Iterator {
    // NOLINTBEGIN(readability-identifier-naming): the standard fixes these names.
    using value_type = Answer;
    using difference_type = std::ptrdiff_t;
    // NOLINTEND(readability-identifier-naming)

    const Answers* answers = nullptr;
    std::size_t index = 0;

    Answer operator*() const { return (*answers)[index]; }
    Iterator& operator++() {
      ++index;
      return *this;
    }
    Iterator operator++(int) { return {answers, index++}; }
    friend bool operator==(const Iterator&, const Iterator&) = default;
  };
  [[nodiscard]] Iterator begin() const { return {this, 0}; }
  [[nodiscard]] Iterator end() const { return {this, size()}; }

  /// For the library's own writers.
  [[nodiscard]] const AnswerTable& table() const { return *table_; }
  [[nodiscard]] const Decisions* decision_table() const { return decisions_.get(); }

 private:
  std::shared_ptr<const AnswerTable> table_;
  std::shared_ptr<const Decisions> decisions_;
};

}  // namespace credence
