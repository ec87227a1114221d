#include "definitions/logic.hpp"

#include <algorithm>
#include <map>

#include "credence/rules/feasibility.hpp"
#include "definitions/boolean_formula.hpp"
#include "search/pulse.hpp"

namespace credence {
namespace {

bool is_implication(const AtomSpace& space, AtomId atom) {
  return space.type(atom) == Type::Implication && space.children(atom).size() == 2;
}

/// Reads atoms into one Boolean formula, in which an atom that repeats is one leaf.
class FormulaReader {
 public:
  FormulaReader(const AtomSpace& space, Workshop& workshop) : space_(space), workshop_(workshop) {}

  /// A literal that is unknown reads as false, so the formula is a lower bound unless there are no
  /// `unknowns()`.
  Formula read(AtomId atom, bool is_negated = false) {
    const Type type = space_.type(atom);
    if (!is_connective(space_, atom) || (type != Type::Not && space_.has_evidence(atom)))
      return leaf(atom, is_negated);
    if (type == Type::Not) return read(space_.children(atom)[0], !is_negated);
    std::vector<Formula> members;
    for (const AtomId member : space_.children(atom)) members.push_back(read(member, is_negated));
    return gather((type == Type::And) != is_negated ? Formula::Kind::And : Formula::Kind::Or,
                  std::move(members));
  }

  /// Under a quantifier, an implication is the material one.
  Formula read_instance(AtomId atom) {
    if (!is_implication(space_, atom)) return read(atom);
    return gather(Formula::Kind::Or, {read(space_.children(atom)[0], true), read(space_.children(atom)[1])});
  }

  static Formula gather(Formula::Kind kind, std::vector<Formula> members) {
    Formula whole{kind};
    for (Formula& member : members) {
      if (!whole.add(std::move(member))) break;
    }
    return whole;
  }

  [[nodiscard]] std::size_t unknowns() const { return unknowns_; }

  Expression probability(const Formula& formula) {
    if (leaves_.size() > 1) relate_leaves();
    return probability_of(formula, std::move(leaves_));
  }

 private:
  /// What a link would have to join to relate two atoms, and the individual that they must both be about.
  using Topic = std::pair<AtomId, AtomId>;

  [[nodiscard]] std::vector<Topic> topics_of(AtomId atom) const {
    const std::span<const AtomId> parts = space_.children(atom);
    const Type type = space_.type(atom);
    std::vector<Topic> topics{{atom, AtomId::none}};
    if (parts.size() == 2 && type == Type::Evaluation) topics.emplace_back(parts[0], parts[1]);
    if (parts.size() == 2 && (type == Type::Member || type == Type::Inheritance))
      topics.emplace_back(parts[1], parts[0]);
    return topics;
  }

  Formula leaf(AtomId atom, bool is_negated) {
    const NodeId node = workshop_.obtain(atom);
    if (node == NodeId::none) {
      ++unknowns_;
      return Formula::truth(false);
    }
    const auto place = static_cast<std::uint32_t>(leaves_.size());
    const std::uint32_t leaf = leaf_of_.try_emplace({atom, AtomId::none}, place).first->second;
    if (leaf == place) {
      for (const Topic& topic : topics_of(atom)) leaf_of_.try_emplace(topic, place);
      leaves_.push_back({premise(node)});
      atoms_.push_back(atom);
    }
    return {Formula::Kind::Leaf, leaf, is_negated};
  }

  /// The asserted links that lead from a term. Many leaves share a term, such as their predicate.
  const std::vector<AtomId>& links_from(AtomId term) {
    const auto [entry, is_new] = links_from_.try_emplace(term);
    if (!is_new) return entry->second;
    for (const AtomId link : space_.incoming(term, Side::First, Tier::Stated)) {
      const bool relates = is_conditional(space_.type(link)) || is_symmetric(space_.type(link));
      if (relates && space_.children(link).size() == 2 && space_.has_evidence(link))
        entry->second.push_back(link);
    }
    return entry->second;
  }

  void relate_leaves() {
    for (std::uint32_t first = 0; first < atoms_.size(); ++first) {
      std::map<std::uint64_t, std::pair<AtomId, std::uint32_t>> links;
      for (const auto& [term, individual] : topics_of(atoms_[first])) {
        for (const AtomId link : links_from(term)) {
          const auto second = leaf_of_.find({space_.children(link)[1], individual});
          if (second != leaf_of_.end()) links.try_emplace(space_.hash(link), link, second->second);
        }
      }
      for (const auto& [hash, found] : links) relate(first, found.second, found.first);
    }
  }

  void relate(std::uint32_t first, std::uint32_t second, AtomId link) {
    const NodeId node = workshop_.obtain(link);
    std::vector<Leaf::Relation>& relations = leaves_[first].relations;
    if (node == NodeId::none || first == second ||
        std::ranges::count(relations, second, &Leaf::Relation::other) > 0)
      return;
    const Expression& a = leaves_[first].value;
    const Expression& b = leaves_[second].value;
    const Expression either = combine(Operator::Sum, {a, b});
    const Expression told =
        is_conditional(space_.type(link))
            ? combine(Operator::Product, {a, premise(node)})
            : combine(Operator::Ratio, {combine(Operator::Product, {either, premise(node)}),
                                        combine(Operator::Sum, {constant(1), premise(node)})});
    const Expression least = combine(Operator::Difference, {either, constant(1)});
    const Expression both = combine(Operator::Minimum, {combine(Operator::Maximum, {told, least}), a, b});
    relations.push_back({second, both});
    leaves_[second].relations.push_back({first, both});
  }

  const AtomSpace& space_;
  Workshop& workshop_;
  std::vector<Leaf> leaves_;
  std::vector<AtomId> atoms_;  ///< by leaf
  std::map<Topic, std::uint32_t> leaf_of_;
  std::map<AtomId, std::vector<AtomId>> links_from_;
  std::size_t unknowns_ = 0;
};

/// The visitor of a join over what is known so far.
struct InstanceCollector {
  Findings& findings;
  const Cell* body;
  Pulse pulse;
  const Clause* clause = nullptr;
  std::vector<AtomId> instances;
  AtomSpace::Inserter inserter{findings.program().space(), Tier::Derived};

  bool tick() {
    if (!pulse.beat()) findings.stop(*pulse.reason());
    return !pulse.reason();
  }
  [[nodiscard]] bool allows(const Bindings& bindings) const {
    return clause->allows(findings.program().space(), bindings);
  }
  [[nodiscard]] bool admits(std::size_t term, AtomId atom) const {
    return findings.meets(atom, clause->needs[term]);
  }
  static bool defers(std::size_t /*term*/, const Join<InstanceCollector>& /*join*/) { return false; }
  bool found(const Join<InstanceCollector>& join) {
    if (body->is_ground(join.bindings.bound))
      instances.push_back(add_instance(inserter, body, join.bindings));
    return instances.size() <= findings.derivations_left();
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
    Clause& clause = clauses_.emplace_back(clause_of(conjunction, Grade::Final));
    clause.set_variables(compiler.variables());
    program.plan(clause);
  }
}

std::vector<AtomId> OpenFormula::instances(Findings& findings, const RunControl& control) const {
  const AtomSpace& space = findings.program().space();
  const auto collect = [&](bool in_content_order) {
    InstanceCollector collector{findings, body_.root(), Pulse(control)};
    Join join(space, collector, in_content_order);
    for (const Clause& clause : clauses_) {
      collector.clause = &clause;
      join.start(clause.terms);
      if (!join.extend()) break;
    }
    return std::move(collector.instances);
  };
  std::vector<AtomId> instances = collect(false);
  if (instances.size() > findings.derivations_left()) {
    instances = collect(true);
    findings.stop(StopReason::AtomBudget);
  }
  std::ranges::sort(instances, {}, [&](AtomId atom) { return space.hash(atom); });
  instances.erase(std::unique(instances.begin(), instances.end()), instances.end());
  return instances;
}

std::optional<Defined> define_connective(const AtomSpace& space, Workshop& workshop, AtomId atom) {
  FormulaReader reader(space, workshop);
  const Formula formula = reader.read(atom);
  if (reader.unknowns() == 0)
    return Defined{scalar::id_of<scalar::Connectives>(), reader.probability(formula)};
  if (formula.is(false)) return std::nullopt;
  return Defined{.rule = scalar::id_of<scalar::OrIntroduction>(),
                 .expression = reader.probability(formula),
                 .is_final = false};
}

std::optional<Defined> define_quantifier(const AtomSpace& space, Workshop& workshop, Type quantifier,
                                         std::span<const AtomId> instances) {
  const bool is_universal = quantifier == Type::ForAll;
  FormulaReader reader(space, workshop);
  std::vector<Formula> members;
  for (const AtomId instance : instances) {
    const std::size_t unknowns = reader.unknowns();
    Formula member = reader.read_instance(instance);
    if (is_universal ? reader.unknowns() == unknowns : !member.is(false))
      members.push_back(std::move(member));
  }
  if (members.empty()) return std::nullopt;
  Defined defined{.rule = scalar::id_of<scalar::Quantifiers>(), .is_final = false};
  // One witness proves an Exists, but a ForAll is only as well tested as its instances are many.
  if (is_universal) defined.worth = static_cast<double>(members.size());
  defined.expression = reader.probability(
      FormulaReader::gather(is_universal ? Formula::Kind::And : Formula::Kind::Or, std::move(members)));
  return defined;
}

}  // namespace credence
