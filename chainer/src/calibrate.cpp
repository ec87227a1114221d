#include "calibrate.hpp"

#include "search/findings.hpp"
#include "search/goals.hpp"

namespace credence {
namespace {

/// Finds the derivations of asserted atoms from asserted premises. It is the visitor of its own join.
class OneStepSearch {
 public:
  explicit OneStepSearch(Findings& findings)
      : findings_(findings),
        program_(findings.program()),
        space_(program_.space()),
        pool_(findings.graph().new_pool()),
        join_(space_, *this, sieve_) {}

  [[nodiscard]] bool is_spent() const { return total_steps_ > most_steps; }

  /// Adds all derivations of the atom, or none if that takes too long. Returns whether it added any.
  bool derive(AtomId atom) {
    atom_ = atom;
    steps_ = 0;
    drafts_.clear();
    make_goal(space_, atom, goal_);
    const auto extend = [&] {
      if (allows(join_.bindings)) join_.extend();
    };
    program_.by_conclusion().visit(space_, atom, [&](const Clause* clause) {
      if (clause->grade > Grade::Chained) return;
      clause_ = clause;
      join_.start(clause->terms, Tier::Stated);
      bind_to_goal(space_, clause->conclusion.root(), goal_.root(), join_.bindings, std::cref(extend));
    });
    total_steps_ += std::min(steps_, most_steps_per_atom);
    if (steps_ > most_steps_per_atom) return false;
    for (const Draft& draft : drafts_) findings_.commit(draft);
    return !drafts_.empty();
  }

  bool tick() { return ++steps_ <= most_steps_per_atom; }
  [[nodiscard]] bool allows(const Bindings& bindings) const { return clause_->allows(space_, bindings); }
  bool admits(std::size_t term, AtomId atom) { return findings_.admits(atom, clause_->needs[term]); }
  static bool defers(std::size_t /*term*/, const Join<OneStepSearch>& /*join*/) { return false; }

  bool found(const Join<OneStepSearch>& join) {
    const Cell* conclusion = clause_->conclusion.root();
    if (!conclusion->is_ground(join.bindings.bound)) return true;
    if (find_instance(space_, conclusion, join.bindings) != atom_) return true;
    findings_.add_context(*clause_, join.bindings, atom_, [](NodeId /*rate*/) {});
    Draft draft = findings_.draft(*clause_, join.matched, join.bindings, pool_);
    draft.atom = atom_;
    if (findings_.appraise(draft)) drafts_.push_back(draft);
    steps_ += steps_per_derivation;
    return tick();
  }

 private:
  static constexpr std::size_t most_steps = std::size_t{1} << 20U;
  static constexpr std::size_t most_steps_per_atom = most_steps / 64;
  static constexpr std::size_t steps_per_derivation = 16;

  Findings& findings_;
  const Program& program_;
  AtomSpace& space_;
  InputPool& pool_;
  Sieve sieve_;
  Join<OneStepSearch> join_;
  Pattern goal_;
  AtomId atom_ = AtomId::none;
  const Clause* clause_ = nullptr;
  std::vector<Draft> drafts_;
  std::size_t steps_ = 0;
  std::size_t total_steps_ = 0;
};

}  // namespace

Calibration calibrate(const Program& program) {
  if (program.survey().sample.size() < fewest_to_fit) return {};
  const Premises none;
  Findings findings(program, {}, {}, none, Fill::Sparse);
  OneStepSearch search(findings);
  std::vector<NodeId> derived;
  for (const AtomId atom : program.survey().sample) {
    if (search.is_spent()) break;
    if (search.derive(atom)) derived.push_back(findings.graph().find(atom));
  }
  if (derived.size() < fewest_to_fit) return {};
  findings.seal();
  return fit_calibration(findings.graph(), program.space(), derived);
}

}  // namespace credence
