// Chooses the method under observations: exact where that fits, then weighted worlds while their effective
// sample is large, then Gibbs sampling.
#include "posterior/answers.hpp"

#include <cmath>

#include "credence/atomspace/error.hpp"
#include "posterior/conflicts.hpp"
#include "posterior/doubt.hpp"
#include "posterior/exact_model.hpp"
#include "posterior/gibbs.hpp"
#include "posterior/weighting.hpp"

namespace credence::posterior {
namespace {

using worlds::Approach;
using worlds::Job;

/// A part's share of a budget, given how many others there are.
double budget_for(const Job& job, double whole) { return std::min(whole, job.share_of(whole)); }

/// However many parts there are, each may have tables in proportion to its size.
double entries_for(const Job& job, double whole) {
  return std::clamp(tuning::entries_per_item * size_of(job.program()), budget_for(job, whole), whole);
}

/// The lanes' distances from their mean, which holds the noise that they share. They are stretched to make up
/// for the spread that centring takes. A lane without an estimate gets 0.
void append_centred(const Draws& lanes, std::vector<double>& shifts) {
  double sum = 0;
  double count = 0;
  for (const float lane : lanes.lanes) {
    sum += std::isnan(lane) ? 0 : lane;
    count += std::isnan(lane) ? 0 : 1;
  }
  const double stretch = count > 1 ? std::sqrt(chain_count / (count - 1)) : 0;
  for (const float lane : lanes.lanes)
    shifts.push_back(std::isnan(lane) ? 0 : (lane - sum / count) * stretch);
}

class Conditioning {
 public:
  Conditioning(const Job& job, std::span<const std::uint32_t> questions)
      : job_(job), program_(job.program()), questions_(questions), stated_(program_) {
    for (const std::uint32_t question : questions) literals_.push_back(job.part.questions[question]);
  }

  void run() {
    const Approach approach = job_.settings.approach;
    const bool tries_exact = approach != Approach::Sample || !is_any_swept();
    if (tries_exact && answer_exactly(approach == Approach::Exact)) return;
    if (job_.should_stop()) return;
    if (approach == Approach::Exact) return job_.totals.stop_for(StopReason::ExactBudget);

    if (answer_by_sampling() || job_.should_stop()) return;
    if ((!tries_exact && answer_exactly(false)) || refuse(false) || job_.should_stop()) return;
    throw Error(
        Error::Kind::Limit,
        "sampling found no world in which all the observations and constraints hold, nor a proof that there "
        "is none; try --method exact, more --sweeps, or softer constraints");
  }

  bool answer_on_tree(double most_entries) { return answer_with(tree_model(query(), most_entries).get()); }

 private:
  [[nodiscard]] ExactQuery query() const {
    return {job_.schedule, program_.observations, literals_, job_.control};
  }

  [[nodiscard]] bool is_any_swept() const {
    return std::ranges::any_of(questions_, [&](std::uint32_t question) { return job_.may_sweep(question); });
  }

  /// Returns whether it found observations to blame.
  bool refuse(bool are_refuted) const {
    worlds::Totals totals;
    for (const std::uint32_t place : smallest_conflict(job_.schedule, are_refuted, job_.control)) {
      totals.impossible.push_back(job_.part.observation_places[place]);
    }
    job_.totals.merge(totals);
    return !totals.impossible.empty();
  }

  bool answer_exactly(bool insists) {
    const auto model =
        insists ? exact_model(query(), tuning::insistent_entries, exact::Effort::Thorough)
                : exact_model(query(), entries_for(job_, tuning::exact_entries), exact::Effort::Brief);
    return answer_with(model.get());
  }

  bool answer_with(const ExactModel* model) {
    const std::optional<Posteriors> exact = model != nullptr ? model->evaluate(stated_) : std::nullopt;
    if (!exact) return false;
    if (std::isinf(exact->log_likelihoods[0])) return refuse(true);
    for (std::size_t row = 0; row < questions_.size(); ++row) {
      job_.estimate(questions_[row]) = {.value = {exact->probabilities[row], certain},
                                        .method = Method::Exact};
    }
    doubt_exact_answers(*model, exact->probabilities);
    return true;
  }

  /// Lanes that would not fit the budget side by side go one at a time.
  [[nodiscard]] std::vector<double> shifts_under(const junction::StrengthValues& strengths,
                                                 const ExactModel& model,
                                                 std::span<const double> stated) const {
    const std::size_t lanes = strengths.lanes;
    const std::size_t width =
        static_cast<double>(model.entries() * lanes) <= tuning::exact_entries ? lanes : 1;
    std::vector<double> shifts(questions_.size() * lanes);
    for (std::size_t first = 0; first < lanes; first += width) {
      const std::optional<Posteriors> found =
          model.evaluate(width == lanes ? strengths : strengths.only(first));
      if (!found) return {};
      for (std::size_t at = 0; at < found->probabilities.size(); ++at) {
        if (std::isinf(found->log_likelihoods[at % width])) continue;
        shifts[at / width * lanes + first + at % width] = found->probabilities[at] - stated[at / width];
      }
    }
    return shifts;
  }

  void doubt_exact_answers(const ExactModel& model, std::span<const double> stated) const {
    const Doubt doubt(job_, questions_);
    if (doubt.is_idle()) return;
    const auto again = [&](const junction::StrengthValues& strengths, std::size_t /*stream*/) {
      return shifts_under(strengths, model, stated);
    };
    const auto entries = static_cast<double>(model.entries());
    const double passes = tuning::redrawn_entries / entries;
    const double work = entries * chain_count * tuning::exact_entry_work;
    std::uint32_t sweeps = is_any_swept() ? worlds::sweeps_of_draws(job_, work + doubt.work()) : 0;
    if (!job_.settings.sampling.sweeps && sweeps > job_.settings.draws) {
      sweeps = std::max(job_.settings.draws,
                        static_cast<std::uint32_t>(std::min<double>(sweeps, passes / chain_count)));
    }
    const auto probes =
        std::min(doubt.strength_count(),
                 static_cast<std::size_t>(std::clamp(passes, tuning::least_probes, tuning::most_probes)));
    // Shared probes only estimate the variance, which more draws do better.
    const bool has_first_order = probes == doubt.strength_count() || sweeps * chain_count < probes;
    if (has_first_order) doubt.count_to_first_order(probes, again);
    if (sweeps == 0) return;
    doubt.spread({sweeps, work, model.entries() * chain_count * sizeof(double), has_first_order}, again);
    for (const std::uint32_t question : questions_) {
      if (job_.may_sweep(question) && job_.estimate(question).value.count != certain)
        job_.note_swept(question);
    }
  }

  /// Returns whether it found a possible world.
  bool answer_by_sampling() {
    const FactorGraph graph(job_.schedule, program_.observations, literals_, sampled_gates);
    if (graph.is_contradictory) return false;
    std::vector<Test> tests;
    for (const ground::Literal literal : literals_) tests.push_back(graph.test_of(literal));
    const LaneModel model(graph, stated_);
    // No best proof bounds a posterior, so even with 0 sweeps there is nothing to do but sample.
    const std::uint32_t sweeps = job_.settings.sampling.sweeps.value_or(0);
    const Task task{model,
                    tests,
                    job_.control,
                    job_.settings.sampling.seed,
                    budget_for(job_, tuning::sampling_work),
                    sweeps > 0 ? std::optional(sweeps) : std::nullopt};

    Weighting weighting(task);
    if (weighting.run_while_effective()) return write(weighting, weighting.estimates(), task);
    Gibbs gibbs(task);
    const Estimates chained = gibbs.burn_in() ? gibbs.run() : Estimates{};
    // Chains that failed or are unsettled may be worse than a small effective sample.
    const bool may_lose = chained.has_fault() && weighting.projected_sample() >= tuning::credible_sample;
    if (chained.worlds > 0 && !may_lose) return write(gibbs, chained, task);
    weighting.run();
    const Estimates weighted = weighting.estimates();
    const bool wins = chained.worlds == 0 || (weighting.effective_sample() >= tuning::credible_sample &&
                                              weighted.worst_error() < chained.worst_error());
    return wins ? write(weighting, weighted, task) : write(gibbs, chained, task);
  }

  template <class Sampler>
  bool write(const Sampler& sampler, const Estimates& estimates, const Task& task) const {
    if (estimates.worlds == 0) return false;
    job_.totals.worlds = std::max(job_.totals.worlds, estimates.worlds);
    job_.totals.sweeps = std::max(job_.totals.sweeps, static_cast<std::uint32_t>(estimates.sweeps));
    for (std::size_t row = 0; row < questions_.size(); ++row) {
      worlds::Estimate& estimate =
          job_.estimate(questions_[row]) = {.value = {estimates.means[row], certain}};
      // What the observations fix is known without any world.
      if (task.questions[row].variable == 0) continue;
      estimate.method = Method::Sampled;
      estimate.error = static_cast<float>(estimates.diagnoses[row].error);
      job_.note_swept(questions_[row], estimates.diagnoses[row]);
    }
    doubt_sampled_answers(sampler, task.model);
    return true;
  }

  template <class Sampler>
  void doubt_sampled_answers(const Sampler& sampler, const LaneModel& stated) const {
    const Doubt doubt(job_, questions_);
    if (doubt.is_idle()) return;
    const std::uint32_t rounds = std::max(job_.settings.draws, sampler.affordable_rounds());
    const auto again = [&](const junction::StrengthValues& strengths, std::size_t stream) {
      std::vector<double> shifts;
      for (const Draws& means : sampler.redraw(LaneModel(stated.graph, strengths), rounds, stream))
        append_centred(means, shifts);
      return shifts;
    };
    doubt.spread({.sweeps = rounds,
                  .work = tuning::sampling_work / rounds,
                  .bytes = stated.graph.sizes.size() * 4 * sizeof(Values),
                  .is_noisy = true},
                 again);
  }

  const Job& job_;
  const ground::Program& program_;
  std::span<const std::uint32_t> questions_;
  std::vector<ground::Literal> literals_;
  junction::StrengthValues stated_;
};

}  // namespace

void answer_conditioned(const Job& job, std::span<const std::uint32_t> questions) {
  Conditioning(job, questions).run();
}

bool try_junction_tree(const Job& job, std::span<const std::uint32_t> questions) {
  if (job.schedule.components().has_loop()) return false;
  if (job.settings.approach == Approach::Exact)
    return Conditioning(job, questions).answer_on_tree(tuning::insistent_entries);
  const double entries = budget_for(job, tuning::unobserved_entries);
  return tuning::entries_per_item * size_of(job.program()) <= entries &&
         Conditioning(job, questions).answer_on_tree(entries);
}

}  // namespace credence::posterior
