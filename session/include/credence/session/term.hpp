// Builds atoms in code. A Term is the Atomese text of one atom, so it goes wherever text does.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace credence {

/// A plain value.
class Term {
 public:
  // NOLINTBEGIN(google-explicit-constructor): `inheritance("pip", "penguin")` should read as it does.
  /// A bare name is a Concept.
  Term(const char* name) : Term("Concept", name) {}
  Term(const std::string& name) : Term("Concept", name) {}
  operator std::string_view() const { return text_; }
  // NOLINTEND(google-explicit-constructor)

  Term(std::string_view type, std::string_view name);
  Term(std::string_view type, std::span<const Term> children);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
};

[[nodiscard]] inline Term node(std::string_view type, std::string_view name) { return {type, name}; }
[[nodiscard]] inline Term link(std::string_view type, std::initializer_list<Term> children) {
  return {type, std::span(children)};
}

[[nodiscard]] inline Term predicate(std::string_view name) { return node("Predicate", name); }
[[nodiscard]] inline Term variable(std::string_view name) { return node("Variable", name); }

[[nodiscard]] inline Term inheritance(const Term& a, const Term& b) { return link("Inheritance", {a, b}); }
[[nodiscard]] inline Term similarity(const Term& a, const Term& b) { return link("Similarity", {a, b}); }
[[nodiscard]] inline Term member(const Term& x, const Term& set) { return link("Member", {x, set}); }
[[nodiscard]] inline Term implication(const Term& a, const Term& b) { return link("Implication", {a, b}); }
[[nodiscard]] inline Term evaluation(std::string_view relation, std::initializer_list<Term> arguments) {
  return link("Evaluation", {predicate(relation), link("List", arguments)});
}

}  // namespace credence
