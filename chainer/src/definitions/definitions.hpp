// The rules that would build without end, and so work only on atoms that exist or are asked for.
// They read whole sets of premises, so they wait until chaining has come to rest, and are read again each
// time that it does.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "definitions/connectives.hpp"
#include "definitions/extensions.hpp"
#include "definitions/joint_answers.hpp"
#include "definitions/trees.hpp"
#include "state/goal_sink.hpp"

namespace credence {

class Definitions final : private DefinitionContext {
 public:
  Definitions(GoalSink& search, SearchState& state, const RunControl& control);

  /// Also every link between classes that a rule chosen by name can tell something about.
  void request_all_that_exist();
  /// Returns whether a definition concludes the atom at that grade.
  bool request_stated(AtomId atom, Grade grade);
  /// Returns the atoms, existing or not, that a definition concludes for the goal up to that grade.
  std::vector<AtomId> request_goal(const logic::Term& goal, Grade grade);
  /// Returns whether a definition applies to the atom.
  bool request(AtomId atom);

  /// Defines what it can. Returns whether chaining has anything new to go on from.
  bool update();

 private:
  struct Request {
    AtomId atom;
    RuleId rule;
    bool was_read = false;
    bool is_final = false;
    std::optional<std::size_t> place;  ///< of its derivation in the graph
  };

  NodeId obtain(AtomId atom) override;
  RelatingLinks* relating_links() override { return relating_links_ ? &*relating_links_ : nullptr; }
  [[nodiscard]] bool fits(AtomId atom, RuleId rule) const;
  [[nodiscard]] bool is_chosen_by_name(RuleId rule) const;
  [[nodiscard]] Grade grade_of(AtomId atom, RuleId rule) const;
  bool is_over();
  bool enqueue(AtomId atom, std::optional<RuleId> rule);
  std::vector<AtomId> request_pairs(Type type, AtomId first, AtomId second);
  void prefetch_after(std::size_t item) const;
  std::optional<Defined> read(const Request& request);
  bool record(Request& request, const Defined& defined);
  std::vector<AtomId> request_defined(const logic::Term& goal, Grade grade);
  std::vector<AtomId> request_joint(const logic::Term& goal, Grade grade);
  std::vector<AtomId> request_tree(const logic::Term& goal);
  SearchState::Outcome add(AtomId atom, const Defined& defined, Grade grade, Derivation* replaced = nullptr);
  bool answer_new_nodes();

  GoalSink& search_;
  SearchState& state_;
  const Program& program_;
  AtomSpace& space_;
  const RunControl& control_;
  Extensions extensions_;
  Individuals individuals_;
  std::optional<JointAnswers> joint_;
  std::optional<Trees> trees_;
  std::size_t nodes_seen_ = 1;
  std::optional<RelatingLinks> relating_links_;
  InputPool& pool_;
  std::deque<Request> requests_;
  std::vector<Request*> open_;
  Column<bool> is_requested_{Fill::Sparse};  ///< by atom
};

}  // namespace credence
