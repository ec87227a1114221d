// Sampled answers. The strength comes from worlds at the stated strengths. For the spread, each batch is run
// again with drawn strengths and the same uniform numbers (common random numbers), so that only the worlds
// that change add noise; what they add is known from their number, and is taken out.
#include "sampled_answers.hpp"

#include <algorithm>
#include <cmath>

#include "credence/atomspace/hash.hpp"
#include "credence/atomspace/parallel.hpp"
#include "job.hpp"
#include "spreads.hpp"
#include "sweeps.hpp"
#include "tuning.hpp"
#include "world_kernel.hpp"

namespace credence::worlds {
namespace {

class WorldSampler {
 public:
  WorldSampler(const Job& job, std::span<const std::uint32_t> questions)
      : job_(job),
        questions_(questions),
        planner_(job.schedule),
        bounds_(job.schedule),
        totals_(questions.size()) {
    // The plan and the best proofs are each one pass, so a large part makes them side by side.
    const double work = tuning::work_of_derivation * static_cast<double>(job.program().derivations.size());
    parallel_each(2, work > tuning::work_of_task ? 1 : 2, [&](std::size_t pass) {
      for (const std::uint32_t question : questions) {
        const ground::Literal literal = job.part.questions[question];
        pass == 0 ? add_to_plan(literal) : bounds_.prove(literal);
      }
    });
    choose_effort();
  }

  void run() {
    const std::size_t rows = questions_.size();
    const std::size_t lines =
        plan_.slot_count + plan_.most_simple_links + (draws() ? sources_.all().size() + 2 * rows : 0);
    if (draws()) spreads_.emplace(job_, questions_, sweeps_, has_histograms());
    std::uint32_t done = 0;
    {
      const Sweeps sweeps(job_, sweeps_, batch_work() * batches_per_sweep_, lines * sizeof(WorldBits));
      std::vector<Runner> runners(sweeps.runners());
      std::vector<Buffer> buffers(sweeps.buffers());
      done = sweeps.run([&](std::size_t runner, std::uint32_t number,
                            std::size_t buffer) { sweep(runners[runner], number, buffers[buffer]); },
                        rows,
                        [&](std::size_t begin, std::size_t end, std::uint32_t number, std::size_t buffer) {
                          for (std::size_t row = begin; row < end; ++row) tally(row, number, buffers[buffer]);
                        });
    }
    if (done > 0) return write_estimates(done);
    for (const std::uint32_t question : questions_)
      job_.estimate(question) = bounds_.estimate_of(job_.part.questions[question]);
  }

 private:
  struct Runner {
    Batch batch;
    UnfilledVector<Draws> strengths;
    UnfilledVector<WorldBits> stated;  ///< by row
  };
  /// One sweep's counts of worlds, by row.
  struct Buffer {
    std::vector<std::uint32_t> hits;
    std::vector<std::uint32_t> changes;
    std::vector<Draws> gains;
  };
  struct Total {
    std::uint64_t hits;
    std::uint64_t changes;
  };

  void add_to_plan(ground::Literal literal) {
    inputs_.push_back(planner_.add(literal));
    varies_.push_back(planner_.basis_of(literal.event()) == Basis::Varying);
  }

  [[nodiscard]] bool draws() const { return !sources_.all().empty(); }
  /// The worlds of a single batch are too few to show the shape of the draws.
  [[nodiscard]] bool has_histograms() const { return batches_per_sweep_ > 1; }
  [[nodiscard]] double derivations() const {
    return static_cast<double>(plan_.terms.size() + job_.program().choices.size());
  }
  [[nodiscard]] double batch_work() const {
    return tuning::work_of_derivation * derivations() * (draws() ? 2 : 1);
  }
  [[nodiscard]] std::uint64_t worlds_in(std::uint32_t sweeps) const {
    return std::uint64_t{sweeps} * batches_per_sweep_ * worlds_per_batch;
  }
  [[nodiscard]] double worlds_per_draw() const {
    return static_cast<double>(batches_per_sweep_ * worlds_per_chain);
  }

  /// The number of worlds is fixed beforehand, so that it cannot bias the estimates.
  void choose_effort() {
    const std::uint32_t batches =
        batches_for(derivations(), job_.share_of(tuning::work_of_worlds) / batch_work());
    batches_per_sweep_ =
        std::clamp(batches / tuning::least_sweeps_of_worlds, 1U, tuning::most_batches_per_sweep);
    const std::uint32_t usual = (batches / batches_per_sweep_ + 1) / 2 * 2;
    sweeps_ = std::max(job_.settings.sampling.sweeps.value_or(usual), job_.settings.draws);
  }

  void sweep(Runner& runner, std::uint32_t number, Buffer& buffer) const {
    const std::uint64_t sweep_key = sampling::key_of_sweep(job_.settings.sampling.seed, number);
    buffer.hits.assign(inputs_.size(), 0);
    if (draws()) {
      buffer.changes.assign(inputs_.size(), 0);
      buffer.gains.assign(inputs_.size(), {});
      runner.stated.resize(inputs_.size());
      runner.strengths.resize(sources_.all().size());
      draw_strengths(sources_, sweep_key, runner.strengths.data());
    }
    for (std::uint32_t batch = 0; batch < batches_per_sweep_; ++batch) {
      const std::uint64_t key = mix_hash(sweep_key, batch);
      run_batch(plan_, {key}, runner.batch, job_.control);
      count_worlds(runner.batch, inputs_, buffer.hits.data());
      if (!draws()) continue;
      for (std::size_t row = 0; row < inputs_.size(); ++row) runner.stated[row] = runner.batch[inputs_[row]];
      run_batch(plan_, {key, runner.strengths.data()}, runner.batch, job_.control);
      compare_worlds(runner.batch, inputs_, runner.stated.data(), buffer.gains.data(), buffer.changes.data());
    }
  }

  void tally(std::size_t row, std::uint32_t number, const Buffer& buffer) {
    Total& total = totals_[row];
    total.hits += buffer.hits[row];
    if (!varies_[row]) return;
    total.changes += buffer.changes[row];
    Draws distances = buffer.gains[row];
    for (float& distance : distances.lanes) distance /= static_cast<float>(worlds_per_draw());
    const double centre = static_cast<double>(total.hits) / static_cast<double>(worlds_in(number + 1));
    spreads_->add(row, number, static_cast<float>(centre), distances);
  }

  void write_estimates(std::uint32_t sweeps) {
    const std::uint64_t worlds = worlds_in(sweeps);
    job_.totals.worlds = std::max(job_.totals.worlds, worlds);

    for (std::size_t row = 0; row < questions_.size(); ++row) {
      const ground::Literal literal = job_.part.questions[questions_[row]];
      Estimate& estimate = job_.estimate(questions_[row]) =
          estimate_from(totals_[row].hits, worlds, literal, bounds_);
      job_.note_swept(questions_[row], {.error = estimate.error});
      if (!varies_[row] || write_spread(row, sweeps)) continue;
      const double count = bounds_.estimate_of(literal).value.count;
      estimate.value.count = count == certain ? static_cast<double>(worlds) : count;
    }
  }

  /// Gives false if the worlds show nothing of the spread.
  bool write_spread(std::size_t row, std::uint32_t sweeps) {
    const Spreads::Variance seen = spreads_->finish(row, sweeps);
    const double changed = static_cast<double>(totals_[row].changes) / static_cast<double>(worlds_in(sweeps));
    const double noise = (changed - seen.mean_square) / (worlds_per_draw() - 1);
    // A spread that is too narrow to be told from none is taken to be as wide as could have been missed.
    const double variance = std::min(std::max(seen.value - noise, seen.error), seen.value);
    const double narrowing = seen.value > 0 ? std::sqrt(variance / seen.value) : 0;
    spreads_->write_draws(row, narrowing);
    if (variance <= 0 || totals_[row].hits % worlds_in(sweeps) == 0) return false;
    TruthValue& value = job_.estimate(questions_[row]).value;
    value.count = seen.count_for({value.strength, 1 - value.strength}, variance);
    if (has_histograms() && noise <= tuning::greatest_share_of_noise * seen.value)
      spreads_->write_histograms(row, sweeps, narrowing);
    return true;
  }

  const Job& job_;
  std::span<const std::uint32_t> questions_;
  WorldPlanner planner_;
  const WorldPlan& plan_ = planner_.plan();
  const DrawnStrengths& sources_ = planner_.sources();
  Bounds bounds_;
  std::vector<std::uint32_t> inputs_;
  std::vector<bool> varies_;
  std::uint32_t batches_per_sweep_ = 1;
  std::uint32_t sweeps_ = 0;

  std::vector<Total> totals_;
  std::optional<Spreads> spreads_;
};

}  // namespace

std::uint32_t batches_for(double derivations, double affordable) {
  const double wanted = std::min(tuning::batches_of_one_derivation / std::sqrt(derivations), affordable);
  return std::max(static_cast<std::uint32_t>(wanted), tuning::least_batches);
}

Estimate estimate_from(std::uint64_t hits, std::uint64_t worlds, ground::Literal literal, Bounds& bounds) {
  const auto total = static_cast<double>(worlds);
  // With one more world on each side, what was never met has an error too.
  const double smoothed = static_cast<double>(hits + 1) / (total + 2);
  return {.value = {bounds.corrected(literal, static_cast<double>(hits) / total), certain},
          .error = static_cast<float>(std::sqrt(smoothed * (1 - smoothed) / total)),
          .method = Method::Sampled};
}

void answer_by_sampling(const Job& job, std::span<const std::uint32_t> questions) {
  if (!questions.empty()) WorldSampler(job, questions).run();
}

}  // namespace credence::worlds
