#include "definitions/open_formula.hpp"

#include <algorithm>
#include <atomic>

#include "credence/atomspace/lookahead.hpp"
#include "search/pulse.hpp"

namespace credence {
namespace {

/// The visitor of a join over what is known so far.
struct InstanceCollector {
  const Findings& findings;
  const Clause& clause;
  const Cell* body;
  std::vector<AtomId>& instances;
  std::size_t most;
  Pulse pulse;
  AtomSpace& space = findings.program().space();
  AtomSpace::Inserter inserter{space, Tier::Derived};

  bool tick() { return pulse.beat() && instances.size() <= most; }
  [[nodiscard]] bool allows(const Bindings& bindings) const { return clause.allows(space, bindings); }
  [[nodiscard]] bool admits(std::size_t term, AtomId atom) const {
    // What no rule can conclude has not been sought, so it may have no node yet.
    if (!clause.needs[term].is_derivable) return space.has_evidence(atom) && !has_free_variables(space, atom);
    return findings.meets(atom, clause.needs[term]);
  }
  static bool defers(std::size_t /*term*/, const Join<InstanceCollector>& /*join*/) { return false; }
  bool found(const Join<InstanceCollector>& join) {
    if (!body->is_ground(join.bindings.bound)) return true;
    instances.push_back(add_instance(inserter, body, join.bindings));
    return tick();
  }
};

}  // namespace

OpenFormula::OpenFormula(const Program& program, AtomId declaration, AtomId body) {
  const AtomSpace& space = program.space();
  PatternCompiler compiler(space);
  compiler.enter(declaration);
  body_ = compiler.compile(body);
  const auto conditions = [&](AtomId formula) { return conditions_of(space, compiler, formula); };
  const std::span<const AtomId> parts = space.children(body);
  for (const Conjunction& conjunction :
       is_implication(space, body) ? conjoin(conditions(parts[0]), conditions(parts[1])) : conditions(body)) {
    if (std::ranges::all_of(conjunction, &Literal::is_comparison)) continue;
    Clause& clause = clauses_.emplace_back(clause_of(conjunction, Grade::Final));
    clause.set_variables(compiler.variables());
    program.plan(clause);
  }
}

std::vector<AtomId> OpenFormula::instances(Findings& findings, const RunControl& control,
                                           std::size_t most) const {
  const AtomSpace& space = findings.program().space();

  std::vector<std::vector<AtomId>> by_worker(worker_count());
  const auto collector = [&](const Clause& clause, std::vector<AtomId>& into) {
    return InstanceCollector{findings, clause, body_.root(), into, most, Pulse(control)};
  };
  for (const Clause& clause : clauses_) {
    parallel_join(space, clause.terms, [&](const auto& run) {
      // Moved out meanwhile, so that workers do not write to one cache line.
      std::vector<AtomId> found = std::move(by_worker[worker_index()]);
      InstanceCollector visitor = collector(clause, found);
      run(visitor);
      by_worker[worker_index()] = std::move(found);
    });
  }
  std::vector<AtomId> all;
  for (const std::vector<AtomId>& some : by_worker) all.insert(all.end(), some.begin(), some.end());

  if (const std::optional<StopReason> reason = control.should_stop()) {
    findings.stop(*reason);
  } else if (all.size() > most) {
    // Which were found depends on the threads. Find as many as fit again, in a fixed order.
    all.clear();
    for (const Clause& clause : clauses_) {
      InstanceCollector visitor = collector(clause, all);
      Sieve sieve;
      Join join(space, visitor, sieve, true);
      join.start(clause.terms);
      join.extend();
    }
    findings.stop_soon(StopReason::AtomBudget);
  }
  parallel_sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

}  // namespace credence
