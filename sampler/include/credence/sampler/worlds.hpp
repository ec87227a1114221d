// The probabilities of a ground program over its possible worlds: exact where that fits, and sampled
// elsewhere.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "credence/atomspace/method.hpp"
#include "credence/atomspace/run_control.hpp"
#include "credence/atomspace/unfilled_vector.hpp"
#include "credence/rules/ground/program.hpp"
#include "credence/sampler/sampler.hpp"

namespace credence::worlds {

enum class Approach : std::uint8_t { Auto, Exact, Sample };

struct Settings {
  Approach approach = Approach::Auto;
  /// Its sweeps, seed, bins and fold apply. A sweep is one draw of the strengths on each chain, with worlds
  /// in proportion. With 0 sweeps nothing is sampled, and there are no histograms.
  SampleSettings sampling;
  /// If given, only these questions are sampled and get histograms; the others are as with 0 sweeps.
  std::optional<std::vector<std::uint32_t>> focus;
  std::uint32_t draws = 0;  ///< keeps so many joint draws of each chain for every question

  struct Strongest {
    std::size_t size;
    double least_count;  ///< of an answer that competes
  };
  /// If given, an exact answer that cannot be among these may be left with its first-order count alone.
  std::optional<Strongest> strongest;
};

struct Estimate {
  TruthValue value;  ///< unknown only if a stop came before the question's turn
  float error = 0;   ///< the Monte Carlo standard error of the strength
  Method method = Method::Exact;
  bool is_impossible = false;  ///< it is false once what is certain is folded away, before any observation
};

class Results {
 public:
  std::vector<Estimate> estimates;  ///< by question
  std::vector<float> draws;         ///< by question, chain and draw
  /// Timeout, Interrupted, Memory or ExactBudget. What was not reached has the method Bound.
  StopReason stop = StopReason::Complete;

  std::uint64_t worlds = 0;  ///< the most that any question was sampled in
  std::uint32_t sweeps = 0;
  std::size_t sampled = 0;  ///< the questions that this call swept
  std::size_t reused = 0;   ///< those that it took from `Memory`
  double worst_error = 0;
  double worst_r_hat = 1;
  std::size_t unsettled_count = 0;
  std::vector<std::pair<std::uint32_t, Unsettled>> unsettled;  ///< the worst few, by question; `atom` is none
  /// Where the observations cannot hold together: a smallest such set, as places in `Program::observations`.
  std::vector<std::uint32_t> impossible;

  /// Whether the question has histograms of its own. Otherwise the Beta of its value stands for them: it
  /// cannot vary, or its draws are too noisy or too fine to show more than their width.
  [[nodiscard]] bool has_histograms(std::size_t question) const {
    return !rows_.empty() && rows_[question] != no_row && is_drawn_[rows_[question]] != 0;
  }
  /// `bins` of the primary, then of the instantaneous.
  [[nodiscard]] std::span<const float> histograms(std::size_t question) const {
    return std::span(histograms_).subspan(rows_[question] * row_size_, row_size_);
  }
  /// The central 90% of the draws, widened to hold the strength. Only with histograms.
  [[nodiscard]] Interval interval(std::size_t question) const { return intervals_[rows_[question]]; }

  /// Makes room for the histograms of these questions.
  void reserve_histograms(std::span<const std::uint32_t> questions, std::size_t bins);
  /// Gives one of them its interval, and the histograms to fill. Threads may do so for different questions at
  /// once.
  [[nodiscard]] std::span<float> add_histograms(std::size_t question, Interval interval);

 private:
  static constexpr std::uint32_t no_row = ~std::uint32_t{0};

  std::vector<std::uint32_t> rows_;
  std::size_t row_size_ = 0;
  UnfilledVector<float> histograms_;
  UnfilledVector<Interval> intervals_;
  std::vector<std::uint8_t> is_drawn_;
};

/// Keeps what was swept between calls of `answer`, with a signature of all that each question rests on.
class Memory {
 public:
  /// If the question's last result has this signature, writes it to `results` and gives true.
  bool recall(std::uint64_t name, std::uint64_t signature, std::size_t question, Results& results) const;
  void keep(std::uint64_t name, std::uint64_t signature, std::size_t question, const Results& results);

 private:
  struct Entry {
    std::uint64_t signature = 0;
    Estimate estimate;
    Interval interval;
    std::vector<float> histograms;
  };

  std::unordered_map<std::uint64_t, Entry> entries_;
};

/// Short of a stop, the results depend only on the program, the questions and the settings. The keys of
/// different events must differ, and so must those of different strengths.
[[nodiscard]] Results answer(const ground::Program& program, std::span<const ground::Literal> questions,
                             const Settings& settings, const RunControl& control, Memory* memory = nullptr);

/// Values before any observation, asked for one at a time: exact where that fits a budget, else from one wide
/// batch of worlds. It reads a strength only when a question first needs it, so between calls the caller may
/// set those strengths of `program` that no earlier question rests on. All the calls together take about as
/// long as one evaluation.
class Priors {
 public:
  Priors(const ground::Program& program, const RunControl& control);
  ~Priors();

  /// The count is first-order; where the strength is sampled, it is that of the best proof.
  [[nodiscard]] Estimate of(ground::Literal literal);

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// A question's probability, given the observations, with one strength set to 1 and to 0. An outcome that is
/// set to 1 leaves nothing to the others of its choice.
struct Influence {
  ground::StrengthId strength;
  double if_one;
  double if_zero;
};

/// The strengths strictly between 0 and 1 on which the question depends most, greatest first. A stop leaves
/// none.
[[nodiscard]] std::vector<Influence> influences(const ground::Program& program, ground::Literal question,
                                                std::size_t most, const Settings& settings,
                                                const RunControl& control);

}  // namespace credence::worlds
