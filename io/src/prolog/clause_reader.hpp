// Turns each clause of a stretch of ProbLog into a claim.
#pragma once

#include <string>
#include <vector>

#include "formats/atomese_parser.hpp"
#include "prolog/encoder.hpp"
#include "prolog/row_scanner.hpp"

namespace credence::prolog {

/// A file that a directive asks for.
struct Consulted {
  std::string name;
  std::size_t offset = 0;
  /// Set for `load`, which reads a file of any format.
  std::optional<ReadOptions> options;
};

class ClauseReader {
 public:
  /// Only a stretch that is no guess adds to `scope` and `consulted`. Without `rows`, every fact is a claim.
  ClauseReader(const Document& document, AtomeseScope& scope, const Stretch& stretch, Piece& piece,
               std::vector<Consulted>& consulted, RowScanner* rows = nullptr);

  /// Throws a Fault.
  void run();

 private:
  using Ref = Batch::Ref;

  /// A head with what stood before its `::`, if anything did.
  struct Annotated {
    const Term* annotation = nullptr;
    const Term* head = nullptr;
  };

  void read_clause(const Term& clause);
  /// Takes the rows that follow the clause, which began at `start` and was claimed last.
  void read_rows(const Term& clause, std::size_t start);
  void read_question(const Term& clause);
  void read_directive(const Term& goal);
  void read_consult(const Term& files);
  void read_load(std::span<const Term> arguments);
  void read_rule(const Term& head, const Term* body);
  void read_alternatives(const Term& alternatives, const Term* body);
  Annotated split(const Term& term);
  Annotated split_implication(const Term& implication);
  Ref encode_head(const Term& head);
  Ref encode_annotated(const Annotated& annotated, double& constant_sum);
  [[nodiscard]] bool is_fact(const Term& head, Ref atom);
  void claim(Ref atom, const WrittenValue& value, Batch::Role role = Batch::Role::Stated);
  void claim_rule(const Term* body, Ref head, const WrittenValue& value);
  void count_lines_up_to(std::size_t offset);
  [[nodiscard]] double k() const { return scope_.k.value_or(document_.k); }

  const Document& document_;
  AtomeseScope& scope_;
  Stretch stretch_;
  Piece& piece_;
  std::vector<Consulted>& consulted_;
  RowScanner* rows_;
  Scanner scanner_;
  TermParser parser_;
  Encoder encoder_;
  std::size_t counted_;  ///< `piece_.lines` holds the line ends before this offset
};

}  // namespace credence::prolog
