// The options have been held to their ranges, so each fits its narrower type.
#include "run_settings.hpp"

#include <algorithm>
#include <array>
#include <memory>

namespace credence {
namespace {

template <class Enum>
Enum enumerator_named(std::span<const std::string> names, const std::string& name) {
  return static_cast<Enum>(std::ranges::find(names, name) - names.begin());
}

}  // namespace

std::span<const std::string> dynamics_names() {
  static const std::array<std::string, 4> names{"gibbs", "revision", "dual", "plain"};
  return names;
}

std::span<const std::string> method_names() {
  static const std::array<std::string, 3> names{"auto", "exact", "sample"};
  return names;
}

RunControl with_timeout(RunControl control, const Options& options) {
  if (!options.timeout) return control;
  const auto deadline =
      std::chrono::steady_clock::now() +
      std::chrono::ceil<std::chrono::microseconds>(std::chrono::duration<double>(*options.timeout));
  control.deadline = std::min(control.deadline.value_or(deadline), deadline);
  return control;
}

ChainSettings chain_settings_of(const Options& options, const RunControl& control) {
  // As measured: the draws of its chains and its share of the plan, and its two histograms.
  constexpr std::size_t bytes_per_sampled_atom = 768;
  constexpr std::size_t bytes_per_bin = 16;
  const auto marginals_of = [&control](const ground::Program& program) -> Marginals {
    return [priors = std::make_shared<worlds::Priors>(program, control)](ground::Literal literal) {
      return priors->of(literal).value;
    };
  };
  return {.depth = static_cast<std::uint32_t>(options.depth.value_or(ChainSettings::any_depth)),
          .min_confidence = options.min_confidence,
          .max_atoms = options.max_atoms.value_or(0),
          .bytes_to_sample = options.sweeps != 0U ? bytes_per_sampled_atom + options.bins * bytes_per_bin : 0,
          .plain = enumerator_named<Dynamics>(dynamics_names(), options.dynamics) == Dynamics::Plain,
          .marginals_of = marginals_of};
}

worlds::Settings worlds_settings_of(const Options& options) {
  SampleSettings sampling{.seed = options.seed,
                          .bins = static_cast<std::uint32_t>(options.bins),
                          .dynamics = enumerator_named<Dynamics>(dynamics_names(), options.dynamics),
                          .fold_every = static_cast<std::uint32_t>(options.fold_every.value_or(0)),
                          .fold_weight = options.fold_weight,
                          .decay = options.decay};
  if (options.sweeps) sampling.sweeps = static_cast<std::uint32_t>(*options.sweeps);
  return {.approach = enumerator_named<worlds::Approach>(method_names(), options.method),
          .sampling = std::move(sampling)};
}

}  // namespace credence
