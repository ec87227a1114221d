// Orders the nodes that are to be swept into stages, and lays them out as a Plan.
#include "plan.hpp"

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <limits>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "credence/atomspace/parallel.hpp"
#include "credence/rules/formulas.hpp"
#include "credence/rules/rulebook.hpp"
#include "scope.hpp"

namespace credence::sampling {
namespace {

constexpr Slot no_slot{std::numeric_limits<std::uint32_t>::max()};

template <class Item>
void grow_unfilled(boost::container::vector<Item>& items, std::size_t size) {
  reserve_dense(items, size);
  items.resize(size, boost::container::default_init);
}

class Compiler {
 public:
  Compiler(const DerivationGraph& graph, const AtomSpace& space, const Network& network, const Choice& choice,
           Dynamics dynamics)
      : graph_(graph), space_(space), network_(network), choice_(choice), dynamics_(dynamics) {}

  Plan compile() && {
    choose_groups();
    order_steps();
    assign_slots();
    describe_steps();
    plan_.rules = graph_.rules().all();
    return std::move(plan_);
  }

 private:
  struct Sizes {
    std::size_t terms = 0;
    std::size_t inputs = 0;
    std::size_t edges = 0;

    Sizes operator+(const Sizes& other) const {
      return {terms + other.terms, inputs + other.inputs, edges + other.edges};
    }
  };

  void choose_groups() {
    Flags needed = choice_.wanted;
    network_.mark_supports(needed);
    swept_.reserve(needed.size());
    for (std::uint32_t group = 0; group < needed.size(); ++group) {
      if (needed[group] != 0) (choice_.varying[group] != 0 ? swept_ : fixed_).push_back(group);
    }
  }

  /// The members of loops by content hash, since the order of ids differs from run to run.
  [[nodiscard]] std::vector<std::uint32_t> colouring_order() const {
    std::vector<std::pair<std::uint64_t, std::uint32_t>> hashed;
    for (const std::uint32_t group : swept_) {
      if (network_.members(group).size() == 1) continue;
      for (const std::uint32_t node : network_.members(group)) {
        hashed.emplace_back(space_.hash(graph_[NodeId{node}].atom), node);
      }
    }
    parallel_sort(hashed);
    std::vector<std::uint32_t> order(hashed.size());
    std::ranges::transform(hashed, order.begin(), [](const auto& entry) { return entry.second; });
    return order;
  }

  /// A group starts in the stage after the last of all that it reads, and a loop takes one for each colour.
  void order_steps() {
    std::vector<std::uint32_t> stages = network_.colours(colouring_order());
    std::vector<std::uint32_t> ends(network_.group_count());
    lags_.resize(network_.group_count());
    for (const std::uint32_t group : swept_) {
      std::uint32_t start = 0;
      bool lags = network_.is_loop(group);
      network_.for_each_support(group, [&](std::uint32_t support) {
        start = std::max(start, ends[support]);
        lags = lags || lags_[support];
      });
      lags_[group] = lags;
      for (const std::uint32_t node : network_.members(group)) {
        stages[node] += start;
        ends[group] = std::max(ends[group], stages[node] + 1);
      }
    }

    const Lists staged(std::ranges::max(ends), [&](const auto& add) {
      for (std::uint32_t node = 0; node < stages.size(); ++node) {
        if (ends[network_.group_of(node)] > 0) add(stages[node], node);
      }
    });
    plan_.nodes.reserve(staged.items().size());
    for (std::size_t stage = 0; stage < staged.size(); ++stage) {
      for (const std::uint32_t node : staged[stage]) plan_.nodes.push_back(NodeId{node});
      plan_.stage_ends.push_back(static_cast<std::uint32_t>(plan_.nodes.size()));
    }
  }

  Slot constant_slot(double value) {
    const auto [place, is_new] =
        constants_.try_emplace(static_cast<float>(value), static_cast<Slot>(plan_.slot_count()));
    if (is_new) plan_.constants.push_back(place->first);
    return place->second;
  }

  void assign_slots() {
    grow_unfilled(plan_.steps, plan_.nodes.size());
    slots_.resize(network_.node_count(), no_slot);
    for (std::uint32_t step = 0; step < plan_.nodes.size(); ++step) {
      slots_[index_of(plan_.nodes[step])] = Slot{step};
    }
    slots_[index_of(NodeId::none)] = constant_slot(0);
    prior_slot_ = constant_slot(scalar::prior_rate);
    for (const std::uint32_t group : fixed_) {
      for (const std::uint32_t member : network_.members(group)) {
        slots_[member] = constant_slot(graph_[NodeId{member}].lent_strength());
      }
    }
  }

  /// All but where its terms, inputs and shape will lie.
  void describe_step(std::size_t index) {
    const Node& node = graph_[plan_.nodes[index]];
    const auto derivations = derivations_run(graph_, node);
    const std::uint32_t group = network_.group_of(static_cast<std::uint32_t>(plan_.nodes[index]));
    const bool forgets = dynamics_ == Dynamics::Plain && !derivations.empty();
    const bool keeps = revises(dynamics_) && !derivations.empty();
    const std::size_t edge_count = forgets ? 0 : evidence_shape(node, space_).size();
    std::uint32_t input_count = 0;
    for (const Derivation& derivation : derivations) input_count += derivation.input_count;
    plan_.steps[index] = {
        .key = space_.hash(node.atom),
        .input_count = input_count,
        .subject = slots_[index_of(node.subject)],
        .base = node.base == NodeId::none ? prior_slot_ : slots_[index_of(node.base)],
        .conditional = conditional_of(graph_, node, dynamics_, edge_count > 0),
        .low = node.low,
        .high = node.high,
        .term_count = static_cast<std::uint16_t>(derivations.size()),
        .edge_count = static_cast<std::uint16_t>(edge_count),
        .merge = node.merge,
        .monotonicity = forgets || !node.evidence.known() ? Monotonicity::None : node.monotonicity,
        .tallied = choice_.wanted[group] != 0 && is_conclusion(node),
        .carries = keeps || (lags_[group] && network_.is_loop(group)),
        .lags = keeps || lags_[group]};
  }

  /// Blocks of steps are measured in parallel, laid end to end, and filled in parallel.
  void describe_steps() {
    constexpr std::size_t block_size = 2048;
    const std::size_t blocks = (plan_.steps.size() + block_size - 1) / block_size;
    const auto for_each_block = [&](const auto& visit) {
      parallel_each(blocks, 1, [&](std::size_t block) {
        visit(block, block * block_size, std::min(plan_.steps.size(), (block + 1) * block_size));
      });
    };
    std::vector<Sizes> starts(blocks + 1);
    for_each_block([&](std::size_t block, std::size_t first, std::size_t end) {
      Sizes sizes;
      for (std::size_t index = first; index < end; ++index) {
        describe_step(index);
        const Step& step = plan_.steps[index];
        sizes = sizes + Sizes{step.term_count, step.input_count, step.edge_count};
      }
      starts[block + 1] = sizes;
    });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    grow_unfilled(plan_.terms, starts.back().terms);
    grow_unfilled(plan_.inputs, starts.back().inputs);
    plan_.edges.resize(starts.back().edges);
    for_each_block([&](std::size_t block, std::size_t first, std::size_t end) {
      Sizes next = starts[block];
      for (std::size_t index = first; index < end; ++index) fill_step(index, next);
    });
  }

  /// Writes the step's terms, inputs and shape from `next` on, and moves that past them.
  void fill_step(std::size_t index, Sizes& next) {
    Step& step = plan_.steps[index];
    step.first_term = static_cast<std::uint32_t>(next.terms);
    step.first_input = next.inputs;
    step.first_edge = static_cast<std::uint32_t>(next.edges);
    if (step.edge_count > 0) {
      const Histogram shape = evidence_shape(graph_[plan_.nodes[index]], space_);
      std::partial_sum(shape.begin(), shape.end(), &plan_.edges[next.edges]);
      next.edges += shape.size();
    }
    // Rule by rule, so that the kernel picks each formula once.
    boost::container::small_vector<const Derivation*, 32> by_rule;
    for (const Derivation& derivation : derivations_run(graph_, graph_[plan_.nodes[index]]))
      by_rule.push_back(&derivation);
    std::sort(by_rule.begin(), by_rule.end(), [](const Derivation* first, const Derivation* second) {
      return std::pair(first->rule, first) < std::pair(second->rule, second);
    });
    for (const Derivation* term : by_rule) {
      const Derivation& derivation = *term;
      plan_.terms[next.terms++] = {derivation.weight, derivation.input_count, derivation.rule,
                                   graph_.rules()[derivation.rule].polarity};
      for (const Input input : derivation.inputs()) {
        const bool negated = input.kind() == Input::Kind::NegatedNode;
        plan_.inputs[next.inputs++] =
            input.is_node() ? Input::of(slots_[index_of(input.node())], negated) : input;
      }
    }
  }

  const DerivationGraph& graph_;
  const AtomSpace& space_;
  const Network& network_;
  const Choice& choice_;
  Dynamics dynamics_;

  std::vector<std::uint32_t> swept_;  ///< groups, each after all that it reads
  std::vector<std::uint32_t> fixed_;  ///< the constant groups that they rest on
  std::vector<bool> lags_;            ///< for each group
  std::vector<Slot> slots_;           ///< for each node
  std::unordered_map<float, Slot> constants_;
  Slot prior_slot_ = no_slot;
  Plan plan_;
};

}  // namespace

Plan compile(const DerivationGraph& graph, const AtomSpace& space, const Network& network,
             const Choice& choice, Dynamics dynamics) {
  if (std::ranges::find(choice.wanted, 1) == choice.wanted.end()) return {};
  return Compiler(graph, space, network, choice, dynamics).compile();
}

}  // namespace credence::sampling
