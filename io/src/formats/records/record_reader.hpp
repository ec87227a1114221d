// Turns the fields of one row or JSON object into a claim.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "formats/records/fields.hpp"
#include "formats/records/table_layout.hpp"
#include "load/parsing.hpp"

namespace credence {

/// The link type that the options give for a relation, which the piece then notes as matched.
[[nodiscard]] std::optional<Type> mapped_link_type(Piece& piece, const ReadOptions& options,
                                                   std::string_view relation);

/// The atom of a triple: a link of the type, or without one an Evaluation.
[[nodiscard]] Batch::Ref add_triple(Batch& batch, std::optional<Type> type, std::string_view relation,
                                    std::array<Batch::Ref, 2> ends);

/// Fills one piece. Bad fields throw an Error without a position; `blamed` then says which it was.
class RecordReader {
 public:
  struct Place {
    std::size_t offset = 0;
    std::uint32_t line = 0;
  };

  /// `decimal_commas` says that the file comes from a place where "1.234" may be over a thousand.
  RecordReader(const Document& document, Piece& piece, bool decimal_commas)
      : document_(document), piece_(piece), decimal_commas_(decimal_commas) {}

  void read(const Fields& fields, Place place);
  /// A record that a run printed as an answer. It names no source, so as evidence it could count twice.
  void read_answer(Fields fields, Place place);
  /// Whichever of the two the table calls for.
  void read_row(const Fields& fields, const TableLayout& layout, Place place);
  [[nodiscard]] Field blamed() const { return blamed_; }

 private:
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
  bool decimal_commas_;
  bool noted_k_ = false;
  Field blamed_ = Field::Head;
};

}  // namespace credence
