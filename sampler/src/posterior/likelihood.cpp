// Picks the method of a likelihood, and runs the chains of one that is sampled.
#include "credence/sampler/likelihood.hpp"

#include "credence/atomspace/error.hpp"
#include "posterior/exact_model.hpp"
#include "posterior/gibbs.hpp"

namespace credence::worlds {
namespace {

void throw_if_stopped(const RunControl& control) {
  if (const std::optional<StopReason> reason = control.should_stop()) throw ground::Stopped(*reason);
}

/// Each lane is a chain with strengths of its own.
class ScoringChains {
 public:
  ScoringChains(const ground::Schedule& schedule, std::uint64_t seed, double share, const RunControl& control)
      : graph_(schedule, schedule.program().observations, {}, posterior::sampled_gates),
        start_(graph_, junction::StrengthValues(schedule.program())),
        gibbs_({start_, {}, control, seed, share * posterior::tuning::sampling_work}) {}

  [[nodiscard]] bool is_refuted() const { return graph_.is_contradictory; }
  [[nodiscard]] bool has_thresholds() const {
    return std::ranges::count(graph_.variables, junction::Variable::Kind::Uniform,
                              &junction::Variable::kind) > 0;
  }
  [[nodiscard]] bool burn_in() { return gibbs_.burn_in(); }

  [[nodiscard]] std::vector<double> slopes(const junction::StrengthValues& strengths) {
    namespace tuning = posterior::tuning;
    const posterior::LaneModel model(graph_, strengths);
    const std::uint64_t sweeps =
        std::clamp(gibbs_.affordable_sweeps() / tuning::gradients_per_answer,
                   tuning::least_sweeps_of_gradient, tuning::most_sweeps_of_gradient);
    gibbs_.advance(model, sweeps / 4);
    const std::uint64_t readings = (sweeps - sweeps / 4) / tuning::sweeps_per_score;
    junction::Score score(graph_, strengths);
    for (std::uint64_t reading = 0; reading < readings; ++reading) {
      const posterior::LaneWorlds& worlds = gibbs_.advance(model, tuning::sweeps_per_score);
      for (const junction::Factor& factor : graph_.factors) {
        if (!score.bears_on(factor)) continue;
        for (std::size_t lane = 0; lane < chain_count; ++lane) {
          score.add(factor, lane, 1 / static_cast<double>(readings),
                    [&](std::uint32_t variable) { return worlds[variable].lanes[lane]; });
        }
      }
    }
    return std::move(score).slopes();
  }

 private:
  junction::FactorGraph graph_;
  posterior::LaneModel start_;
  posterior::Gibbs gibbs_;
};

}  // namespace

class Likelihood::State {
 public:
  State(ground::Program stated, Approach approach, std::uint64_t seed, double share, const RunControl& run)
      : program(std::move(stated)), control(run), schedule(program, ground::Poll(control)) {
    namespace tuning = posterior::tuning;
    const posterior::ExactQuery query{schedule, program.observations, {}, control};
    const double entries =
        std::max(tuning::entries_per_item * posterior::size_of(program), share * tuning::fitted_entries);
    if (approach == Approach::Auto) exact = posterior::exact_model(query, entries, exact::Effort::Brief);
    if (approach == Approach::Exact)
      exact = posterior::exact_model(query, tuning::insistent_entries, exact::Effort::Thorough);
    throw_if_stopped(control);
    if (exact) return;
    if (approach == Approach::Exact)
      throw Error(Error::Kind::Limit,
                  "these observations are too entangled for an exact fit; leave out --method exact");

    chains.emplace(schedule, seed, share, control);
    if (chains->is_refuted()) {
      exact = posterior::tree_model(query, 0);
    } else if (chains->has_thresholds()) {
      throw Error(Error::Kind::Limit,
                  "rates that add in log-odds cannot be fitted in a loop; write them as causes, with :-");
    } else if (!chains->burn_in()) {
      throw_if_stopped(control);
      throw Error(Error::Kind::Limit,
                  "sampling found no world in which these observations and the constraints hold: they are "
                  "impossible, or rest on a loop of too many coins");
    }
  }

  ground::Program program;
  const RunControl& control;
  ground::Schedule schedule;
  std::unique_ptr<posterior::ExactModel> exact;
  std::optional<ScoringChains> chains;
};

Likelihood::Likelihood(ground::Program program, Approach approach, std::uint64_t seed, double share,
                       const RunControl& control)
    : state_(std::make_unique<State>(std::move(program), approach, seed, share, control)) {}
Likelihood::Likelihood(Likelihood&& other) noexcept = default;
Likelihood::~Likelihood() = default;

const ground::Program& Likelihood::program() const { return state_->program; }
bool Likelihood::is_exact() const { return state_->exact != nullptr; }

double Likelihood::work() const {
  if (is_exact())
    return posterior::tuning::exact_entry_work * static_cast<double>(state_->exact->entries()) +
           posterior::tuning::batch_work;
  return posterior::size_of(program()) * posterior::tuning::least_sweeps_of_gradient;
}

std::size_t Likelihood::lanes() const {
  const bool is_large =
      is_exact() && static_cast<double>(state_->exact->entries()) > posterior::tuning::fitted_entries;
  return is_large ? 1 : chain_count;
}

junction::Gradient Likelihood::gradient(const junction::StrengthValues& strengths) {
  std::optional<junction::Gradient> found =
      is_exact() ? state_->exact->gradient(strengths)
                 : junction::Gradient{.slopes = state_->chains->slopes(strengths)};
  if (!found || !is_exact()) throw_if_stopped(state_->control);
  return *std::move(found);
}

}  // namespace credence::worlds
