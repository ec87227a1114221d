// Branch and bound over a rule's goals: each is met by a known atom or counted as missing, and the match that
// misses the fewest wins.
#include "explain/rule_misses.hpp"

#include <optional>
#include <unordered_map>

#include "credence/atomspace/content_order.hpp"
#include "credence/atomspace/variables.hpp"
#include "credence/rules/formulas.hpp"
#include "credence/rules/logic/partial_match.hpp"
#include "credence/rules/logic/reader.hpp"
#include "credence/rules/rulebook.hpp"
#include "tuning.hpp"

namespace credence {
namespace {

/// Asks for each pattern once, and counts the runs.
class KnownCache {
 public:
  KnownCache(const logic::Values& values, const KnownMatches& known) : values_(values), known_(known) {}

  [[nodiscard]] std::size_t runs() const { return runs_; }

  const std::vector<AtomId>& matching(AtomId pattern) {
    const auto [entry, is_new] = found_.try_emplace(pattern);
    if (is_new) entry->second = find(pattern);
    return entry->second;
  }

 private:
  std::vector<AtomId> find(AtomId pattern) {
    if (values_.space().has_evidence(pattern) && !has_free_variables(values_.space(), pattern))
      return {pattern};
    ++runs_;
    try {
      std::vector<AtomId> atoms = known_(pattern);
      sort_by_content(values_.space(), atoms);
      return atoms;
    } catch (const Error&) {
      // A clause may need an argument that only a missing goal would have bound.
      return {};
    }
  }

  const logic::Values& values_;
  const KnownMatches& known_;
  std::unordered_map<AtomId, std::vector<AtomId>> found_;
  std::size_t runs_ = 0;
};

class MissFinder final : public logic::PartialMatcher {
 public:
  MissFinder(const logic::RuleSet& rules, const logic::Rule& rule, std::span<const AtomId> names,
             KnownCache& known)
      : PartialMatcher(rules, rule, names), known_(known) {}

  /// Nothing if the head does not fit.
  [[nodiscard]] const std::optional<NearMiss>& best() const { return best_; }

 private:
  std::vector<AtomId> candidates(const logic::Goal& /*goal*/, AtomId pattern) override {
    return known_.matching(pattern);
  }

  [[nodiscard]] bool may_go_without(const logic::Goal& /*goal*/, bool /*was_met*/) const override {
    return true;
  }

  [[nodiscard]] bool gives_up() const override {
    if (known_.runs() >= chainer_tuning::runs_per_question || steps() >= chainer_tuning::steps_per_rule)
      return true;
    return best_ && (missing().size() >= fewest_missing_ ||
                     known_.runs() - first_run_ >= chainer_tuning::runs_per_rule);
  }

  void visit(const Goals& untried) override {
    NearMiss miss{.statement = rule().statement};
    for (const Met& one : met()) miss.present.push_back(one.atom);
    for (const logic::Goal* goal : missing()) miss.missing.push_back(instance_of(*goal));
    // Where all else is there, what stands in the way is something that had to be absent.
    for (const logic::Goal* goal : missing().empty() ? untried : Goals()) {
      if (goal->kind != logic::Goal::Kind::Absent || !rules()[goal->relation].signature.holds_atoms())
        continue;
      const std::vector<AtomId>& found = known_.matching(instance_of(*goal));
      const logic::Values& values = rules().values();
      if (!found.empty())
        miss.missing.push_back(values.link(values.space().add_type("Absent"), {found.data(), 1}));
    }
    best_ = std::move(miss);
    fewest_missing_ = missing().size();
  }

  KnownCache& known_;
  std::size_t first_run_ = known_.runs();
  std::optional<NearMiss> best_;
  std::size_t fewest_missing_ = 0;  ///< its goals that are unmet, apart from absences
};

RuleId rule_for(const AtomSpace& space, AtomId statement) {
  if (statement == AtomId::none) return scalar::id_of<scalar::Connectives>();
  return id_of(space.type(statement) == Type::Equivalence ? WorldsRule::Equivalence
                                                          : WorldsRule::Instantiation);
}

}  // namespace

std::vector<NearMiss> misses_of_rules(const logic::RuleSet& rules, AtomId question,
                                      const KnownMatches& known) {
  logic::RuleSet extended(&rules);
  const logic::Question asked = logic::read_question(extended, question);
  const bool is_compound = extended[asked.relation].signature.form == logic::Signature::Form::Auxiliary;
  KnownCache atoms(rules.values(), known);
  std::vector<NearMiss> misses;
  for (const logic::Rule* rule : extended[asked.relation].rules) {
    if (atoms.runs() >= chainer_tuning::runs_per_question) break;
    const bool may_conclude = rule->concludes && (rule->is_rate || !rule->prevents);
    if (!may_conclude && !is_compound) continue;
    const std::vector<AtomId> names =
        is_compound ? asked.variables : logic::variables_of_rule(rules.values(), rule->statement);
    MissFinder finder(extended, *rule, names, atoms);
    finder.match(asked.arguments);
    std::optional<NearMiss> miss = finder.best();
    // A question that lacks only itself needs no note.
    if (!miss || (is_compound && miss->present.empty() && miss->missing == std::vector{question})) continue;
    miss->rule = rule_for(rules.values().space(), miss->statement);
    misses.push_back(*std::move(miss));
  }
  return misses;
}

}  // namespace credence
