// The verbs of a KnowledgeBase that tell how a job may be dealt out to many machines.
#include "base_state.hpp"
#include "credence/rules/logic/key_split.hpp"

namespace credence {

std::vector<TableRelation> KnowledgeBase::table_relations(std::string_view key) const {
  const auto reading = state_->hold_atoms();
  AtomSpace& space = *state_->space;
  std::vector<TableRelation> relations;
  for (const auto& [signature, stated] :
       logic::stated_relations(space, space.add_node(Type::Concept, key, Tier::Derived))) {
    TableRelation& relation = relations.emplace_back();
    relation.type = space.type_name(signature.type);
    if (signature.head != AtomId::none) relation.predicate = space.name(signature.head);
    for (std::uint32_t column = 0; column < signature.arity; ++column)
      relation.holds_key.push_back(!stated.has_shared_facts && stated.key_columns.contains(column));
  }
  return relations;
}

void KnowledgeBase::check_split(const Questions& questions, std::string_view key, const Options& options) {
  State::Moment moment(*state_, options, {});
  moment.run().check_split(moment.parse(questions),
                           state_->space->add_node(Type::Concept, key, Tier::Derived));
}

std::map<std::string, double> KnowledgeBase::effort_by_relation(const Options& options) const {
  credence::validate(Settings{{}, options});
  const auto reading = state_->hold_atoms();
  return credence::effort_by_relation(
      *state_->space,
      {.seed = options.seed, .effort = options.effort, .heads = options.heads, .excluded = options.exclude});
}

}  // namespace credence
