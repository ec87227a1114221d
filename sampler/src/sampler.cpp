// From a graph to folded truth values: choose what to sweep, compile it, sweep it and write the results.
#include "credence/sampler/sampler.hpp"

#include <algorithm>
#include <utility>

#include "credence/atomspace/hash.hpp"
#include "memory.hpp"
#include "network.hpp"
#include "plan.hpp"
#include "selection.hpp"
#include "sweeper.hpp"

namespace credence {
namespace sampling {
namespace {

class Run {
 public:
  /// `memory` may be null.
  Run(const DerivationGraph& graph, AtomSpace& space, SampleSettings settings, const FoldObserver& observer,
      Memory* memory)
      : graph_(graph), space_(space), settings_(std::move(settings)), observer_(observer), memory_(memory) {
    if (memory_ == nullptr) return;
    const std::uint64_t earlier_runs = memory_->begin_run(space);
    // Chains that go on must not meet the same luck again.
    if (resumes() && earlier_runs > 0) settings_.seed = mix_hash(settings_.seed, earlier_runs);
  }

  SampleReport run(const RunControl& control) {
    if (settings_.sweeps == 0U) return {};
    if (const auto stop = control.should_stop()) return {.stop = *stop};
    control.report({"planning"});
    const Plan plan = make_plan();
    SampleReport report;
    if (!plan.steps.empty()) report = sweep(plan, graph_, settings_, space_.k(), exchange(), control);
    report.constant = constant_;
    report.reused = reused_;
    return report;
  }

 private:
  [[nodiscard]] bool resumes() const { return memory_ != nullptr && revises(settings_.dynamics); }

  Plan make_plan() {
    const std::vector<std::uint8_t> sources = find_sources(graph_, space_, settings_.dynamics);
    if (sources.empty()) {
      for (std::uint32_t node = 1; node < graph_.node_limit(); ++node) pass_constant(graph_[NodeId{node}]);
      return {};
    }
    const Network network(graph_);
    if (memory_ != nullptr && !resumes()) signatures_ = sign_nodes(network, graph_, space_);

    Choice choice{.varying = find_varying(network, sources),
                  .wanted = std::vector<bool>(network.group_count())};
    const std::vector<bool> near = settings_.focus.empty()
                                       ? std::vector<bool>(network.group_count(), true)
                                       : find_neighbourhood(network, graph_, settings_.focus);
    for (std::uint32_t index = 1; index < graph_.node_limit(); ++index) {
      const std::uint32_t group = network.group_of(index);
      const Node& node = graph_[NodeId{index}];
      if (!choice.varying[group]) {
        pass_constant(node);
      } else if (is_conclusion(node) && !reuse(NodeId{index}) && near[group]) {
        choice.wanted[group] = true;
      }
    }
    if (std::ranges::count(choice.wanted, true) == 0) return {};
    return compile(graph_, space_, network, choice, settings_.dynamics);
  }

  void pass_constant(const Node& node) {
    if (!is_conclusion(node)) return;
    ++constant_;
    if (resumes()) memory_->keep(node, {{node.value}, {node.value}}, Memory::unsigned_outcome);
  }

  /// Writes the node's last outcome back, if it still holds.
  bool reuse(NodeId node) {
    const Outcome* last =
        signatures_.empty() ? nullptr : memory_->unchanged(graph_[node], signatures_[index_of(node)]);
    if (last == nullptr) return false;
    write(node, *last);
    ++reused_;
    return true;
  }

  void write(NodeId node, const Outcome& outcome) const {
    const auto& [primary, instantaneous, error] = outcome;
    space_.set_sampled(graph_[node].atom, primary.value, primary.bins, instantaneous.bins);
    if (observer_) observer_(node, primary.value, primary.bins, instantaneous.bins, error);
  }

  [[nodiscard]] Exchange exchange() const {
    Exchange exchange;
    if (resumes()) exchange.recall = [this](NodeId node) { return memory_->last(graph_[node]); };
    exchange.publish = [this](NodeId node, const Outcome& outcome, bool done) {
      write(node, outcome);
      if (memory_ == nullptr) return;
      const bool reusable = done && !signatures_.empty();
      memory_->keep(graph_[node], outcome, reusable ? signatures_[index_of(node)] : Memory::unsigned_outcome);
    };
    return exchange;
  }

  const DerivationGraph& graph_;
  AtomSpace& space_;
  SampleSettings settings_;
  const FoldObserver& observer_;
  Memory* memory_;

  std::vector<std::uint64_t> signatures_;  ///< empty unless outcomes may be reused
  std::size_t constant_ = 0;
  std::size_t reused_ = 0;
};

}  // namespace
}  // namespace sampling

SampleReport sample(const DerivationGraph& graph, AtomSpace& space, const SampleSettings& settings,
                    const RunControl& control, const FoldObserver& observer) {
  validate(settings);
  return sampling::Run(graph, space, settings, observer, nullptr).run(control);
}

Sampler::Sampler(AtomSpace& space, SampleSettings settings)
    : space_(space), settings_(std::move(settings)), memory_(std::make_unique<sampling::Memory>()) {
  validate(settings_);
}

Sampler::~Sampler() = default;

SampleReport Sampler::run(const DerivationGraph& graph, const RunControl& control,
                          const FoldObserver& observer) {
  return sampling::Run(graph, space_, settings_, observer, memory_.get()).run(control);
}

}  // namespace credence
