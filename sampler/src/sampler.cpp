// From a graph to folded truth values: choose what to sweep, compile it, sweep it and hand on the results.
#include "credence/sampler/sampler.hpp"

#include <atomic>
#include <utility>

#include "credence/atomspace/hash.hpp"
#include "credence/atomspace/parallel.hpp"
#include "memory.hpp"
#include "network.hpp"
#include "plan.hpp"
#include "scope.hpp"
#include "sweeper.hpp"

namespace credence {
namespace sampling {
namespace {

class Run {
 public:
  /// `memory` may be null.
  Run(const DerivationGraph& graph, const AtomSpace& space, SampleSettings settings,
      const FoldObserver& observer, Memory* memory)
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
    const Flags sources = find_sources(graph_, space_, settings_.dynamics);
    if (sources.empty()) {
      sort_out_conclusions([](std::uint32_t /*node*/) { return false; }, [](std::uint32_t /*node*/) {});
      return {};
    }
    const Network network(graph_);
    if (memory_ != nullptr && !resumes()) signatures_ = sign_nodes(network, graph_, space_);

    Choice choice{.varying = find_varying(network, sources), .wanted = Flags(network.group_count())};
    const Flags near = settings_.focus.empty() ? Flags(network.group_count(), 1)
                                               : find_neighbourhood(network, graph_, settings_.focus);
    sort_out_conclusions(
        [&](std::uint32_t node) { return choice.varying[network.group_of(node)] != 0; },
        [&](std::uint32_t node) {
          const std::uint32_t group = network.group_of(node);
          std::atomic_ref(choice.wanted[group]).store(near[group], std::memory_order_relaxed);
        });
    return compile(graph_, space_, network, choice, settings_.dynamics);
  }

  /// Passes on those that are constant or unchanged, and calls `want` with the rest, from any threads.
  template <class Varies, class Want>
  void sort_out_conclusions(const Varies& varies, const Want& want) {
    constexpr std::size_t grain = 8192;
    parallel_ranges(graph_.node_limit(), grain, [&](std::size_t begin, std::size_t end) {
      std::size_t constant = 0;
      std::size_t reused = 0;
      for (auto index = static_cast<std::uint32_t>(begin); index < end; ++index) {
        const Node& node = graph_[NodeId{index}];
        if (!is_conclusion(node)) continue;
        if (!varies(index)) {
          pass_constant(node);
          ++constant;
        } else if (reuse(NodeId{index})) {
          ++reused;
        } else {
          want(index);
        }
      }
      constant_ += constant;
      reused_ += reused;
    });
  }

  void pass_constant(const Node& node) {
    if (resumes()) memory_->keep(node, {{node.value}, {node.value}}, Memory::unsigned_outcome);
  }

  /// Gives the node's last outcome again, if it still holds.
  bool reuse(NodeId node) {
    const Outcome* last =
        signatures_.empty() ? nullptr : memory_->unchanged(graph_[node], signatures_[index_of(node)]);
    if (last == nullptr) return false;
    write(node, *last);
    return true;
  }

  void write(NodeId node, const Outcome& outcome) const {
    const auto& [primary, instantaneous, error] = outcome;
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
  const AtomSpace& space_;
  SampleSettings settings_;
  const FoldObserver& observer_;
  Memory* memory_;

  std::vector<std::uint64_t> signatures_;  ///< empty unless outcomes may be reused
  std::atomic<std::size_t> constant_ = 0;
  std::atomic<std::size_t> reused_ = 0;
};

}  // namespace
}  // namespace sampling

SampleReport sample(const DerivationGraph& graph, const AtomSpace& space, const SampleSettings& settings,
                    const RunControl& control, const FoldObserver& observer) {
  validate(settings);
  return sampling::Run(graph, space, settings, observer, nullptr).run(control);
}

Sampler::Sampler(const AtomSpace& space, SampleSettings settings)
    : space_(space), settings_(std::move(settings)), memory_(std::make_unique<sampling::Memory>()) {
  validate(settings_);
}

Sampler::~Sampler() = default;

SampleReport Sampler::run(const DerivationGraph& graph, const RunControl& control,
                          const FoldObserver& observer) {
  return sampling::Run(graph, space_, settings_, observer, memory_.get()).run(control);
}

}  // namespace credence
