// Grows blocks breadth first along the factors that tie, and draws each by eliminating its variables and
// sampling them back in reverse.
#include "posterior/blocks.hpp"

#include <atomic>
#include <utility>

#include "credence/atomspace/hash.hpp"
#include "credence/atomspace/unfilled_vector.hpp"
#include "credence/exact/junction/bucket_tree.hpp"

namespace credence::posterior {
namespace {

bool ties_variables(const LaneModel& model, const Factor& factor) {
  if (factor.scope_size < 2 || factor.kind == Factor::Kind::Logistic) return false;
  if (factor.kind == Factor::Kind::Table) {
    const auto [least, greatest] =
        std::ranges::minmax(std::span(model.entries).subspan(factor.first, factor.count));
    return greatest - least > tuning::tying_range;
  }
  // Any other gate than a penalty cannot hold without a reason.
  return factor.outcome != junction::failed ||
         -model.log_fails[index_of(model.graph.terms_of(factor)[0].strength) * model.lanes] >
             tuning::tying_range;
}

}  // namespace

Blocks::Blocks(const LaneModel& model, const Lists& factors_of)
    : graph_(model.graph), factors_of_(factors_of), is_tied_(graph_.observed_end) {
  for (const Factor& factor : graph_.factors) ties_.push_back(ties_variables(model, factor));
  // No table can say what a least fixed point is, so all that a loop reads is left to single updates.
  const auto is_looped = [&](std::uint32_t factor) {
    const std::uint32_t defined = graph_.factors[factor].defines;
    return defined != junction::none && graph_.variables[defined].kind == Variable::Kind::Looped;
  };
  for (std::uint32_t variable = 1; variable < graph_.observed_end; ++variable) {
    const auto factors = factors_of[variable];
    is_tied_[variable] = std::ranges::any_of(factors, [&](std::uint32_t factor) { return ties_[factor]; }) &&
                         std::ranges::none_of(factors, is_looped);
    if (is_tied_[variable]) tied_.push_back(variable);
  }
}

std::vector<std::vector<Blocks::Block>> Blocks::partition_by_colour(std::uint64_t seed) const {
  std::vector<bool> is_free = is_tied_;
  std::vector<std::uint32_t> last_block(graph_.factors.size());
  std::uint32_t block_count = 0;
  Colouring colouring(graph_);
  std::vector<std::vector<Block>> colours;
  const std::size_t offset = seed % tied_.size();
  for (std::size_t step = 0; step < tied_.size(); ++step) {
    const std::uint32_t start = tied_[(offset + step) % tied_.size()];
    if (!is_free[start]) continue;
    is_free[start] = false;
    Block block{{start}};
    ++block_count;
    for (std::size_t next = 0; next < block.variables.size(); ++next) {
      for (const std::uint32_t factor : factors_of_[block.variables[next]]) {
        if (std::exchange(last_block[factor], block_count) == block_count) continue;
        block.factors.push_back(factor);
        if (!ties_[factor] || block.variables.size() >= tuning::block_variables) continue;
        for (const std::uint32_t variable : graph_.scope_of(graph_.factors[factor])) {
          if (is_free[variable]) block.variables.push_back(variable);
          is_free[variable] = false;
        }
      }
    }
    if (block.variables.size() == 1) continue;
    std::ranges::sort(block.variables);
    const std::size_t colour = colouring.add(block.variables, block.factors);
    if (colour >= colours.size()) colours.resize(colour + 1);
    colours[colour].push_back(std::move(block));
  }
  return colours;
}

double Blocks::draw(const Step& step, const Block& block) const {
  using junction::BucketTree;
  const std::vector<std::uint32_t>& variables = block.variables;
  std::vector<std::uint32_t> sizes;
  for (const std::uint32_t variable : variables) sizes.push_back(graph_.sizes[variable]);
  const Lists scopes(block.factors.size(), [&](const auto& add) {
    for (std::size_t factor = 0; factor < block.factors.size(); ++factor) {
      for (const std::uint32_t variable : graph_.scope_of(graph_.factors[block.factors[factor]])) {
        const auto found = std::ranges::lower_bound(variables, variable);
        if (found != variables.end() && *found == variable)
          add(factor, static_cast<std::uint32_t>(found - variables.begin()));
      }
    }
  });
  const std::uint64_t seed = mix_hash(step.seed, variables[0]);
  const junction::Order order =
      junction::order_beside_cutset(sizes, scopes, tuning::block_message_entries, seed);
  const BucketTree tree(sizes, scopes, order);

  // The worlds themselves serve to try values, since all that are tried are about to be drawn.
  std::size_t entries = tree.entries();
  const auto tabulate = [&](std::uint32_t factor, std::span<const std::uint32_t> scope,
                            std::span<double> logs) {
    const auto set = [&](std::uint32_t local, std::uint32_t value) {
      step.worlds[variables[local]].lanes.fill(value);
    };
    auto next = logs.begin();
    junction::for_each_assignment(scope, sizes, set, [&] {
      for (const double log : log_factor(step, graph_.factors[block.factors[factor]]).lanes)
        *next++ = log * step.inverse_temperature;
      ++entries;
    });
  };
  UnfilledVector<double> numbers(tree.entries() * chain_count);
  const BucketTree::Memory memory{numbers.data(), chain_count};
  static_cast<void>(tree.collect(BucketTree::Operation::Sum, memory, tabulate, {}));
  std::vector<std::uint32_t> values(variables.size() * chain_count);
  tree.sample(
      memory,
      [&](std::size_t variable, std::size_t lane) {
        return mix_hash(seed, variable * chain_count + (step.is_coupled ? 0 : lane));
      },
      values);
  for (const std::uint32_t local : order) {
    std::copy_n(&values[local * chain_count], chain_count, step.worlds[variables[local]].lanes.begin());
  }
  return static_cast<double>(entries * tuning::entry_work + variables.size() * tuning::bucket_work);
}

double Blocks::sweep(const Step& step, const RunControl& control) const {
  // Sums of whole numbers do not depend on their order.
  std::atomic<double> work = static_cast<double>(graph_.factors.size() * tuning::factor_work);
  const auto colours = partition_by_colour(step.seed);
  for (std::size_t colour = 0; colour < colours.size(); ++colour) {
    const std::vector<Block>& blocks = colours[colour];
    parallel_each(blocks.size(), colour == Colouring::serial_colour ? blocks.size() : 1,
                  [&](std::size_t block) {
                    if (!control.should_stop()) work += draw(step, blocks[block]);
                  });
  }
  return work;
}

}  // namespace credence::posterior
