// Counts the near copies of classes, through the things that they share.
#include "concept/class_prior.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "tuning.hpp"

namespace credence::concepts {

ClassPrior::ClassPrior(const Taxonomy& taxonomy)
    : taxonomy_(taxonomy), holders_(taxonomy.size()), copies_(taxonomy.size()) {
  constexpr std::size_t work_of_a_visit = 50;
  std::vector<std::pair<std::uint64_t, Node>> classes;
  double all_uses = 0;
  for (Node node = 0; node < taxonomy.size(); ++node) {
    if (taxonomy.is_leaf(node)) continue;
    classes.emplace_back(taxonomy.hash(node), node);
    all_uses += taxonomy.uses(node);
  }
  things_ = static_cast<double>(taxonomy.size() - classes.size());
  std::ranges::sort(classes);
  for (std::size_t work = 0; work < tuning::prior_work && witnesses_.size() < classes.size();) {
    const auto witness = static_cast<std::uint32_t>(witnesses_.size());
    double& size = sizes_.emplace_back();
    for (const Node node : taxonomy.below(witnesses_.emplace_back(classes[witness].second))) {
      work += work_of_a_visit + 2 * holders_[node].size();
      if (!taxonomy.is_leaf(node)) continue;
      holders_[node].push_back(witness);
      ++size;
    }
  }
  classes_per_witness_ = static_cast<double>(classes.size()) / static_cast<double>(witnesses_.size());
  shared_.resize(witnesses_.size());

  double witnessed_uses = 0;
  for (const Node node : witnesses_) {
    witnessed_uses += taxonomy.uses(node);
    all_weight_ += taxonomy.uses(node) / copies_of(node);
  }
  all_weight_ *= all_uses / witnessed_uses;
}

double ClassPrior::bits(Node node) {
  return std::max(std::log2(all_weight_ * copies_of(node) / taxonomy_.uses(node)), 0.0);
}

double ClassPrior::copies_of(Node node) {
  if (copies_[node] > 0) return copies_[node];
  std::vector<std::uint32_t> met;
  double size = 0;
  for (const Node member : taxonomy_.below(node)) {
    size += taxonomy_.is_leaf(member) ? 1 : 0;
    for (const std::uint32_t witness : holders_[member]) {
      if (shared_[witness]++ == 0) met.push_back(witness);
    }
  }
  // In fixed point, so that the order of the terms does not matter.
  constexpr double unit = 1U << 30U;
  std::int64_t others = 0;
  for (const std::uint32_t witness : met) {
    const double other = sizes_[witness];
    const double covariance = things_ * std::exchange(shared_[witness], 0) - size * other;
    if (covariance <= 0 || witnesses_[witness] == node) continue;
    others += static_cast<std::int64_t>(unit * covariance * covariance /
                                        (size * (things_ - size) * (other * (things_ - other))));
  }
  return copies_[node] = 1 + classes_per_witness_ * static_cast<double>(others) / unit;
}

}  // namespace credence::concepts
