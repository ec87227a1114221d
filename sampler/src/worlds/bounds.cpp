// A proof is a product of strengths, so it gets its count as any circuit does.
#include "bounds.hpp"

#include <algorithm>

#include "job.hpp"

namespace credence::worlds {

Bounds::Bounds(const ground::Schedule& schedule)
    : schedule_(schedule), proofs_(schedule), circuit_(schedule.program()), first_order_(circuit_) {}

Estimate Bounds::estimate_of(ground::Literal literal) {
  const double count = first_order_.value_of(wire_of(literal.event())).count;
  return {.value = {proofs_.of(literal).probability(), count}, .method = Method::Bound};
}

double Bounds::corrected(ground::Literal literal, double probability) {
  const ground::Proof proof = proofs_.of(ground::Literal(literal.event()));
  if (!proof.is_bound) return probability;
  return literal.is_negated() ? std::min(probability, 1 - proof.probability())
                              : std::max(probability, proof.probability());
}

TruthValue Bounds::doubted(ground::Literal literal, TruthValue value) {
  const double doubt = proofs_.of(literal).doubt;
  if (doubt > 0) value.count = 1 / (1 / value.count + doubt);
  return value;
}

exact::Wire Bounds::wire_of(ground::EventId root) {
  const ground::Program& program = schedule_.program();
  wires_.resize(program.events.size());
  for (std::vector stack{root}; !stack.empty();) {
    const ground::EventId event = stack.back();
    std::optional<exact::Wire>& wire = wires_[index_of(event)];
    const ground::Proof proof = proofs_.of(ground::Literal(event));
    if (!wire && proof.derivation == ground::Proof::no_derivation) {
      const bool is_coin =
          proof.exists() && program.choices[program[event].first].table == ground::Choice::no_table;
      wire = is_coin ? circuit_.strength(program.strength_of(event)) : exact::zero.negated_if(proof.exists());
    }
    if (wire) {
      stack.pop_back();
      continue;
    }
    const ground::Derivation& derivation = program.derivations[proof.derivation];
    const auto for_each_premise = [&](const auto& visit) {
      for (const ground::Literal literal : program.literals_of(derivation)) {
        if (!literal.is_negated() || schedule_.component_of(literal.event()) != schedule_.component_of(event))
          visit(literal, wires_[index_of(literal.event())]);
      }
    };
    for_each_premise([&](ground::Literal literal, const auto& premise) {
      if (!premise) stack.push_back(literal.event());
    });
    if (stack.back() != event) continue;
    wire = circuit_.strength(derivation.strength);
    for_each_premise([&](ground::Literal literal, const auto& premise) {
      wire = circuit_.both(premise->negated_if(literal.is_negated()), *wire);
    });
  }
  return *wires_[index_of(root)];
}

bool has_crisp_doubt(const ground::Program& program) {
  return std::ranges::any_of(program.strengths, [](const ground::Strength& strength) {
    return strength.is_crisp() && strength.value.count != certain;
  });
}

void answer_with_bounds(const Job& job, std::span<const std::uint32_t> questions) {
  if (questions.empty()) return;
  Bounds bounds(job.schedule);
  for (const std::uint32_t question : questions)
    job.estimate(question) = bounds.estimate_of(job.part.questions[question]);
}

}  // namespace credence::worlds
