// Finds each variable's cone and Markov blanket, and colours the updates so that threads can share a sweep.
#include "posterior/sites.hpp"

#include <algorithm>
#include <bit>

#include "posterior/tuning.hpp"

namespace credence::posterior {
namespace {

using junction::none;

std::size_t test_work(const FactorGraph& graph, const Factor& gate) {
  std::size_t work = 2;
  for (const junction::Term& term : graph.terms_of(gate)) work += 1 + term.test_count;
  return work;
}

std::size_t work_of(const FactorGraph& graph, const Factor& factor) {
  if (!factor.has_terms()) return tuning::factor_work + factor.scope_size;
  return test_work(graph, factor) +
         (factor.outcome == junction::failed ? tuning::factor_work : tuning::gate_work);
}

/// The work of evaluating a cone, which here lists every member of a loop.
double cone_work(const FactorGraph& graph, std::span<const std::uint32_t> cone) {
  std::size_t work = 0;
  for (const std::uint32_t member : cone) {
    const Variable& variable = graph.variables[member];
    const std::size_t once = test_work(graph, graph.factors[variable.factor]);
    work += once * (variable.kind == Variable::Kind::Looped ? tuning::loop_passes : 1);
  }
  return static_cast<double>(work);
}

/// Adds the factor as a Penalty, if it is one that the quick way can weigh.
bool add_as_penalty(const FactorGraph& graph, const Factor& factor, std::uint32_t variable, Sites& plan) {
  if (factor.kind != Factor::Kind::Any || factor.outcome != junction::failed) return false;
  const junction::Term& term = graph.terms_of(factor)[0];
  const auto tests = graph.tests_of(term);
  if (std::ranges::count(tests, variable, &Test::variable) != 1) return false;
  const Test own = *std::ranges::find(tests, variable, &Test::variable);
  // The quick way credits the one value that escapes a negated test, and that credit must be finite.
  if (own.is_negated && term.strength == ground::StrengthId::sure) return false;
  plan.penalties.push_back(
      {term.strength, own.value, static_cast<std::uint16_t>(tests.size() - 1), own.is_negated});
  std::ranges::remove_copy(tests, std::back_inserter(plan.others), variable, &Test::variable);
  plan.work += static_cast<double>(tests.size() + 1);
  return true;
}

/// `cone` is in rising order.
void add_site(const FactorGraph& graph, std::uint32_t variable, std::span<const std::uint32_t> cone,
              std::span<const std::uint32_t> factors, Sites& plan) {
  Site& site = plan.sites.back();
  site.variable = variable;
  site.is_uniform = graph.variables[variable].kind == Variable::Kind::Uniform;
  site.size = site.is_uniform ? 2 : graph.sizes[variable];
  double value_work = tuning::value_work;
  for (const std::uint32_t index : factors) {
    const Factor& factor = graph.factors[index];
    const bool reads_cone = std::ranges::any_of(
        graph.scope_of(factor), [&](std::uint32_t read) { return std::ranges::binary_search(cone, read); });
    site.weighs_cone |= reads_cone;
    if (factor.defines == variable && factor.scope_size == 1) {
      site.has_prior = true;
    } else if (reads_cone || !add_as_penalty(graph, factor, variable, plan)) {
      plan.factors.push_back(index);
      value_work += static_cast<double>(work_of(graph, factor));
    }
  }
  std::ranges::copy_if(cone, std::back_inserter(plan.cones), [&](std::uint32_t member) {
    return graph.variables[member].kind != Variable::Kind::Looped ||
           graph.variables[member].loop_begin == member;
  });
  const double evaluations = site.weighs_cone && site.size > 1 ? site.size + 1 : 1;
  plan.work += value_work * site.size + evaluations * cone_work(graph, cone);
  const auto end_of = [](const auto& items) { return static_cast<std::uint32_t>(items.size()); };
  plan.sites.push_back(
      {0, 1, end_of(plan.penalties), end_of(plan.others), end_of(plan.factors), end_of(plan.cones)});
}

/// A search from a variable through all that it determines.
class Blanket {
 public:
  Blanket(const FactorGraph& graph, const Lists& factors_of)
      : graph_(graph), factors_of_(factors_of), met_from_(graph.factors.size(), none) {}

  void find(std::uint32_t variable) {
    written_ = {variable};
    read_.clear();
    weighed_.clear();
    for (std::size_t next = 0; next < written_.size(); ++next) {
      for (const std::uint32_t factor : factors_of_[written_[next]]) meet(factor);
    }
    std::ranges::sort(written_);
  }

  /// The variable, then its cone.
  [[nodiscard]] std::span<const std::uint32_t> written() const { return written_; }
  [[nodiscard]] std::span<const std::uint32_t> cone() const { return written().subspan(1); }
  [[nodiscard]] std::span<const std::uint32_t> factors_read() const { return read_; }
  [[nodiscard]] std::span<const std::uint32_t> factors_weighed() const { return weighed_; }

 private:
  void meet(std::uint32_t factor) {
    if (met_from_[factor] == written_[0]) return;
    const std::uint32_t defined = graph_.factors[factor].defines;
    if (defined == none || !graph_.variables[defined].is_computed()) {
      note(factor);
      return weighed_.push_back(factor);
    }
    const Variable& variable = graph_.variables[defined];
    const bool is_looped = variable.kind == Variable::Kind::Looped;
    for (std::uint32_t member = is_looped ? variable.loop_begin : defined;
         member < (is_looped ? variable.loop_end : defined + 1); ++member) {
      note(graph_.variables[member].factor);
      written_.push_back(member);
    }
  }

  void note(std::uint32_t factor) {
    met_from_[factor] = written_[0];
    read_.push_back(factor);
  }

  const FactorGraph& graph_;
  const Lists& factors_of_;
  std::vector<std::uint32_t> met_from_;
  std::vector<std::uint32_t> written_;
  std::vector<std::uint32_t> read_;
  std::vector<std::uint32_t> weighed_;
};

}  // namespace

Sites forward_sites(const FactorGraph& graph, std::uint32_t begin, std::uint32_t end) {
  // The variable at whose site each becomes known. A loop has a site of its own, so that it is evaluated
  // once.
  std::vector<std::uint32_t> known_at(graph.sizes.size());
  const auto last_of = [&](const Factor& factor) {
    std::uint32_t last = 0;
    for (const std::uint32_t read : graph.scope_of(factor)) last = std::max(last, known_at[read]);
    return last;
  };
  for (std::uint32_t id = begin; id < end; ++id) {
    const Variable& variable = graph.variables[id];
    known_at[id] = variable.kind == Variable::Kind::Determined ? last_of(graph.factors[variable.factor])
                   : variable.kind == Variable::Kind::Looped   ? variable.loop_begin
                                                               : id;
  }
  const Lists cones(end, [&](const auto& add) {
    for (std::uint32_t id = begin; id < end; ++id) {
      if (graph.variables[id].is_computed()) add(known_at[id], id);
    }
  });
  const Lists factors(end, [&](const auto& add) {
    for (std::uint32_t index = 0; index < graph.factors.size(); ++index) {
      const Factor& factor = graph.factors[index];
      const bool is_weighed = factor.defines == none ? begin < graph.observed_end
                                                     : factor.defines >= begin && factor.defines < end &&
                                                           !graph.variables[factor.defines].is_computed();
      if (is_weighed) add(last_of(factor), index);
    }
  });
  Sites plan;
  if (!cones[0].empty()) add_site(graph, 0, cones[0], factors[0], plan);
  for (std::uint32_t id = begin; id < end; ++id) {
    if (known_at[id] == id)
      add_site(graph, graph.variables[id].is_computed() ? 0 : id, cones[id], factors[id], plan);
  }
  return plan;
}

std::size_t Colouring::add(std::span<const std::uint32_t> written,
                           std::span<const std::uint32_t> factors_read) {
  const auto for_each_read = [&](const auto& visit) {
    for (const std::uint32_t factor : factors_read) {
      for (const std::uint32_t variable : graph_.scope_of(graph_.factors[factor])) visit(uses_[variable]);
    }
  };
  std::uint64_t taken = 0;
  for (const std::uint32_t variable : written) taken |= uses_[variable].reading | uses_[variable].writing;
  for_each_read([&](const Use& use) { taken |= use.writing; });
  const std::size_t colour = std::min<std::size_t>(std::countr_one(taken), serial_colour);
  const std::uint64_t bit = std::uint64_t{1} << colour;
  for (const std::uint32_t variable : written) uses_[variable].writing |= bit;
  for_each_read([&](Use& use) { use.reading |= bit; });
  return colour;
}

Lists factors_by_variable(const FactorGraph& graph) {
  return {graph.observed_end, [&](const auto& add) {
            for (std::uint32_t index = 0; index < graph.factors.size(); ++index) {
              const Factor& factor = graph.factors[index];
              if (factor.defines != none && factor.defines >= graph.observed_end) continue;
              for (const std::uint32_t variable : graph.scope_of(factor)) add(variable, index);
            }
          }};
}

std::optional<std::vector<Sites>> coloured_sites(const FactorGraph& graph, const Lists& factors_of,
                                                 const RunControl& control) {
  constexpr std::uint32_t variables_per_poll = 1024;
  double work_left = tuning::sweep_work + tuning::sweep_work_per_item *
                                              static_cast<double>(graph.sizes.size() + graph.tests.size());
  Blanket blanket(graph, factors_of);
  Colouring colouring(graph);
  std::vector<Sites> colours;
  for (std::uint32_t variable = 1; variable < graph.observed_end; ++variable) {
    if (variable % variables_per_poll == 0 && control.should_stop()) return std::nullopt;
    if (graph.variables[variable].is_computed()) continue;
    blanket.find(variable);
    work_left -= 3 * cone_work(graph, blanket.cone());
    if (work_left < 0) return std::nullopt;
    const std::size_t colour = colouring.add(blanket.written(), blanket.factors_read());
    if (colour >= colours.size()) colours.resize(colour + 1);
    add_site(graph, variable, blanket.cone(), blanket.factors_weighed(), colours[colour]);
  }
  return colours;
}

}  // namespace credence::posterior
