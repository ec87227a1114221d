// The speed of a sweep, with diagnostics on, beside JAGS, a scalar loop and a loop that only loads premises.
//
// A speed is in millions of derivations on one chain in a second.
// usage: sweep [ATOMS]
#include <fmt/format.h>

#include <random>

#include "bench.hpp"
#include "credence/atomspace/parallel.hpp"
#include "credence/atomspace/zeroed_array.hpp"
#include "jags.hpp"
#include "kernel.hpp"
#include "networks.hpp"

namespace credence::bench {
namespace {

constexpr std::size_t derivations = 10;
constexpr std::size_t layers = 10;
constexpr std::size_t atoms_per_rate = 100;
constexpr double told_count = 6;
constexpr double estimate_count = 4;
constexpr double rate_count = 1000;

/// Base rates, then layers of atoms with evidence. Past the first layer, each is the conclusion of deductions
/// from random atoms of earlier layers, merged against a base rate.
struct Workload {
  explicit Workload(std::size_t conclusion_count) {
    const std::size_t layer = conclusion_count / layers;
    rates = conclusion_count / atoms_per_rate;
    first_conclusion = rates + layer;
    std::mt19937 random(1);
    std::uniform_real_distribution<float> strength(0.2F, 0.6F);
    while (told.size() < first_conclusion + layer * layers) told.push_back(strength(random));
    const auto any = [&](std::size_t first, std::size_t count) {
      return static_cast<std::uint32_t>(first + random() % count);
    };
    for (std::size_t conclusion = 0; conclusion < layer * layers; ++conclusion) {
      const std::size_t earlier = (conclusion / layer + 1) * layer;
      bases.push_back(any(0, rates));
      for (std::size_t derivation = 0; derivation < derivations; ++derivation) {
        premises.push_back({any(rates, earlier), any(rates, earlier), any(0, rates)});
      }
    }
  }

  [[nodiscard]] double count_of(std::size_t atom) const { return atom < rates ? rate_count : told_count; }
  [[nodiscard]] auto premises_of(std::size_t conclusion) const {
    return std::span(premises).subspan(conclusion * derivations, derivations);
  }
  [[nodiscard]] double speed(std::size_t chain_sweeps, double seconds) const {
    return static_cast<double>(premises.size() * chain_sweeps) / seconds / 1e6;
  }

  std::size_t rates;
  std::size_t first_conclusion;
  std::vector<float> told;
  std::vector<std::uint32_t> bases;
  std::vector<std::array<std::uint32_t, 3>> premises;
};

void build(const Workload& workload, testing::HandMade& network) {
  std::vector<NodeId> nodes;
  for (const float strength : workload.told) {
    nodes.push_back(network.atom(std::to_string(nodes.size()), {strength, workload.count_of(nodes.size())}));
  }
  for (std::size_t conclusion = 0; conclusion < workload.bases.size(); ++conclusion) {
    std::vector<testing::Argued> argued;
    for (const auto& [ab, bc, b] : workload.premises_of(conclusion)) {
      argued.push_back({testing::deduction, {nodes[ab], nodes[bc], nodes[b]}});
    }
    network.derive(
        nodes[workload.first_conclusion + conclusion], argued,
        {.estimate_count = estimate_count, .merge = Merge::Lift, .base = nodes[workload.bases[conclusion]]});
  }
}

/// Times each sweep after the first, and averages the work between sweeps into the quickest stretch of eight.
double sampler_speed(const Workload& workload, testing::HandMade& network, unsigned threads) {
  constexpr std::uint32_t stretch = 8;
  std::vector<std::chrono::steady_clock::time_point> ends;
  const RunControl control{
      .on_progress = [&](const Progress&) { ends.push_back(std::chrono::steady_clock::now()); }};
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
        merge.add(scalar::through<double>(state[b], base, state[ab], state[bc]), Voice::Class, 1);
      }
      const std::size_t atom = workload.first_conclusion + conclusion;
      constexpr double count = told_count + estimate_count;
      state[atom] = draw(
          scalar::blend<double>(workload.told[atom], merge.estimate(), estimate_count / count, Pull::Both),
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
        2, [&] { testing::run_jags(model, data, fmt::format("x[{}]", workload.told.size()), iterations); });
  };
  constexpr std::size_t iterations = 200;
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

bool run(std::size_t atoms) {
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
  met &= report({what, one, unit, Better::Higher, "loads alone", load_only_speed(workload), 0.5});

  SampleReport outcome;
  const double seconds = best_seconds(1, [&] { outcome = network.sample(); });
  report({fmt::format("default run: compile, {} sweeps, fold", outcome.sweeps), seconds, "s", Better::Lower});
  return race_jags() && met;
}

}  // namespace
}  // namespace credence::bench

int main(int argc, char** argv) {
  return credence::bench::run(argc > 1 ? std::stoul(argv[1]) : 1'000'000) ? 0 : 1;
}
