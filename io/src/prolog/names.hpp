// What a name means where the text leaves its type out. The reader and the writer share these rules, so that
// what is printed reads back.
#pragma once

#include <string_view>

#include "credence/atomspace/atom_space.hpp"
#include "credence/atomspace/stated_names.hpp"

namespace credence::prolog {

/// The links that clauses are made of, beside the built-in types.
namespace link_names {
inline constexpr std::string_view conjunction = "SequentialAnd";
inline constexpr std::string_view disjunction = "SequentialOr";
inline constexpr std::string_view absent = "Absent";
inline constexpr std::string_view cons = "Cons";
inline constexpr std::string_view alternatives = "AnnotatedDisjunction";
inline constexpr std::string_view annotated = "Annotated";
inline constexpr std::string_view question = "Question";
inline constexpr std::string_view observation = "Observation";
inline constexpr std::string_view directive = "Directive";
}  // namespace link_names

/// `Atomese("...")` stands for the atom in its string, for the few that have no other spelling.
inline constexpr std::string_view atomese_escape = "Atomese";

/// Each `_` of a clause is named by this and its number, which no written variable can be.
inline constexpr std::string_view anonymous_prefix = "$_#";

/// Where a term stands. As a goal, `rain` is a proposition; as an argument it is a Concept.
enum class Place : std::uint8_t { Outermost, Goal, Argument };

/// The place of the members of a link of this type, if the link stands at `place`.
[[nodiscard]] Place place_within(std::string_view type, Place place);

/// Whether the short form reads this bare name as a proposition.
[[nodiscard]] bool reads_as_proposition(const AtomSpace& base, std::string_view name, Place place);

/// Whether this is `X`, `X2` or `_`: a variable by any reader's habit, and never the name of a type.
[[nodiscard]] bool is_letter_variable(std::string_view name);

[[nodiscard]] inline std::string_view without_final_blanks(std::string_view text) {
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

}  // namespace credence::prolog
