// From the grounder's derivations to a ground program. This is where the kinds of knowledge get their
// meaning: causes join as a noisy-or, preventers veto, rates add in log-odds beside a base rate, and
// statements are revised.
#pragma once

#include "program/program.hpp"
#include "worlds/derivations.hpp"
#include "worlds/estimates.hpp"
#include "worlds/revision.hpp"

namespace credence::assembly {

class Assembly {
 public:
  struct Settings {
    bool cites = false;
    bool repeats_instances = false;  ///< as in Strata
  };

  /// Fills the program of `worlds`. `graph` is valued.
  Assembly(const Program& program, const grounding::Database& database, const DerivationGraph& graph,
           const Loops& loops, Worlds& worlds, Settings settings);

  [[nodiscard]] Literal literal_of(Word event);
  [[nodiscard]] bool is_known(Word event) const { return derivations_.is_known(event); }
  [[nodiscard]] GroundAtom describe(AtomId atom, Word event);
  /// Where the event holds by users' rules and its own statement, apart from PLN's estimate; empty if no rule
  /// reaches it.
  [[nodiscard]] std::optional<Literal> by_rules(Word event) const;
  [[nodiscard]] Literal either(Literal first, Literal second) { return builder_.either(first, second); }
  /// Whether some rows keep a variable, so that one atom may be several rows.
  [[nodiscard]] bool has_open_answers() const { return has_open_answers_; }
  /// The rules by which an event depends on its own negation.
  [[nodiscard]] std::vector<AtomId> negations_in_loops() { return derivations_.negations_in_loops(); }
  /// The stated atoms that have an event.
  [[nodiscard]] const std::vector<AtomId>& facts() const { return coins_.facts(); }
  [[nodiscard]] const std::vector<EventId>& guesses() const { return estimates_.guesses(); }

  /// Call it once, before any value is read.
  void revise_statements(const Marginals& marginals);
  /// From then on it reads none of the database's records, and `negations_in_loops` may not be called.
  void release_derivations() { derivations_.release(); }
  [[nodiscard]] bool has_revisions() const { return !revisions_.empty() || !clashes_.empty(); }

 private:
  /// The derivations of one event, by what they do.
  struct Reasons {
    Conjunctions strict;  ///< and the causes that are stated as facts
    Conjunctions causes;
    Conjunctions rates;  ///< the terms of a Logistic event, from its base rate on
    Conjunctions against;
    Conjunctions strictly_against;
    std::vector<AtomId> statements;
    AtomId fact = AtomId::none;  ///< any that is stated, as a statement or a cause
    AtomId estimate = AtomId::none;
    bool has_rules = false;
    bool has_rate_against = false;
    bool speaks_of_failing = false;  ///< something says that it may not hold

    void clear();
    [[nodiscard]] bool is_opposed() const { return !against.empty() || !strictly_against.empty(); }
  };

  /// Where those reasons hold, as literals.
  struct Verdict {
    Literal proved;
    Literal supported;
    Literal unprevented;
    Literal not_ruled_out;
  };

  struct Note {
    bool is_asserted : 1;
    bool has_rules : 1;
    bool may_be_impossible : 1;
  };

  [[nodiscard]] std::uint64_t key_of(Word event) const;
  [[nodiscard]] AtomId atom_of(Word event);
  [[nodiscard]] std::optional<Word> event_of(AtomId atom) const;
  [[nodiscard]] AtomId base_rate_of(Word event);
  [[nodiscard]] AtomId base_rate_of_sole_condition(const Record& record);
  /// Whether what is stated of the atom is evidence about its probability, and not only causes.
  [[nodiscard]] bool is_statement(AtomId atom) const;
  [[nodiscard]] bool has_statement_and_rules(Word event) const;

  /// Within the loop `shadowed`, a stated fact is its statement alone.
  void gather(Word event, Reasons& reasons, std::optional<std::uint32_t> shadowed = {});
  void add_instance(Word event, Reasons& reasons, std::span<const Record> records, AtomId base_rate,
                    std::optional<std::uint32_t> shadowed);
  void add_rate(Word event, Reasons& reasons, const Record& record, Conjunction condition, AtomId base_rate,
                std::optional<std::uint32_t> shadowed);
  [[nodiscard]] bool is_within(Word event, std::uint32_t component);
  [[nodiscard]] Literal premise_literal(Word premise, std::optional<std::uint32_t> shadowed);
  [[nodiscard]] Conjunction condition_of(const Record& record, std::optional<std::uint32_t> shadowed);
  [[nodiscard]] StrengthId derived_strength(TruthValue value, std::uint64_t key, AtomId origin);

  void define(Word event);
  void define_by_rules(EventId target, Word event, Reasons& reasons);
  void define_revised(EventId target, Word event, const Reasons& reasons);
  [[nodiscard]] Verdict weigh(const Reasons& reasons, std::uint64_t key);
  [[nodiscard]] Literal conclusion_of(const Reasons& reasons, const Verdict& verdict, Word event);
  [[nodiscard]] TruthValue pooled(std::span<const AtomId> statements) const;
  [[nodiscard]] Literal statement_coin(std::span<const AtomId> statements);
  [[nodiscard]] Literal shadow_of(Word event);
  void define_shadows();

  const Program& program_;
  AtomSpace& space_;
  const grounding::Database& database_;
  Worlds& worlds_;
  Settings settings_;
  AtomSpace::Inserter inserter_{space_, Tier::Derived};
  Builder builder_{worlds_};
  Coins coins_;
  Estimates estimates_;
  EstimateOf estimate_of_;
  std::function<bool(Word, const Record&)> speaks_by_failing_;
  Derivations derivations_;

  std::map<logic::Signature, const grounding::DerivedTable*> tables_;
  std::vector<Note> notes_;
  bool has_open_answers_ = false;
  Reasons scratch_;
  std::vector<Record> instances_;  ///< scratch
  std::unordered_map<std::uint64_t, StrengthId> derived_strengths_;
  std::unordered_map<Word, Literal> by_rules_;  ///< of the events that have an estimate too
  std::unordered_map<Word, Literal> shadows_;
  std::vector<Word> undefined_shadows_;
  struct Pending {
    Word event;
    Revision revision;
    bool is_last_word;  ///< strict rules within a loop, and PLN, may move the value further
  };
  std::vector<Pending> revisions_;
  std::unordered_map<Word, TruthValue> revised_;
  std::vector<std::pair<AtomId, Literal>> clashes_;
};

}  // namespace credence::assembly
