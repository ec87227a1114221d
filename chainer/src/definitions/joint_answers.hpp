// Puts the answers of the hidden-factor models into a run's graph. Each atom that the search meets is offered
// to the model of its set, however it was met, so forward and backward agree.
#pragma once

#include <vector>

#include "credence/rules/classes/joint_model.hpp"
#include "definitions/compounds.hpp"
#include "definitions/individuals.hpp"

namespace credence {

class JointAnswers {
 public:
  /// One atom's answer, on its way into the graph.
  struct Answer {
    AtomId atom;
    Grade grade;
    const classes::JointModel* model;
    classes::Estimate estimate;
  };

  JointAnswers(const classes::Models& models, SearchState& state, Individuals& individuals,
               const RunControl& control);

  /// Makes the links that a model would answer at this grade or a nearer one, whether or not PLN reaches
  /// them. Either term may be none, for any.
  [[nodiscard]] std::vector<AtomId> links(Type type, AtomId first, AtomId second, Grade grade);
  /// Whether a model answers the atom at this grade or a nearer one.
  [[nodiscard]] bool answers(AtomId atom, Grade grade);

  /// Those of these nodes that a model answers.
  [[nodiscard]] std::vector<Answer> answer(std::size_t first_node, std::size_t node_limit);

 private:
  struct Job;

  [[nodiscard]] Grade grade_of(AtomId atom, const std::optional<classes::LinkQuestion>& link) const;
  [[nodiscard]] std::optional<Job> read(AtomId atom);
  [[nodiscard]] std::optional<Job> read_individual(AtomId atom, const Placement& placement);
  void add_all_links(std::uint32_t set, Type type, Grade grade, std::vector<AtomId>& links);
  void add_link(Type type, std::uint32_t set, classes::ClassId first, classes::ClassId second, Grade grade,
                std::vector<AtomId>& links);
  void run(std::span<Job> jobs) const;

  const classes::Models& models_;
  const classes::ClassSets& sets_;
  SearchState& state_;
  AtomSpace& space_;
  Individuals& individuals_;
  const RunControl& control_;
};

}  // namespace credence
