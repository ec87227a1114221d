#include "run/grounding_context.hpp"

#include "program/seam.hpp"
#include "tuning.hpp"

namespace credence {

grounding::Context grounding_context(const Program& program, const ChainSettings& settings,
                                     grounding::Estimator estimator) {
  const Capacity capacity = program.capacity();
  const std::size_t conclusions = settings.max_atoms != 0 ? settings.max_atoms : capacity.conclusions;
  const bool reads_pln = static_cast<bool>(estimator);
  return {
      .facts = program.user_rules().facts(),
      .budget = {.conclusions = settings.max_atoms != 0 ? std::optional(conclusions) : std::nullopt,
                 .bytes = capacity.bytes,
                 .atoms = chainer_tuning::atoms_per_conclusion * conclusions + chainer_tuning::spare_atoms,
                 .depth = settings.depth != ChainSettings::any_depth ? std::optional(settings.depth)
                                                                     : std::nullopt,
                 .tallest = program.statistics().tallest},
      .certain_proofs =
          settings.cites_grounds ? grounding::CertainProofs::All : grounding::CertainProofs::None,
      .is_estimated =
          [&program, reads_pln](const logic::Signature& signature) {
            return reads_pln && is_estimated(program, signature);
          },
      .estimator = std::move(estimator)};
}

}  // namespace credence
