// The driver: fold what is certain, split the rest into independent parts, and give each part to its method.
#include "driver/answer.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <mutex>
#include <new>
#include <numeric>
#include <tuple>

#include "credence/atomspace/parallel.hpp"
#include "credence/exact/compiler.hpp"
#include "posterior/answers.hpp"
#include "worlds/bounds.hpp"
#include "worlds/job.hpp"
#include "worlds/signatures.hpp"
#include "worlds/tuning.hpp"

namespace credence::worlds {
namespace {

constexpr Estimate unreached{.method = Method::Bound};

/// Answers what compiles, and gives the other questions.
std::vector<std::uint32_t> compile_what_fits(const Job& job, std::vector<std::uint32_t> questions,
                                             exact::Effort effort) {
  const auto is_for_sampling = [&](std::uint32_t question) {
    return job.settings.approach == Approach::Sample && job.may_sweep(question);
  };
  if (std::ranges::all_of(questions, is_for_sampling)) return questions;
  const auto depth = [&](std::uint32_t question) {
    const ground::EventId event = job.part.questions[question].event();
    return std::pair(job.schedule.height(job.schedule.component_of(event)), job.program()[event].key);
  };
  std::vector<std::pair<std::pair<std::uint32_t, std::uint64_t>, std::uint32_t>> deepest_first;
  deepest_first.reserve(questions.size());
  for (const std::uint32_t question : questions) deepest_first.emplace_back(depth(question), question);
  parallel_sort(deepest_first, std::greater{});

  exact::Circuit circuit(job.program());
  std::vector<std::optional<exact::Wire>> wires(job.part.questions.size());
  {
    exact::Compiler compiler(job.schedule, circuit, effort, job.control, {}, job.part.slices);
    for (const auto& [order, question] : deepest_first) {
      if (!is_for_sampling(question)) wires[question] = compiler.probability(job.part.questions[question]);
    }
  }
  std::vector<Compiled> compiled;
  for (const std::uint32_t question : questions) {
    if (wires[question]) compiled.push_back({question, *wires[question]});
  }
  answer_exactly(job, circuit, compiled);
  std::erase_if(questions, [&](std::uint32_t question) { return wires[question].has_value(); });
  return questions;
}

/// For a part without observations or tables.
void answer_unconditioned(const Job& job, std::span<const std::uint32_t> questions) {
  std::vector<std::uint32_t> hard =
      compile_what_fits(job, {questions.begin(), questions.end()}, exact::Effort::Brief);
  if (hard.empty()) return;
  if (job.settings.approach != Approach::Sample && posterior::try_junction_tree(job, hard)) return;
  if (job.settings.approach == Approach::Exact) {
    // The thorough diagrams come last, since they are the slowest to fail.
    hard = compile_what_fits(job, std::move(hard), exact::Effort::Thorough);
    if (!hard.empty()) job.totals.stop_for(StopReason::ExactBudget);
  }
  if (job.should_stop() || job.settings.approach == Approach::Exact) return answer_with_bounds(job, hard);
  const auto unswept = std::stable_partition(hard.begin(), hard.end(),
                                             [&](std::uint32_t question) { return job.may_sweep(question); });
  answer_with_bounds(job, {unswept, hard.end()});
  answer_by_sampling(job, {hard.begin(), unswept});
}

/// Chooses the method of a part.
void answer_part(const Job& job, std::span<const std::uint32_t> questions) {
  if (!job.program().observations.empty() || !job.program().tables.empty())
    return posterior::answer_conditioned(job, questions);
  answer_unconditioned(job, questions);
}

class Driver {
 public:
  Driver(const ground::Program& program, std::span<const ground::Literal> questions, const Settings& settings,
         const RunControl& control, Memory* memory, std::size_t calls)
      : program_(program),
        questions_(questions),
        settings_(settings),
        control_(control),
        memory_(settings.draws == 0 ? memory : nullptr),
        parts_(program, questions, ground::Poll(control),
               settings.approach == Approach::Exact ? 0 : tuning::events_per_slice),
        shortlist_(memory == nullptr ? settings.strongest : std::nullopt) {
    for (std::size_t part = 0; part < parts_.size(); ++part) peer_counts_[size_class(part)] += calls;
    std::partial_sum(peer_counts_.rbegin(), peer_counts_.rend(), peer_counts_.rbegin());
  }

  Results run() && {
    answer_decided();
    if (totals_.impossible.empty() && parts_.size() > 0) {
      prepare_sweeps();
      answer_parts();
      remember();
    }
    add_crisp_doubt();
    summarise();
    return std::move(results_);
  }

 private:
  [[nodiscard]] std::size_t size_class(std::size_t part) const {
    return std::bit_width(parts_.event_count(part));
  }

  void answer_decided() {
    const ground::Certainty& certainty = parts_.certainty();
    results_.estimates.reserve(questions_.size());
    for (const ground::Literal question : questions_) {
      results_.estimates.push_back(certainty.is_decided(question.event())
                                       ? Estimate{.value = {certainty.holds(question) ? 1.0 : 0.0, certain},
                                                  .is_impossible = certainty.fails(question)}
                                       : unreached);
    }
    results_.draws.resize(questions_.size() * chain_count * settings_.draws);
    is_swept_.resize(questions_.size());
    const auto& observations = program_.observations;
    const auto failed =
        std::ranges::find_if(observations, [&](ground::Literal seen) { return certainty.fails(seen); });
    if (failed != observations.end())
      totals_.impossible = {static_cast<std::uint32_t>(failed - observations.begin())};
  }

  void prepare_sweeps() {
    const bool sweeps = settings_.sampling.sweeps != 0U;
    focus_.assign(questions_.size(), sweeps && !settings_.focus);
    if (!sweeps) return;
    if (settings_.focus) {
      for (const std::uint32_t question : *settings_.focus) focus_.at(question) = true;
    }
    if (memory_ != nullptr) signatures_.resize(questions_.size());
    if (std::ranges::none_of(program_.strengths, &ground::Strength::varies)) return;
    std::vector<std::uint32_t> drawn;
    for (std::uint32_t question = 0; question < questions_.size(); ++question) {
      if (focus_[question] && !parts_.certainty().is_decided(questions_[question].event()))
        drawn.push_back(question);
    }
    results_.reserve_histograms(drawn, settings_.sampling.bins);
  }

  void answer_parts() {
    // A few small parts are done before a second thread could start.
    constexpr std::size_t events_per_task = 256;
    const std::size_t grain = events_per_task * parts_.size() / parts_.certainty().relevant().size();
    std::mutex mutex;
    control_.report({.stage = "sampling"});
    parallel_ranges(parts_.size(), std::max<std::size_t>(grain, 1), [&](std::size_t begin, std::size_t end) {
      Totals totals;
      for (std::size_t part = begin; part < end; ++part) answer_one(part, totals);
      const std::scoped_lock lock(mutex);
      totals_.merge(totals);
    });
  }

  void answer_one(std::size_t index, Totals& totals) {
    if (const auto stop = control_.should_stop()) {
      totals.stop_for(*stop);
      if ((events_after_stop_ += parts_.event_count(index)) > tuning::events_after_stop) return;
    }
    try {
      solve(index, totals);
    } catch (const ground::Stopped& stopped) {
      totals.stop_for(stopped.reason);
    }
  }

  void solve(std::size_t index, Totals& totals) {
    const ground::Part part = parts_[index];
    const ground::Schedule schedule(part.program, ground::Poll(control_));
    const Job job{part,     schedule, settings_, control_,  peer_counts_[size_class(index) - 1],
                  results_, totals,   focus_,    is_swept_, shortlist_};
    std::vector<std::uint32_t> questions(part.questions.size());
    std::iota(questions.begin(), questions.end(), 0);
    if (!signatures_.empty()) recall(job, questions);
    if (questions.empty() && !part.questions.empty()) return;
    try {
      answer_part(job, questions);
    } catch (const std::bad_alloc&) {
      totals.stop_for(StopReason::Memory);
      std::erase_if(questions, [&](std::uint32_t question) { return job.estimate(question).value.known(); });
      answer_with_bounds(job, questions);
    }
  }

  /// Takes from `questions` those whose last results still hold.
  void recall(const Job& job, std::vector<std::uint32_t>& questions) {
    const std::vector<std::uint64_t> signatures = sign_components(job.schedule, settings_);
    job.totals.reused += std::erase_if(questions, [&](std::uint32_t question) {
      const std::uint32_t place = job.place_of(question);
      signatures_[place] = signatures[job.schedule.component_of(job.part.questions[question].event())];
      return job.may_sweep(question) &&
             memory_->recall(name_of(program_, questions_[place]), signatures_[place], place, results_);
    });
  }

  void remember() const {
    if (totals_.stop != StopReason::Complete || !totals_.impossible.empty()) return;
    for (std::size_t question = 0; question < signatures_.size(); ++question) {
      if (is_swept_[question] != 0)
        memory_->keep(name_of(program_, questions_[question]), signatures_[question], question, results_);
    }
  }

  /// The parts no longer hold the crisp strengths, so these proofs are of the whole program.
  void add_crisp_doubt() {
    if (!has_crisp_doubt(program_)) return;
    std::size_t question = 0;
    try {
      const ground::Schedule schedule(program_, ground::Poll(control_));
      for (Bounds bounds(schedule); question < questions_.size(); ++question) {
        TruthValue& value = results_.estimates[question].value;
        if (value.known()) value = bounds.doubted(questions_[question], value);
      }
    } catch (const ground::Stopped& stopped) {
      // The other counts would be too high.
      totals_.stop_for(stopped.reason);
      std::ranges::fill(std::span(results_.estimates).subspan(question), unreached);
    }
  }

  void summarise() {
    const std::size_t row = chain_count * settings_.draws;
    for (std::size_t question = 0; question < questions_.size(); ++question) {
      const Estimate& estimate = results_.estimates[question];
      results_.worst_error = std::max<double>(results_.worst_error, estimate.error);
      // Which of these were swept before the bar passed them depends on the threads, so none counts.
      if (is_swept_[question] != 0 && estimate.method == Method::Exact &&
          !shortlist_.may_hold(estimate.value.strength))
        --totals_.sampled;
      if (row > 0 && (is_swept_[question] == 0 || estimate.value.count == certain))
        std::ranges::fill(std::span(results_.draws).subspan(question * row, row),
                          static_cast<float>(estimate.value.strength));
    }
    auto& unsettled = totals_.unsettled;
    const auto named = std::span(unsettled).first(std::min(unsettled.size(), tuning::most_named_unsettled));
    std::ranges::partial_sort(unsettled, unsettled.begin() + std::ssize(named), std::greater{},
                              [&](const auto& entry) {
                                return std::tuple(entry.second.state, entry.second.error,
                                                  name_of(program_, questions_[entry.first]), entry.first);
                              });
    results_.unsettled.assign(named.begin(), named.end());
    results_.unsettled_count = unsettled.size();
    results_.stop = totals_.stop;
    results_.worlds = totals_.worlds;
    results_.sweeps = totals_.sweeps;
    results_.sampled = totals_.sampled;
    results_.reused = totals_.reused;
    results_.worst_r_hat = totals_.worst_r_hat;
    results_.impossible = std::move(totals_.impossible);
  }

  const ground::Program& program_;
  std::span<const ground::Literal> questions_;
  const Settings& settings_;
  const RunControl& control_;
  Memory* memory_;

  ground::Parts parts_;
  Shortlist shortlist_;
  std::array<std::size_t, 33> peer_counts_{};  ///< how many parts are of each size class or a larger one
  std::vector<bool> focus_;
  std::vector<std::uint8_t> is_swept_;
  std::vector<std::uint64_t> signatures_;  ///< by question; empty without a memory
  std::atomic<std::size_t> events_after_stop_ = 0;
  Totals totals_;
  Results results_;
};

}  // namespace

Results answer_among(std::size_t calls, const ground::Program& program,
                     std::span<const ground::Literal> questions, const Settings& settings,
                     const RunControl& control, Memory* memory) {
  validate(settings.sampling);
  try {
    return Driver(program, questions, settings, control, memory, calls).run();
  } catch (const ground::Stopped& stopped) {
    Results results;
    results.estimates.assign(questions.size(), unreached);
    results.draws.resize(questions.size() * chain_count * settings.draws);
    results.stop = stopped.reason;
    return results;
  }
}

ground::Part part_of_question(const ground::Parts& parts) {
  ground::Part part;
  for (std::size_t index = 0; index < parts.size() && part.questions.empty(); ++index) part = parts[index];
  return part;
}

Results answer(const ground::Program& program, std::span<const ground::Literal> questions,
               const Settings& settings, const RunControl& control, Memory* memory) {
  return answer_among(1, program, questions, settings, control, memory);
}

}  // namespace credence::worlds
