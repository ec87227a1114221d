// Defines each event from its reasons. reasons.cpp gathers those.
#include "worlds/assembly.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "credence/atomspace/hash.hpp"

namespace credence::assembly {

using grounding::Schema;

Assembly::Assembly(const Program& program, const grounding::Database& database, const DerivationGraph& graph,
                   const Loops& loops, Worlds& worlds, Settings settings)
    : program_(program),
      space_(program.space()),
      database_(database),
      worlds_(worlds),
      settings_(settings),
      coins_(builder_, program.user_rules(), settings.cites, settings.repeats_instances),
      estimates_(builder_, coins_, program.user_rules(), graph, loops.ever_looping,
                 [this](AtomId atom) {
                   const std::optional<Word> event = event_of(atom);
                   return event ? std::optional(literal_of(*event)) : std::nullopt;
                 }),
      estimate_of_([this](AtomId atom) { return estimates_.value_of(atom); }),
      speaks_by_failing_([this](Word event, const Record& record) {
        return record.rule()->is_rate && base_rate_of_sole_condition(record) != AtomId::none &&
               base_rate_of(event) != AtomId::none;
      }),
      derivations_(database, loops, estimate_of_, speaks_by_failing_),
      notes_(database.event_limit()) {
  for (const grounding::DerivedTable& derived : database.tables()) {
    if (derived.holds_atoms()) tables_[derived.relation->signature] = &derived;
    has_open_answers_ = has_open_answers_ || !derived.shape.empty() || derived.call != 0;
  }
  // A derived event keeps its number.
  worlds.program.events.resize(database.event_limit());
  worlds.atom_of_event.resize(database.event_limit());
  ground::Poll poll(database.control());
  const auto for_each_event = [&](const auto& visit) {
    for (std::size_t event = index_of(grounding::always_event) + 1; event < database.event_limit(); ++event) {
      poll.step();
      visit(static_cast<Word>(event));
    }
  };
  bool has_revisions = false;
  for_each_event([&](Word event) {
    worlds.program.events[index_of(event)].key = key_of(event);
    if (settings.cites) worlds.atom_of_event[index_of(event)] = atom_of(event);
    has_revisions = has_revisions || has_statement_and_rules(event);
  });
  if (has_revisions) derivations_.merge_equivalent_facts();
  for_each_event([&](Word event) { define(event); });
  define_shadows();
}

Literal Assembly::literal_of(Word event) {
  if (grounding::is_stated(event)) return coins_.fact(grounding::stated_atom(event));
  return event == grounding::always_event ? ground::always : Literal(static_cast<EventId>(event));
}

GroundAtom Assembly::describe(AtomId atom, Word event) {
  GroundAtom described{atom, literal_of(event)};
  if (grounding::is_stated(event) || event == grounding::always_event) {
    described.is_asserted = space_.has_evidence(atom) && !coins_.is_outcome(atom);
    described.may_be_impossible = true;
    return described;
  }
  // A formula that is one literal is asked as that literal. So a fact and its Not sum to 1, even where
  // negation through a loop leaves them open.
  const std::span<const ground::Derivation> ways =
      worlds_.program.derivations_of(worlds_.program.events[index_of(event)]);
  if (!settings_.cites && logic::is_formula(space_, atom) && ways.size() == 1 && ways[0].literal_count == 1 &&
      ways[0].strength == StrengthId::sure)
    described.literal = worlds_.program.literals_of(ways[0])[0];
  described.is_asserted = notes_[index_of(event)].is_asserted;
  described.may_be_impossible = notes_[index_of(event)].may_be_impossible;
  if (const auto found = revised_.find(event); found != revised_.end()) {
    described.count = static_cast<float>(found->second.count);
    described.is_asserted = found->second == space_.evidence(atom);
  }
  if (worlds_.atom_of_event[index_of(event)] == AtomId::none) worlds_.atom_of_event[index_of(event)] = atom;
  return described;
}

std::optional<Literal> Assembly::by_rules(Word event) const {
  if (event == grounding::always_event) return ground::always;
  if (grounding::is_stated(event) || !notes_[index_of(event)].has_rules) return std::nullopt;
  const auto found = by_rules_.find(event);
  return found != by_rules_.end() ? found->second : Literal(static_cast<EventId>(event));
}

std::uint64_t Assembly::key_of(Word event) const {
  const auto [derived, row] = database_.place_of(event);
  if (derived == nullptr || derived->relation == nullptr) return 0;
  const logic::Relation& relation = *derived->relation;
  const AtomId head = relation.signature.head;
  std::uint64_t key = head != AtomId::none     ? space_.hash(head)
                      : relation.rules.empty() ? 0
                                               : relation.rules.front()->key;
  for (const Word column : std::span(derived->table.row(row), derived->table.arity()))
    key = mix_hash(key, space_.hash(column));
  return mix_hash(key, derived->table.arity() + (derived->call << 32U));
}

AtomId Assembly::atom_of(Word event) {
  if (grounding::is_stated(event)) return grounding::stated_atom(event);
  const auto [derived, row] = database_.place_of(event);
  return derived != nullptr && derived->holds_atoms()
             ? program_.user_rules().as_stated(database_.atom_of(inserter_, *derived, row))
             : AtomId::none;
}

std::optional<Word> Assembly::event_of(AtomId atom) const {
  const AtomId canonical = database_.values().canonical(atom);
  const logic::Signature signature = logic::signature_of(space_, canonical);
  const auto found = tables_.find(signature);
  if (found == tables_.end()) return std::nullopt;
  return grounding::event_in(found->second->table, columns_of(space_, signature, canonical).data());
}

bool Assembly::has_statement_and_rules(Word event) const {
  const std::span<const std::uint32_t> positions = derivations_.of(event);
  return positions.size() > 1 && std::ranges::any_of(positions, [&](std::uint32_t position) {
           const Record record = database_.record(position);
           return record.schema().origin == Schema::Origin::Fact &&
                  is_statement(grounding::stated_atom(record.premises()[0]));
         });
}

void Assembly::define(Word event) {
  Reasons& reasons = scratch_;
  gather(event, reasons);
  const auto target = static_cast<EventId>(event);
  const bool is_estimated =
      reasons.estimate != AtomId::none && (!reasons.has_rules || estimates_.is_revised(reasons.estimate));
  const bool is_fact_alone = !reasons.has_rules && reasons.strict.size() + reasons.statements.size() == 1 &&
                             !coins_.is_outcome(reasons.fact);
  const bool is_beyond_doubt =
      reasons.fact != AtomId::none && !reasons.is_opposed() && reasons.rates.empty() &&
      space_.evidence(reasons.fact) == TruthValue{1, certain} && !derivations_.is_merged(event);
  notes_[index_of(event)] = {.is_asserted = (is_fact_alone || is_beyond_doubt) &&
                                            !(is_estimated && estimates_.is_revised(reasons.estimate)),
                             .has_rules = reasons.has_rules,
                             .may_be_impossible = reasons.fact != AtomId::none || reasons.speaks_of_failing ||
                                                  is_estimated || derivations_.is_merged(event)};
  if (!is_estimated) return define_by_rules(target, event, reasons);

  std::optional<Literal> own;
  if (reasons.has_rules) {
    own = by_rules_[event] = Literal(builder_.add_event(mix_hash(key_of(event), 0)));
    define_by_rules(own->event(), event, reasons);
  }
  estimates_.define(target, reasons.estimate, own);
}

void Assembly::define_by_rules(EventId target, Word event, Reasons& reasons) {
  // Reasons for a statement of strength 1 have nothing to raise.
  const bool is_one_sided = !reasons.is_opposed() && reasons.rates.empty();
  if (!reasons.statements.empty() && is_one_sided &&
      ((reasons.strict.empty() && reasons.causes.empty()) || pooled(reasons.statements).strength == 1))
    reasons.strict.push_back({{statement_coin(std::exchange(reasons.statements, {}))}});
  if (!reasons.statements.empty()) return define_revised(target, event, reasons);

  if (is_one_sided) {
    reasons.causes.insert(reasons.causes.end(), reasons.strict.begin(), reasons.strict.end());
    const grounding::DerivedTable* derived = database_.place_of(event).derived;
    if (derived != nullptr && derived->relation != nullptr && derived->relation->counts_instances) {
      const auto instances = static_cast<double>(reasons.causes.size());
      reasons.causes = {
          {{builder_.any(0, reasons.causes)}, builder_.add_strength({1, instances}, key_of(event))}};
    }
    return builder_.define(target, reasons.causes);
  }
  builder_.define(target,
                  std::array{Conjunction{{conclusion_of(reasons, weigh(reasons, key_of(event)), event)}}});
}

/// Where an event without a statement holds.
Literal Assembly::conclusion_of(const Reasons& reasons, const Verdict& verdict, Word event) {
  if (settings_.cites && !reasons.strict.empty() && !reasons.strictly_against.empty())
    clashes_.emplace_back(atom_of(event),
                          builder_.all(builder_.any(0, reasons.strict), !verdict.not_ruled_out));
  // A fact that has only rates against it keeps what they leave.
  const bool has_only_objections =
      reasons.has_rate_against && reasons.strict.empty() && reasons.causes.empty() && reasons.rates.empty();
  return has_only_objections ? verdict.unprevented : verdict.supported;
}

Assembly::Verdict Assembly::weigh(const Reasons& reasons, std::uint64_t key) {
  const Literal ruled_out = builder_.any(mix_hash(key, 1), reasons.strictly_against);
  const Literal prevented = builder_.either(ruled_out, builder_.any(mix_hash(key, 2), reasons.against));
  const Literal proved = builder_.any(mix_hash(key, 3), reasons.strict);
  Literal caused = builder_.either(proved, builder_.any(mix_hash(key, 4), reasons.causes));
  if (!reasons.rates.empty()) {
    const EventId rated = builder_.add_event(mix_hash(key, 5));
    builder_.define(rated, reasons.rates, ground::Event::Kind::Logistic);
    caused = builder_.either(caused, Literal(rated));
  }
  const Literal supported = builder_.all(caused, !prevented);
  return {builder_.all(proved, !prevented), supported, reasons.rates.empty() ? !prevented : supported,
          !ruled_out};
}

void Assembly::define_revised(EventId target, Word event, const Reasons& reasons) {
  const std::uint64_t key = key_of(event);
  const std::uint32_t component = derivations_.components().of(index_of(event));
  Verdict verdict = weigh(reasons, key);
  Revision revision{reasons.statements.front(),
                    pooled(reasons.statements),
                    verdict.supported,
                    verdict.unprevented,
                    {verdict.proved, verdict.supported, verdict.unprevented, verdict.not_ruled_out},
                    {},
                    !reasons.rates.empty(),
                    derivations_.components().is_loop(component)};
  Conjunctions derivations;
  if (revision.is_in_loop) {
    // Stated facts of a loop lend each other only their statements. Strict rules hold among the results.
    Reasons lent;
    gather(event, lent, component);
    const Verdict of_statements = weigh(lent, mix_hash(key, 0));
    const Literal told = shadow_of(event);
    const Literal raised = builder_.either(told, of_statements.supported);
    revision.supported = of_statements.supported;
    revision.unprevented = of_statements.unprevented;
    revision.events = {builder_.all(told, of_statements.unprevented), told, raised, raised};
    derivations.push_back({{verdict.proved}});
  } else {
    verdict.not_ruled_out = ground::always;
  }
  derivations.push_back({{revision.events[0], verdict.not_ruled_out}});
  for (std::size_t place = 0; place < revision.coins.size(); ++place) {
    revision.coins[place] = builder_.add_strength({0.5, 1}, mix_hash(key, place), revision.atom);
    if (revision.events[place + 1] != revision.events[place])
      derivations.push_back({{revision.events[place + 1], verdict.not_ruled_out}, revision.coins[place]});
  }
  builder_.define(target, derivations);
  const bool is_bounded_later =
      revision.is_in_loop && !(reasons.strict.empty() && reasons.strictly_against.empty());
  revisions_.push_back({event, revision, !is_bounded_later && !by_rules_.contains(event)});
}

/// As if all were stated on one atom, where identical statements from one source count once.
TruthValue Assembly::pooled(std::span<const AtomId> statements) const {
  if (statements.size() == 1) return space_.evidence(statements[0]);
  std::set<std::tuple<std::string_view, double, double>> distinct;
  for (const AtomId atom : statements) {
    for (const Statement& statement : space_.statements(atom))
      distinct.emplace(space_.source_info(statement.source).name, statement.value.strength,
                       statement.value.count);
  }
  TruthValue all;
  for (const auto& [source, strength, count] : distinct) all = revise(all, {strength, count});
  return all;
}

Literal Assembly::statement_coin(std::span<const AtomId> statements) {
  const TruthValue value = pooled(statements);
  if (value == space_.evidence(statements[0])) return coins_.fact(statements[0]);
  const std::uint64_t key = mix_hash(space_.hash(statements[0]), statements.size());
  return builder_.any(key,
                      std::array{Conjunction{.strength = builder_.add_strength(value, key, statements[0])}});
}

Literal Assembly::shadow_of(Word event) {
  const auto [entry, is_new] = shadows_.try_emplace(event);
  if (is_new) {
    entry->second =
        Literal(builder_.add_event(mix_hash(key_of(event), 6), worlds_.atom_of_event[index_of(event)]));
    undefined_shadows_.push_back(event);
  }
  return entry->second;
}

void Assembly::define_shadows() {
  while (!undefined_shadows_.empty()) {
    const Word event = undefined_shadows_.back();
    undefined_shadows_.pop_back();
    Reasons& reasons = scratch_;
    gather(event, reasons, derivations_.components().of(index_of(event)));
    const Literal holds = reasons.statements.empty()
                              ? conclusion_of(reasons, weigh(reasons, mix_hash(key_of(event), 7)), event)
                              : statement_coin(reasons.statements);
    builder_.define(shadows_.at(event).event(), std::array{Conjunction{{holds}}});
  }
}

void Assembly::revise_statements(const Marginals& marginals) {
  if (!revisions_.empty()) {
    const Components& components = derivations_.components();
    std::ranges::stable_sort(revisions_, {},
                             [&](const Pending& one) { return components.of(index_of(one.event)); });
  }
  for (const auto& [event, revision, is_last_word] : revisions_) {
    const TruthValue value = revise_statement(revision, worlds_, space_, marginals);
    if (is_last_word) revised_[event] = value;
  }
  for (const auto& [atom, both] : clashes_) check_strict_rules(atom, both, worlds_, space_, marginals);
}

}  // namespace credence::assembly
