// Chooses the steps of a sweep.
#include "schedule.hpp"

#include <algorithm>

namespace credence::sampling {
namespace {

/// Drawing and tallying an atom takes about as long as this many derivations.
constexpr std::size_t step_cost = 6;
/// About 30 microseconds; handing less to another thread gains nothing.
constexpr std::size_t least_shared_cost = 2000;

}  // namespace

Schedule::Schedule(const Plan& plan) { gather(plan, std::vector<bool>(plan.steps.size(), true)); }

Schedule::Schedule(const Plan& plan, std::vector<std::uint32_t> goals) {
  std::vector<bool> chosen(plan.slot_count());
  for (const std::uint32_t goal : goals) chosen[goal] = true;
  const auto choose = [&](Slot slot) {
    if (index_of(slot) >= plan.steps.size() || chosen[index_of(slot)]) return;
    chosen[index_of(slot)] = true;
    goals.push_back(static_cast<std::uint32_t>(slot));
  };
  while (!goals.empty()) {
    const Step& step = plan.steps[goals.back()];
    goals.pop_back();
    if (step.term_count == 0) continue;
    choose(step.subject);
    choose(step.base);
    for (const Input input : plan.inputs_of(step)) {
      if (input.is_node()) choose(input.node());
    }
  }
  gather(plan, chosen);
}

std::size_t Schedule::cost_of(std::size_t steps, std::size_t terms) { return steps * step_cost + terms; }

void Schedule::gather(const Plan& plan, const std::vector<bool>& chosen) {
  std::uint32_t step = 0;
  for (const std::uint32_t end : plan.stage_ends) {
    const std::size_t first = steps_.size();
    std::size_t terms = 0;
    for (; step < end; ++step) {
      if (!chosen[step]) continue;
      steps_.push_back(step);
      terms += plan.steps[step].term_count;
    }
    const std::size_t size = steps_.size() - first;
    if (size == 0) continue;
    stages_.push_back(
        {first, size, std::max<std::size_t>(1, least_shared_cost * size / cost_of(size, terms))});
    term_count_ += terms;
  }
}

}  // namespace credence::sampling
