// From the atoms of one rule or question to terms, with a number for each variable.
#pragma once

#include <string_view>
#include <vector>

#include "credence/atomspace/variables.hpp"
#include "credence/rules/logic/values.hpp"

namespace credence::logic {

/// Whether the type has that name. Types that only rules use are not built in, so files may use them freely.
[[nodiscard]] inline bool is_named(const AtomSpace& space, Type type, std::string_view name) {
  return type >= Type::first_registered && space.type_name(type) == name;
}

/// Whether links of this type join conditions.
[[nodiscard]] bool is_logical(const AtomSpace& space, Type type);

/// An inner declaration hides an outer variable of the same name, so nothing is captured.
class TermReader {
 public:
  /// Rules take all spellings of a number or a list for one value.
  enum class Spelling : std::uint8_t { Canonical, AsWritten };

  explicit TermReader(const Values& values, Spelling spelling = Spelling::Canonical)
      : values_(values), space_(values.space()), is_canonical_(spelling == Spelling::Canonical) {}

  /// Keeps each connective, quantifier and implication as a link, without its declaration.
  [[nodiscard]] Term formula(AtomId atom);
  /// A part without free variables is a constant.
  [[nodiscard]] Term data(AtomId atom);
  /// One that no atom names.
  [[nodiscard]] Term add_variable();

  [[nodiscard]] const std::vector<PatternVariable>& variables() const { return variables_; }

 private:
  VariableId variable_of(AtomId name);
  [[nodiscard]] Term data_within(AtomId atom, std::vector<AtomId>& bound_inside);

  const Values& values_;
  const AtomSpace& space_;
  bool is_canonical_;
  std::vector<PatternVariable> variables_;
  std::vector<VariableId> declared_;
  std::vector<VariableId> undeclared_;
};

}  // namespace credence::logic
