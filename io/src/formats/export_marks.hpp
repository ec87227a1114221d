// The comments by which a text export keeps its sources and tells conclusions from evidence:
//
//   ;@source 1 "census"
//   ;@k 800
//   (Inheritance (stv 0.9 0.8) (Concept "a") (Concept "b")) ;@from 1 @time 2024-03-01
//   (Inheritance (stv 0.7 0.5) (Concept "a") (Concept "c")) ;@conclusion
//
// ProbLog has the same after a `%`. Each line carries its own mark, so that lines can be filtered or added
// to, and other programs still read them.
#pragma once

#include <string_view>

#include "formats/atomese_parser.hpp"

namespace credence {

// Each follows the character that opens a comment.
inline constexpr std::string_view source_mark = "@source ";
inline constexpr std::string_view k_mark = "@k ";
inline constexpr std::string_view from_mark = "@from ";
inline constexpr std::string_view conclusion_mark = "@conclusion";
/// By itself, or after the other marks of a statement.
inline constexpr std::string_view time_mark = "@time ";
/// After the source of a cause in ProbLog, which has no other place for its number.
inline constexpr std::string_view cause_mark = " cause ";

/// Takes in a comment that stands by itself at `offset`, if it is a mark.
void read_header_mark(std::string_view comment, std::size_t offset, const Document& document,
                      const Stretch& stretch, AtomeseScope& scope, Piece& piece);

/// Applies the comment that ends a line to the claims from `first_claim` on.
void apply_trailing_mark(std::string_view comment, const AtomeseScope& scope, Batch& batch,
                         std::size_t first_claim);

}  // namespace credence
