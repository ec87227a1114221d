#include "credence/rules/classes/joint_model.hpp"

#include "credence/atomspace/parallel.hpp"

namespace credence::classes {

const JointModel* Models::of(std::uint32_t set) const {
  Slot& slot = slots_[set];
  if (!slot.is_fitted) {
    const std::scoped_lock lock(slot.mutex);
    if (!slot.is_fitted) slot.model = fitter_(sets_->all()[set].set);
    slot.is_fitted = true;
  }
  return slot.model.get();
}

const JointModel* Models::if_fitted(std::uint32_t set) const {
  return slots_[set].is_fitted ? slots_[set].model.get() : nullptr;
}

void Models::fit_all() const {
  parallel_each(slots_.size(), 1,
                [&](std::size_t set) { std::ignore = of(static_cast<std::uint32_t>(set)); });
}

bool Models::absorbs(AtomId atom) const {
  const std::optional<LinkQuestion> link = sets_->read_link(atom);
  if (!link) return false;
  const std::vector<bool>& is_exit = sets_->all()[link->set].is_exit;
  if (is_exit[link->pair.second] || (link->pair.measure == Measure::Similarity && is_exit[link->pair.first]))
    return false;
  const JointModel* model = of(link->set);
  return model != nullptr && model->weight() == 1;
}

}  // namespace credence::classes
