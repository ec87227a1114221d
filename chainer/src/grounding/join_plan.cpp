// A greedy order: every test as soon as its variables are bound, and then the scan that is expected to match
// least.
#include "grounding/join_plan.hpp"

#include <algorithm>
#include <cmath>

namespace credence::grounding {
namespace {

class Planner {
 public:
  Planner(std::span<const Step> steps, std::span<const Range> ranges, std::vector<bool> is_bound)
      : steps_(steps), ranges_(ranges), is_bound_(std::move(is_bound)), is_placed_(steps.size()) {}

  std::vector<Operation> plan() && {
    for (std::size_t place = 0; place < steps_.size(); ++place) {
      if (ranges_[place].begin > 0) add(place);
    }
    while (plan_.size() < steps_.size()) {
      std::size_t best = 0;
      double least = std::numeric_limits<double>::infinity();
      for (std::size_t place = first_open(); place < steps_.size() && least > 0; ++place) {
        if (const double cost = cost_of(place); cost < least) std::tie(best, least) = std::pair(place, cost);
      }
      add(best);
    }
    return std::move(plan_);
  }

 private:
  [[nodiscard]] std::size_t first_open() const {
    return std::find(is_placed_.begin(), is_placed_.end(), false) - is_placed_.begin();
  }

  [[nodiscard]] bool is_bound(const logic::Term& term) const {
    bool all = true;
    for_each_variable(term, [&](logic::VariableId variable) { all = all && is_bound_[variable]; });
    return all;
  }

  /// The rows that it is expected to give for each that it gets; infinite if it cannot run yet.
  [[nodiscard]] double cost_of(std::size_t place) const {
    const Step& step = steps_[place];
    const auto bound =
        std::ranges::count_if(step.arguments, [&](const logic::Term& term) { return is_bound(term); });
    const auto when = [](bool is_ready) { return is_ready ? 0 : std::numeric_limits<double>::infinity(); };
    if (is_placed_[place]) return when(false);
    switch (step.kind) {
      case Step::Kind::Scan:
        // As if the columns were independent, and had equally many values.
        return step.arguments.empty()
                   ? 0
                   : std::pow(ranges_[place].size() + 1.0,
                              1 - static_cast<double>(bound) / static_cast<double>(step.arguments.size()));
      case Step::Kind::Absent:
        return when(bound == std::ssize(step.arguments));
      case Step::Kind::Match:
        return when(bound > 0);
      case Step::Kind::Builtin:
        return when(place == first_open() ||
                    (!step.builtin->may_throw() && bound == std::ssize(step.arguments)));
      case Step::Kind::Mismatch:
      case Step::Kind::Refuse:
        break;
    }
    return when(place == first_open());
  }

  void add(std::size_t place) {
    const Step& step = steps_[place];
    Operation& operation = plan_.emplace_back(Operation{&step, place});
    is_placed_[place] = true;
    if (step.table == nullptr) {
      if (step.kind != Step::Kind::Builtin && step.kind != Step::Kind::Refuse)
        operation.known_side = is_bound(step.arguments[1]) ? 1 : 0;
      for (const logic::Term& variable : logic::variables_of(step.arguments)) {
        if (!is_bound_[variable.id]) operation.unbound.push_back(variable.id);
        if (step.kind != Step::Kind::Mismatch) is_bound_[variable.id] = true;
      }
      return;
    }
    for (std::uint32_t column = 0; column < step.arguments.size() && ranges_[place].begin == 0; ++column) {
      if (is_bound(step.arguments[column])) operation.key.push_back(column);
    }
    for (std::uint32_t column = 0; column < step.arguments.size(); ++column) {
      const logic::VariableId variable = step.arguments[column].id;
      (is_bound_[variable] ? operation.checks : operation.binds).emplace_back(column, variable);
      is_bound_[variable] = true;
    }
    if (step.event) operation.binds.emplace_back(step.table->arity(), *step.event);
  }

  std::span<const Step> steps_;
  std::span<const Range> ranges_;
  std::vector<bool> is_bound_;
  std::vector<bool> is_placed_;
  std::vector<Operation> plan_;
};

}  // namespace

std::vector<Operation> plan_join(std::span<const Step> steps, std::span<const Range> ranges,
                                 std::vector<bool> is_bound) {
  return Planner(steps, ranges, std::move(is_bound)).plan();
}

}  // namespace credence::grounding
