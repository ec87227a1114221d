// The same evaluators as `answer` uses, driven one question at a time on the program as it stands.
#include "bounds.hpp"
#include "credence/exact/compiler.hpp"
#include "credence/sampler/worlds.hpp"
#include "sampled_answers.hpp"
#include "tuning.hpp"
#include "world_kernel.hpp"

namespace credence::worlds {

class Priors::State {
 public:
  State(const ground::Program& program, const RunControl& control)
      : control_(control),
        schedule_(program),
        circuit_(program),
        compiler_(schedule_, circuit_, exact::Effort::Brief, control),
        first_order_(circuit_),
        bounds_(schedule_) {}

  Estimate of(ground::Literal literal) {
    Estimate estimate;
    if (const auto wire = compiler_.probability(literal)) {
      estimate = {.value = first_order_.value_of(*wire), .is_impossible = *wire == exact::zero};
    } else {
      estimate = sample(literal);
    }
    estimate.value = bounds_.doubted(literal, estimate.value);
    return estimate;
  }

 private:
  Estimate sample(ground::Literal literal) {
    const Estimate bound = bounds_.estimate_of(literal);
    if (control_.should_stop()) return bound;
    if (!planner_) planner_.emplace(schedule_);
    const std::size_t first_step = planner_->plan().steps.size();
    const std::uint32_t input = planner_->add(literal);
    std::uint32_t hits = 0;
    for (std::size_t batch = 0; batch < batches_.size(); ++batch) {
      run_batch(planner_->plan(), {.key = sampling::key_of_sweep(0, batch), .first_step = first_step},
                batches_[batch], control_);
      count_worlds(batches_[batch], {&input, 1}, &hits);
    }
    if (planner_->basis_of(literal.event()) == Basis::Table || control_.should_stop()) return bound;
    Estimate estimate = estimate_from(hits, batches_.size() * worlds_per_batch, literal, bounds_);
    estimate.value.count = bound.value.count;
    return estimate;
  }

  const RunControl& control_;
  ground::Schedule schedule_;
  exact::Circuit circuit_;
  exact::Compiler compiler_;
  exact::FirstOrder first_order_;
  Bounds bounds_;
  std::optional<WorldPlanner> planner_;
  std::array<Batch, tuning::least_batches> batches_;
};

Priors::Priors(const ground::Program& program, const RunControl& control)
    : state_(std::make_unique<State>(program, control)) {}

Priors::~Priors() = default;

Estimate Priors::of(ground::Literal literal) { return state_->of(literal); }

}  // namespace credence::worlds
