#include "definitions/joint_audit.hpp"

#include "credence/atomspace/parallel.hpp"
#include "credence/rules/feasibility.hpp"

namespace credence {

std::vector<Surprise> surprises_by_models(const Inference& inference) {
  std::vector<Surprise> surprises;
  if (!inference.models) return surprises;
  const classes::ClassSets& sets = inference.models->sets();
  for (std::uint32_t set = 0; set < sets.all().size(); ++set) {
    const classes::JointModel* model = inference.models->if_fitted(set);
    if (model == nullptr) continue;
    const std::span<const classes::ToldLink> links = sets.all()[set].set->links();
    const std::size_t first = surprises.size();
    surprises.resize(first + links.size());
    constexpr std::size_t grain = 256;
    parallel_each(links.size(), grain, [&](std::size_t place) {
      const classes::ToldLink& link = links[place];
      TruthValue expected = model->expect(link.pair).value;
      const double chance = chance_of_gap(link.value, expected);
      const std::optional<classes::ClassLink> stated = classes::as_class_link(sets.space(), link.atom);
      if (stated && stated->is_complement) expected.strength = 1 - expected.strength;
      surprises[first + place] = {link.atom, sets.space().evidence(link.atom), expected, chance,
                                  chance < exception_chance};
    });
  }
  return surprises;
}

}  // namespace credence
