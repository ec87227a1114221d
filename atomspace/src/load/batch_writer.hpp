// Moves the batches of one load into a space: first the atoms, then what is said of them.
#pragma once

#include <functional>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/atomspace/batch.hpp"
#include "credence/atomspace/reader.hpp"
#include "load/anchors.hpp"

namespace credence {

/// Between its two steps a caller can store the change, or retract what it replaces. If the second step
/// never comes, the atoms stop being Stated.
class BatchWriter {
 public:
  /// Adds the atoms. The statements will be those of `carrier`, or of the sources that it cites.
  BatchWriter(AtomSpace& space, std::vector<Batch> batches, const Source& carrier, AnchorResolver& anchors);
  BatchWriter(const BatchWriter&) = delete;
  BatchWriter& operator=(const BatchWriter&) = delete;
  ~BatchWriter();

  [[nodiscard]] std::vector<SourceId> cited_sources() const;
  /// The statements to come, in the order of the text.
  void visit_statements(const AtomSpace::StatementVisitor& visit) const;
  /// Adds the statements, and fills in the atoms of the report.
  void add_statements(LoadReport& report);

 private:
  struct Part {
    Batch batch;
    std::vector<Type> types;
    std::vector<SourceId> sources;  ///< by citation
    std::vector<AtomId> atoms;      ///< by claim
    std::vector<bool> rules;        ///< by claim
    bool overrides = false;
  };

  struct Staging;

  void add_atoms(Part& part);
  [[nodiscard]] static std::vector<bool> find_stated(const Batch& batch);
  [[gnu::always_inline]] inline void prefetch_from(const Batch& batch, std::size_t at,
                                                   const Staging& staging) const;
  void intern(const Part& part, std::size_t begin, std::size_t end, Staging& staging);
  void drop_overridden();
  void add_rules();
  template <class Visit>
  static void visit_claim(const Part& part, std::size_t claim, const Visit& visit);

  AtomSpace& space_;
  std::vector<Part> parts_;
  bool finished_ = false;
};

}  // namespace credence
