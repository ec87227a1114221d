// From code lengths to belief: each model weighs 2 to the minus its bits, and predictions mix over them all.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace credence {

/// One account of the data.
struct Model {
  std::string description;
  double model_bits = 0;
  double data_bits = 0;  ///< given the model
  double posterior = 0;

  [[nodiscard]] double bits() const { return model_bits + data_bits; }
};

/// The share of each of these code lengths in their mixture. All 0 where every one is impossible.
[[nodiscard]] std::vector<double> posterior_of(std::span<const double> bits);

/// The models with their posteriors, best first. Those that are impossible are left out.
[[nodiscard]] std::vector<Model> rank_models(std::vector<Model> models);

/// The same beside the model that sends the data as it is, in `incompressible.data_bits`. Models that do no
/// better than that merge into it: it takes their posterior, and they are left out.
[[nodiscard]] std::vector<Model> rank_models(std::vector<Model> models, Model incompressible);

}  // namespace credence
