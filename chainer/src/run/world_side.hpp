// The worlds' part of a run: grounds what the agenda wants, assembles the ground program, and names its
// atoms.
#pragma once

#include <memory>

#include "grounding/grounder.hpp"
#include "run/agenda.hpp"
#include "search/search.hpp"
#include "worlds/assembly.hpp"

namespace credence {

class WorldSide {
 public:
  /// It asks `search` for PLN's estimates, and leaves it valued. Where much was derived, it and its members
  /// throw ground::Stopped once the run is stopped.
  WorldSide(const Agenda& agenda, Search& search, const ChainSettings& settings, const RunControl& control);

  /// The conclusions of users' rules that PLN is to read next, given those that it read in this round. Call
  /// it first.
  [[nodiscard]] Premises premises(const Premises& read);
  /// Those answers to a question that can stay rows. `matches` then gives the others.
  [[nodiscard]] CertainRows take_certain_answers(std::size_t question);
  /// The answers to one of the agenda's questions. Each atom is in `Worlds::atoms` once.
  [[nodiscard]] std::vector<Match> matches(std::size_t question);
  /// Adds the rows of the agenda's relations, and the facts that observations may move. It returns those that
  /// can stay rows.
  [[nodiscard]] std::vector<CertainRows> add_conclusions();
  /// Adds the observations, and notes what each atom depends on. Call it last.
  [[nodiscard]] std::shared_ptr<Worlds> finish(std::vector<Warning>& warnings);

  [[nodiscard]] StopReason stop_reason() const {
    return grounder_ ? grounder_->database().stop_reason() : StopReason::Complete;
  }

 private:
  using Word = grounding::Word;

  void ground(Search& search, const RunControl& control);
  /// The atom of each row of a question's answers.
  [[nodiscard]] std::vector<AtomId> atoms_of(const logic::Question& question,
                                             grounding::AnswerRows rows) const;
  [[nodiscard]] bool leaves_rows(logic::RelationId relation) const;
  /// Adds the atoms of rows of a relation, each with its event if it has one.
  void add_atoms(const logic::Signature& signature, std::span<const Word> rows, std::size_t count);
  std::uint32_t add_atom(const GroundAtom& atom);
  void add_observations();

  const Agenda& agenda_;
  const Program& program_;
  AtomSpace& space_;
  const ChainSettings& settings_;
  std::shared_ptr<Worlds> worlds_ = std::make_shared<Worlds>();
  std::unique_ptr<grounding::Grounder> grounder_;  ///< null where nothing is wanted
  assembly::Loops loops_;
  std::optional<assembly::Assembly> assembly_;
  Marginals marginals_;
  std::vector<AtomId> negations_in_loops_;
  std::vector<std::size_t> places_;  ///< among the grounder's questions, which start with the observations
  std::map<std::size_t, std::vector<Word>> stated_answers_;  ///< of the questions whose other ones were taken
  std::size_t first_head_ = 0;
  bool has_heads_ = false;
  Column<std::uint32_t> place_of_atom_{Fill::Sparse};  ///< in `Worlds::atoms`, from 1
};

}  // namespace credence
