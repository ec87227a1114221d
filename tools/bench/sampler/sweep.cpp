// The speed of a sweep, with diagnostics on, beside JAGS, a scalar loop and a loop that only loads premises.
//
// A speed is in millions of derivations on one chain in a second.
// usage: sweep [ATOMS]    JAGS runs only beside the default size.
#include <fmt/ranges.h>

#include <random>

#include "bench.hpp"
#include "credence/atomspace/parallel.hpp"
#include "credence/atomspace/zeroed_array.hpp"
#include "jags.hpp"
#include "kernel.hpp"
#include "workload.hpp"

namespace credence::bench {
namespace {

/// Times each sweep after the first, and averages the work between sweeps into the quickest stretch of eight.
double sampler_speed(const Workload& workload, testing::HandMade& network, unsigned threads) {
  constexpr std::uint32_t stretch = 8;
  std::vector<std::chrono::steady_clock::time_point> ends;
  const RunControl control{.on_progress = [&](const Progress& progress) {
    if (progress.done > 0) ends.push_back(std::chrono::steady_clock::now());
  }};
  with_threads(threads, [&] { network.sample({.sweeps = 2 * stretch}, control); });
  // Every such stretch spans the middle of the run, where the sums of the first half are gathered.
  std::chrono::duration<double> quickest = std::chrono::hours(1);
  for (std::size_t sweep = stretch; sweep < ends.size(); ++sweep) {
    quickest = std::min<std::chrono::duration<double>>(quickest, ends[sweep] - ends[sweep - stretch]);
  }
  return workload.speed(chain_count * stretch, quickest.count());
}

/// One chain, with the same formulas and the standard library's gamma variates, and no diagnostics.
double scalar_speed(const Workload& workload) {
  std::vector<float> state = workload.told;
  std::mt19937_64 random(1);
  std::gamma_distribution<double> gamma;
  const auto draw = [&](double mean, double count) {
    const double x = gamma(random, decltype(gamma)::param_type(mean * count));
    return static_cast<float>(x / (x + gamma(random, decltype(gamma)::param_type((1 - mean) * count))));
  };
  const double seconds = best_seconds(3, [&] {
    for (std::size_t atom = 0; atom < workload.first_conclusion; ++atom) {
      state[atom] = draw(workload.told[atom], workload.count_of(atom));
    }
    for (std::size_t conclusion = 0; conclusion < workload.bases.size(); ++conclusion) {
      const double base = state[workload.bases[conclusion]];
      scalar::LiftMerge<double> merge(base);
      for (const auto& [ab, bc, b] : workload.premises_of(conclusion)) {
        merge.add(scalar::through<double>(state[b], base, state[ab], state[bc]), Polarity::Class, 1);
      }
      const std::size_t atom = workload.first_conclusion + conclusion;
      constexpr double count = told_count + estimate_count;
      state[atom] = draw(scalar::blend<double>(workload.told[atom], merge.estimate(), estimate_count / count,
                                               Monotonicity::None),
                         count);
    }
    keep(state);
  });
  return workload.speed(1, seconds);
}

/// Adds up each atom's premises on all chains, and stores the sum.
double load_only_speed(const Workload& workload) {
  const ZeroedArray<sampling::Draws> state(workload.told.size());
  const double seconds = best_seconds(4, [&] {
    for (std::size_t conclusion = 0; conclusion < workload.bases.size(); ++conclusion) {
      sampling::Draws sum = state[workload.bases[conclusion]];
      for (const auto& [ab, bc, b] : workload.premises_of(conclusion)) {
        for (std::size_t lane = 0; lane < chain_count; ++lane) {
          sum.lanes[lane] += state[ab].lanes[lane] + state[bc].lanes[lane] + state[b].lanes[lane];
        }
      }
      state[workload.first_conclusion + conclusion] = sum;
    }
    keep(state);
  });
  return workload.speed(chain_count, seconds);
}

/// Its time to compile is left out.
double jags_speed(const Workload& workload) {
  constexpr std::string_view model = R"(model {
    for (i in 1:first) { x[i] ~ dbeta(told[i] * count[i], (1 - told[i]) * count[i]) }
    for (i in 1:length(base)) {
      for (j in ((i - 1) * each + 1):(i * each)) {
        v[j] <- x[ab[j]] * x[bc[j]] +
                (1 - x[ab[j]]) * max(0, min(1, (x[base[i]] - x[b[j]] * x[bc[j]]) / (1 - x[b[j]])))
        raises[j] <- (max(0, v[j] - x[base[i]]) / max(1 - v[j], 1e-7))^2
        lowers[j] <- (max(0, x[base[i]] - v[j]) / max(v[j], 1e-7))^2
      }
      f[i] <- sqrt(sum(raises[((i - 1) * each + 1):(i * each)]))
      a[i] <- sqrt(sum(lowers[((i - 1) * each + 1):(i * each)]))
      alpha[i] <- n * told[first + i] + m * (x[base[i]] + f[i]) / (1 + f[i] + a[i])
      x[first + i] ~ dbeta(alpha[i], n + m - alpha[i])
    }
  })";
  std::string data = fmt::format("first <- {}\neach <- {}\nn <- {}\nm <- {}\n", workload.first_conclusion,
                                 derivations, told_count, estimate_count);
  const auto add_vector = [&](std::string_view name, std::size_t size, const auto& item) {
    std::vector<double> items;
    while (items.size() < size) items.push_back(item(items.size()));
    data += fmt::format("{} <- c({})\n", name, fmt::join(items, ","));
  };
  add_vector("told", workload.told.size(), [&](std::size_t atom) { return workload.told[atom]; });
  add_vector("count", workload.first_conclusion, [&](std::size_t atom) { return workload.count_of(atom); });
  add_vector("base", workload.bases.size(), [&](std::size_t atom) { return workload.bases[atom] + 1; });
  for (std::size_t place = 0; place < 3; ++place) {
    add_vector(std::array{"ab", "bc", "b"}[place], workload.premises.size(),
               [&](std::size_t derivation) { return workload.premises[derivation][place] + 1; });
  }
  const auto seconds_for = [&](std::size_t iterations) {
    return best_seconds(
        1, [&] { testing::run_jags(model, data, fmt::format("x[{}]", workload.told.size()), iterations); });
  };
  // Enough to outlast the compiling, whose time varies.
  constexpr std::size_t iterations = 1000;
  return workload.speed(iterations, seconds_for(iterations + 1) - seconds_for(1));
}

/// JAGS compiles a node for every operator, so the two meet on a smaller graph.
bool race_jags() {
  const Workload workload(2000);
  AtomSpace space;
  testing::HandMade network(space);
  build(workload, network);
  return report({"sweep of 2000 atoms", sampler_speed(workload, network, 1), "M/s", Better::Higher, "JAGS",
                 jags_speed(workload), 500});
}

/// The same premises, read by each of the other common rules and merges.
bool race_other_rules(const Workload& workload, testing::HandMade& network, double loads_alone) {
  using scalar::id_of;
  bool met = true;
  DerivationGraph& graph = network.sealed();
  for (const auto& [rule, merge] : {std::pair{id_of<scalar::Induction>(), Merge::Lift},
                                    {id_of<scalar::Abduction>(), Merge::Lift},
                                    {id_of<scalar::ReverseDeduction>(), Merge::Lift},
                                    {id_of<scalar::Deduction>(), Merge::Vote},
                                    {id_of<scalar::ModusPonens>(), Merge::Vote}}) {
    for (std::uint32_t id = 1; id < graph.node_limit(); ++id) {
      Node& node = graph[NodeId{id}];
      if (node.merge == Merge::None) continue;
      node.merge = merge;
      node.subject = node.base;
      for (Derivation& derivation : graph.derivations(node)) derivation.rule = rule;
    }
    const std::string what =
        "sweep by " + graph.rules()[rule].name + (merge == Merge::Vote ? ", no base rates" : "");
    met &= report(
        {what, sampler_speed(workload, network, 1), "M/s", Better::Higher, "loads alone", loads_alone, 0.5});
  }
  return met;
}

/// The same premises as the paths of a learned theory, each with a weight of its own.
bool race_theory(const Workload& workload, testing::HandMade& network, double loads_alone) {
  DerivationGraph& graph = network.sealed();
  InputPool& pool = graph.new_pool();
  for (std::uint32_t id = 1; id < graph.node_limit(); ++id) {
    Node& node = graph[NodeId{id}];
    if (node.merge == Merge::None) continue;
    std::vector<Input> inputs(4, Input::constant(0.5F));
    for (const Derivation& path : graph.derivations(node)) {
      const Operator side = index_of(path.inputs()[0].node()) % 4 == 0 ? Operator::Ratio : Operator::Product;
      inputs.insert(inputs.end(), {Input::of(side, path.input_count), Input::constant(0.5F),
                                   Input::constant(8), Input::constant(0.1F)});
      inputs.insert(inputs.end(), path.inputs().begin(), path.inputs().end());
    }
    Derivation& whole = graph.derivations(node).front();
    whole.rule = scalar::id_of<scalar::LearnedTheory>();
    whole.input_count = static_cast<std::uint32_t>(inputs.size());
    whole.first_input = pool.allocate(inputs.size()).data();
    std::ranges::copy(inputs, whole.first_input);
    node.merge = Merge::Single;
    node.merged_count = 1;
  }
  return report({"sweep by a learned theory", sampler_speed(workload, network, 1), "M/s", Better::Higher,
                 "loads alone", loads_alone, 0.5});
}

bool run(std::size_t atoms, bool with_jags) {
  const Workload workload(atoms);
  AtomSpace space;
  testing::HandMade network(space);
  build(workload, network);

  const std::string unit = "M/s";
  const double one = sampler_speed(workload, network, 1);
  const double two = sampler_speed(workload, network, 2);
  const std::string what = fmt::format("sweep of {} atoms", atoms);
  bool met = report({what + ", two threads", two, unit, Better::Higher, "one thread", one, 1.8});
  met &= report({what, one, unit, Better::Higher, "scalar loop", scalar_speed(workload), 8});
  const double loads_alone = load_only_speed(workload);
  met &= report({what, one, unit, Better::Higher, "loads alone", loads_alone, 0.5});

  SampleReport outcome;
  const double seconds = best_seconds(1, [&] { outcome = network.sample(); });
  report({fmt::format("default run: compile, {} sweeps, fold", outcome.sweeps), seconds, "s", Better::Lower});
  met &= race_other_rules(workload, network, loads_alone);
  met &= race_theory(workload, network, loads_alone);
  return (!with_jags || race_jags()) && met;
}

}  // namespace
}  // namespace credence::bench

int main(int argc, char** argv) {
  return credence::bench::run(argc > 1 ? std::stoul(argv[1]) : 1'000'000, argc == 1) ? 0 : 1;
}
