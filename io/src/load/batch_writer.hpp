// Moves the batches of one load into a space: first the atoms, then what is said of them.
#pragma once

#include <functional>
#include <set>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/io/batch.hpp"
#include "credence/io/reader.hpp"
#include "parsing/citations.hpp"

namespace credence {

/// Between its two steps a caller can store the change, or retract what it replaces. If the second step
/// never comes, the atoms stop being Stated.
class BatchWriter {
 public:
  /// Adds the atoms. The statements will be those of `carrier`, or of the sources that it cites.
  BatchWriter(AtomSpace& space, std::vector<Batch> batches, const Source& carrier, Citations& citations);
  BatchWriter(const BatchWriter&) = delete;
  BatchWriter& operator=(const BatchWriter&) = delete;
  ~BatchWriter();

  /// The carrier and those that it cites, sorted.
  [[nodiscard]] std::vector<SourceId> sources() const;
  /// Numbers each new cause after those that its source keeps, which are none if it is to be `replaced`.
  /// It must be called once where the batches hold runs.
  void number_causes(std::span<const SourceId> replaced);
  /// Gives to `earlier` each statement of the carrier that only repeats one of that source.
  void credit_repeats_to(SourceId earlier);
  /// The sources of rows that have a cell in an ignored column.
  [[nodiscard]] std::set<SourceId> sources_of_observations() const;
  /// The statements to come, in the order of the text.
  void visit_statements(const AtomSpace::StatementVisitor& visit) const;
  /// Adds the statements, and fills in the atoms of the report. It uses up the claims.
  void add_statements(LoadReport& report);

 private:
  struct Part {
    Batch batch;
    std::vector<Type> types;
    std::vector<SourceId> sources;  ///< by citation
    UnfilledVector<AtomId> atoms;   ///< by `Batch::Ref`
    std::size_t first_claim = 0;    ///< among those of all parts

    [[nodiscard]] AtomId atom_of(const Batch::Claim& claim) const { return atoms[index_of(claim.atom)]; }
  };

  /// A table that has its room from the start need not be held twice while it grows.
  [[nodiscard]] static std::size_t estimate_atoms(std::span<Part* const> parts);
  void add_atoms();
  void name_cells();
  void add_rows(LoadReport& report);
  [[nodiscard]] AtomId predicate_of(const Part& part, const Batch::Run& run) const;
  void drop_overridden();
  /// Adds what is said of all but rules, and returns whether that was all that the claims hold.
  bool add_facts(const Part& part, std::size_t begin, std::size_t end, std::span<AtomId> atoms);
  void add_rules(std::span<AtomId> atoms);
  void sort_out_claims(LoadReport& report) const;
  template <class Visit>
  static void visit_claim(const Part& part, const Batch::Claim& claim, const Visit& visit);

  AtomSpace& space_;
  std::vector<Part> parts_;
  std::vector<AtomId> cell_nodes_;  ///< those that runs hold
  std::size_t claim_count_ = 0;
  bool finished_ = false;
};

}  // namespace credence
