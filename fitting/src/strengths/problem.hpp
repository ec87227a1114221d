// A base, parted into the model that is to be fitted and the data that it must explain. The model is copied
// into a space of its own, so that the base stays as it was.
#pragma once

#include <map>
#include <unordered_map>

#include "credence/fitting/learners.hpp"
#include "credence/rules/ground/poll.hpp"
#include "credence/rules/logic/relation.hpp"
#include "observations.hpp"
#include "strengths/learnables.hpp"

namespace credence::fitting {

class Problem {
 public:
  /// The base, the task and the settings must outlive it. Throws `ground::Stopped`.
  Problem(AtomSpace& base, const StrengthTask& task, const FitSettings& settings, const RunControl& control);

  /// A statement that is to be fitted. Its atoms are those of `space()`.
  struct Entry {
    Learnable learnable;
    AtomId original = AtomId::none;  ///< in the base
    Statement statement;             ///< the first one there
    /// The strength at which a learnable that is no clause is stated now. A ground program shows it by this.
    double placeholder = 0;
  };

  [[nodiscard]] const AtomSpace& base() const { return base_; }
  [[nodiscard]] AtomSpace& space() { return space_; }
  [[nodiscard]] const logic::Values& values() const { return values_; }
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// The first is what the base and the settings observe, but for the base's `evidence` clauses.
  [[nodiscard]] const std::vector<Example>& examples() const { return examples_; }
  [[nodiscard]] const std::vector<Warning>& warnings() const { return warnings_; }

  /// A fitted clause's chances are tagged `List(LABEL, VARIABLE...)`. This gives the entry and the outcome of
  /// a label, in `parameter` and `outcome`.
  [[nodiscard]] std::optional<Slot> slot_of_label(AtomId label) const;
  /// For each relation that the settings close, the pattern that all its facts match.
  [[nodiscard]] std::vector<AtomId> closed_patterns();
  /// States an entry that is no clause at about this strength.
  void restate(std::size_t entry, double strength);
  /// Whether a fact with a confidence would mean something else than a clause without a body: there are other
  /// reasons for it, or it would be the value of a choice.
  [[nodiscard]] bool must_stay_a_clause(AtomId fact) const;

 private:
  /// What the rules make of a relation.
  struct Role {
    bool is_concluded = false;
    bool is_functional = false;
    bool is_explained = false;     ///< a fitted strength bears on it, so its stated facts are data
    bool is_constrained = false;   ///< a fitted constraint rests on it
    bool has_other_rules = false;  ///< than plain facts
  };

  void add_to_model(AtomId atom, bool may_be_fitted);
  void study_rules();
  [[nodiscard]] Role role_of(AtomId atom) const;
  void part_facts();
  void observe_choices(std::span<const AtomId> facts);
  void observe(AtomId atom, bool holds);
  void state_learnables();
  void state(AtomId atom, double strength, const Statement& like);

  AtomSpace& base_;
  const FitSettings& settings_;
  ground::Poll poll_;
  bool has_examples_;
  AtomSpace space_{base_.k()};
  logic::Values values_{space_};
  std::unordered_map<SourceId, SourceId> sources_;

  std::vector<AtomId> rules_;  ///< of the base, in the order of the text
  std::vector<AtomId> facts_;  ///< and all else that it states
  std::map<logic::Signature, Role> roles_;

  std::vector<Entry> entries_;
  std::unordered_map<AtomId, Slot> labels_;
  std::vector<Example> examples_{1};
  std::vector<Warning> warnings_;
};

}  // namespace credence::fitting
