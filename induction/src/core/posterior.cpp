// Weighs models by their code lengths.
#include "credence/induction/posterior.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "credence/induction/code_length.hpp"

namespace credence {
namespace {

void assign_posteriors(std::vector<Model>& models) {
  std::vector<double> bits(models.size());
  std::ranges::transform(models, bits.begin(), &Model::bits);
  const std::vector<double> shares = posterior_of(bits);
  for (std::size_t index = 0; index < models.size(); ++index) models[index].posterior = shares[index];
}

std::vector<Model> best_first(std::vector<Model> models) {
  std::erase_if(models, [](const Model& model) { return model.bits() == impossible_bits; });
  // Bits still tell models apart where their posteriors have both underflowed.
  std::ranges::sort(models, {}, [](const Model& model) {
    return std::tuple<double, double, const std::string&>(-model.posterior, model.bits(), model.description);
  });
  return models;
}

}  // namespace

std::vector<double> posterior_of(std::span<const double> bits) {
  const double total = either_bits(bits);
  std::vector<double> shares(bits.size());
  if (total == impossible_bits) return shares;
  std::ranges::transform(bits, shares.begin(), [&](double own) { return std::exp2(total - own); });
  return shares;
}

std::vector<Model> rank_models(std::vector<Model> models) {
  assign_posteriors(models);
  return best_first(std::move(models));
}

std::vector<Model> rank_models(std::vector<Model> models, Model incompressible) {
  models.push_back(std::move(incompressible));
  assign_posteriors(models);
  Model merged = std::move(models.back());
  models.pop_back();
  const auto useless = [&](const Model& model) { return model.bits() >= merged.data_bits; };
  for (const Model& model : models) merged.posterior += useless(model) ? model.posterior : 0;
  merged.posterior = std::min(merged.posterior, 1.0);
  std::erase_if(models, useless);
  models.push_back(std::move(merged));
  return best_first(std::move(models));
}

}  // namespace credence
