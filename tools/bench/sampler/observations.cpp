// Conditioning: Gibbs updates on grids, and all posteriors of Bayesian networks, exactly and by sampling.
//
// usage: observations [NETWORK.bif...]
// Without networks it runs the grids. NAME.json beside NAME.bif or NAME.bif.gz may give {"given": {VARIABLE:
// STATE}}.
#include <fstream>
#include <nlohmann/json.hpp>

#include "bench.hpp"
#include "credence/io/reader.hpp"
#include "credence/rules/bayesian_network.hpp"
#include "credence/sampler/worlds.hpp"
#include "observed_models.hpp"
#include "posterior/gibbs.hpp"

namespace credence::bench {
namespace {

constexpr double numbskull_updates = 2.3;  // millions a second
constexpr double grid_constraint = 0.4;

double million_updates_per_second(std::size_t side, unsigned threads) {
  const testing::ObservedModel grid = testing::constrained_grid(side, side, grid_constraint);
  const junction::FactorGraph graph(ground::Schedule(grid.program), grid.program.observations, grid.questions,
                                    posterior::sampled_gates);
  std::vector<junction::Test> questions;
  for (const ground::Literal cell : grid.questions) questions.push_back(graph.test_of(cell));
  const posterior::LaneModel model(graph, junction::StrengthValues(grid.program));
  const RunControl control;
  posterior::Gibbs gibbs({.model = model, .questions = questions, .control = control, .sweeps = 128});
  double worlds = 0;
  double seconds = 0;
  with_threads(threads, [&] {
    gibbs.burn_in();
    seconds = best_seconds(3, [&] { worlds = static_cast<double>(gibbs.run().worlds); });
  });
  return worlds * static_cast<double>(questions.size()) / seconds / 1e6;
}

double seconds_to_answer(const testing::ObservedModel& model, const worlds::Settings& settings, int runs,
                         worlds::Results& results) {
  double seconds = 0;
  with_threads(1, [&] {
    seconds =
        best_seconds(runs, [&] { results = worlds::answer(model.program, model.questions, settings, {}); });
  });
  return seconds;
}

bool run_grids() {
  const double one = million_updates_per_second(316, 1);
  bool met = report(
      {"Gibbs updates, 100,000 variables", one, "M/s", Better::Higher, "numbskull", numbskull_updates, 50});
  met &= report({"  on two threads", million_updates_per_second(316, 2), "M/s", Better::Higher, "one thread",
                 one, 1.8});
  worlds::Results results;
  const worlds::Settings settings{.sampling = {.sweeps = 128}};
  const double small =
      seconds_to_answer(testing::constrained_grid(316, 316, grid_constraint), settings, 1, results);
  report({"All posteriors of 100,000, in 128 sweeps", small, "s", Better::Lower});
  const double large =
      seconds_to_answer(testing::constrained_grid(1000, 1000, grid_constraint), settings, 1, results);
  return report({"  of a million", large, "s", Better::Lower, "ten times that", 10 * small, 0.8}) && met;
}

testing::ObservedModel load_network(const std::string& path) {
  AtomSpace space;
  Reader(space).load_file(path);
  std::ifstream observations(path.substr(0, path.rfind(".bif")) + ".json");
  const nlohmann::json given =
      observations ? nlohmann::json::parse(observations).at("given") : nlohmann::json::object();
  testing::ObservedModel model;
  for (const NetworkVariable& variable : read_bayesian_network(space)) {
    const auto states = model.variable(variable.states.size(), variable.table);
    const auto seen = given.find(space.name(variable.predicate));
    for (std::size_t state = 0; state < states.size(); ++state) {
      if (seen != given.end() && *seen == space.name(variable.states[state])) model.observe(states[state]);
      model.questions.push_back(states[state]);
    }
  }
  return model;
}

bool run_network(const std::string& path) {
  const testing::ObservedModel model = load_network(path);
  worlds::Results exact;
  const double exact_seconds = seconds_to_answer(model, {}, 2, exact);
  const bool is_exact = exact.worlds == 0;
  report({fmt::format("{}, {}", path.substr(path.rfind('/') + 1), is_exact ? "exact" : "too wide"),
          exact_seconds, "s", Better::Lower});
  worlds::Results sampled;
  const double seconds = seconds_to_answer(model, {.approach = worlds::Approach::Sample}, 1, sampled);
  const bool met = report({.what = fmt::format("  sampled in {} worlds", sampled.worlds),
                           .value = seconds,
                           .unit = "s",
                           .better = Better::Lower,
                           .target = 5});
  double worst = 0;
  for (std::size_t question = 0; question < model.questions.size(); ++question) {
    worst = std::max(worst, std::abs(sampled.estimates[question].value.strength -
                                     exact.estimates[question].value.strength));
  }
  return report({.what = fmt::format("  worst miss, with standard errors to {:.4f}", sampled.worst_error),
                 .value = worst,
                 .better = Better::Lower,
                 .target = 0.02}) &&
         met;
}

}  // namespace
}  // namespace credence::bench

int main(int count, char** arguments) {
  bool met = count > 1 || credence::bench::run_grids();
  for (int index = 1; index < count; ++index) met &= credence::bench::run_network(arguments[index]);
  return met ? 0 : 1;
}
