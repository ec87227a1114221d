#include "run/hints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "credence/io/brief.hpp"
#include "credence/rules/positions.hpp"
#include "run/grounding_context.hpp"

namespace credence {
namespace {

// A hint must cost little, so it looks at a few facts, and not far behind each.
constexpr std::size_t most_tried_facts = 16;
constexpr std::size_t most_grounds = 1024;

/// The relations that the rules of this one read, directly or through others.
std::set<logic::Signature> relations_behind(const logic::RuleSet& rules, logic::RelationId relation) {
  std::vector<logic::RelationId> read;
  for (const logic::Rule* rule : rules[relation].rules) {
    for (const logic::Goal& goal : rule->body) {
      if (goal.has_relation()) read.push_back(goal.relation);
    }
  }
  std::set<logic::Signature> signatures;
  for (const logic::RelationId one : rules.behind(read)) signatures.insert(rules[one].signature);
  return signatures;
}

bool follows_from_any(const Program& program, AtomId fact, const std::unordered_set<AtomId>& causes,
                      const RunControl& control) try {
  logic::RuleSet rules(&program.user_rules().rules());
  const logic::Question question = read_question(rules, fact);
  const grounding::Grounder grounder(rules, {.questions = {&question}},
                                     grounding_context(program, {.max_atoms = most_grounds}), control);
  const grounding::Database& database = grounder.database();
  AtomSpace::Inserter inserter(program.space(), Tier::Derived);
  bool follows = false;
  database.for_each_record([&](grounding::Word /*event*/, std::uint32_t position) {
    const grounding::Record record = database.record(position);
    for (const grounding::Word premise : record.premises()) {
      const auto [derived, row] =
          grounding::is_stated(premise) ? grounding::Database::Place{} : database.place_of(premise);
      const AtomId atom = derived != nullptr && derived->holds_atoms()
                              ? database.atom_of(inserter, *derived, row)
                          : grounding::is_stated(premise) ? grounding::stated_atom(premise)
                                                          : AtomId::none;
      follows = follows || (record.rule() != nullptr && causes.contains(atom));
    }
  });
  return follows;
} catch (const Error&) {
  return false;  // a fault in rules that the question does not need is not its concern
}

}  // namespace

std::optional<Warning> hint_to_observe(const Program& program, const Inference& inference,
                                       const RunControl& control) {
  const AtomSpace& space = program.space();
  const logic::RuleSet& rules = program.user_rules().rules();
  std::vector<logic::RelationId> effects;
  for (std::size_t place = 0; place < rules.size(); ++place) {
    const logic::Relation& relation = rules[static_cast<logic::RelationId>(place)];
    if (relation.signature.holds_atoms() && !relation.rules.empty() && effects.size() < most_tried_facts &&
        has_facts(space, relation.signature))
      effects.push_back(static_cast<logic::RelationId>(place));
  }
  if (effects.empty() || !inference.worlds->observations.empty()) return std::nullopt;

  std::unordered_set<AtomId> causes;
  std::set<logic::Signature> asked;
  for (const Matches& found : inference.answers) {
    for (const Match& match : std::span(found.matches).first(std::min(found.matches.size(), most_grounds))) {
      if (space.evidence(match.atom).strength == 1) continue;
      causes.insert(match.atom);
      asked.insert(logic::signature_of(space, match.atom));
    }
  }
  if (causes.empty()) return std::nullopt;
  std::size_t tried = 0;
  for (const logic::RelationId effect : effects) {
    const logic::Signature& signature = rules[effect].signature;
    const std::set<logic::Signature> behind = relations_behind(rules, effect);
    // The stated facts of a recursive relation are its base cases.
    if (behind.contains(signature) ||
        std::ranges::none_of(asked, [&](const logic::Signature& one) { return behind.contains(one); }))
      continue;
    const grounding::Table& facts = *program.user_rules().facts().rows(signature).table;
    for (std::uint32_t row = 0; row < facts.size() && tried < most_tried_facts; ++row) {
      const AtomId fact = grounding::stated_atom(facts.row(row)[facts.arity()]);
      if (space.evidence(fact).strength != 1) continue;
      ++tried;
      if (!follows_from_any(program, fact, causes, control)) continue;
      return Warning{fmt::format("{0} is stated, which does not move its causes; to observe it, remove it "
                                 "here and add --given '{0}'",
                                 to_brief(space, fact)),
                     position_of(space, fact)};
    }
  }
  return std::nullopt;
}

}  // namespace credence
