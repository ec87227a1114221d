// Turns the fields of one row or JSON object into a claim.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "formats/records/fields.hpp"
#include "formats/records/pattern_filler.hpp"
#include "formats/records/table_layout.hpp"
#include "parsing/parsing.hpp"

namespace credence {

/// The link type that the options give for a relation, which the piece then notes as matched.
[[nodiscard]] std::optional<Type> mapped_link_type(Piece& piece, const ReadOptions& options,
                                                   std::string_view relation);

/// A link of the type, or without one an Evaluation.
[[nodiscard]] Batch::Ref add_fact(Batch& batch, std::optional<Type> type, std::string_view relation,
                                  std::span<const Batch::Ref> arguments);

/// Fills one piece. Bad fields throw an Error without a position; `blamed` then says which it was.
class RecordReader {
 public:
  struct Place {
    std::size_t offset = 0;
    std::uint32_t line = 0;
  };

  RecordReader(const Document& document, Piece& piece, const TableLayout& layout)
      : document_(document), piece_(piece), layout_(layout), filler_(document, piece, layout) {}

  void read(const Fields& fields, Place place);
  /// A record that a run printed as an answer. It names no source, so as evidence it could count twice.
  void read_answer(Fields fields, Place place);
  /// All that the layout makes of a row.
  void read_row(const RowOfCells& row);
  [[nodiscard]] std::optional<Field> blamed() const { return blamed_; }
  [[nodiscard]] std::size_t blamed_column() const {
    return blamed_ ? layout_.column_of(*blamed_) : blamed_cell_.value_or(filler_.blamed());
  }

 private:
  Fields fields_of(const RowOfCells& row);
  void read_triple(Fields& fields, const RowOfCells& row);
  void read_facts(const Fields& fields, const RowOfCells& row);
  /// All but its atom.
  Batch::Claim claim_of(const Fields& fields, Place place);
  void add(const Batch::Claim& claim, const Fields& fields);
  double strength(const Fields& fields);
  Time time(std::string_view text, Place place);
  Batch::Ref atom(const Fields& fields, std::size_t offset);
  Batch::Ref end_of_triple(const Fields& fields, Field field);
  std::string_view required(const Fields& fields, Field field);
  double probability(const Fields& fields, Field field);
  double count(std::string_view text);
  void check_k(double confidence, double amount, Place place);
  void shape(Batch::Claim& claim, std::string_view masses, bool negated);
  void number_cause(Batch::Claim& claim, std::string_view number);
  bool is_set(const Fields& fields, Field flag);

  const Document& document_;
  Piece& piece_;
  const TableLayout& layout_;
  PatternFiller filler_;
  bool noted_k_ = false;
  std::optional<Field> blamed_;
  std::optional<std::size_t> blamed_cell_;
};

}  // namespace credence
