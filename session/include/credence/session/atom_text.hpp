// Builds atoms in code. An AtomText is the Atomese text of one atom, so it goes wherever text does.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace credence {

/// A plain value.
class AtomText {
 public:
  // NOLINTBEGIN(google-explicit-constructor): `inheritance("pip", "penguin")` should read as it does.
  /// A bare name is a Concept.
  AtomText(const char* name) : AtomText("Concept", name) {}
  AtomText(const std::string& name) : AtomText("Concept", name) {}
  operator std::string_view() const { return text_; }
  // NOLINTEND(google-explicit-constructor)

  AtomText(std::string_view type, std::string_view name);
  AtomText(std::string_view type, std::span<const AtomText> children);

  /// Text that is Atomese already, such as an answer's atom. It is checked when a base reads it.
  [[nodiscard]] static AtomText from_atomese(std::string text) {
    AtomText atom;
    atom.text_ = std::move(text);
    return atom;
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  AtomText() = default;

  std::string text_;
};

[[nodiscard]] inline AtomText node(std::string_view type, std::string_view name) { return {type, name}; }
[[nodiscard]] inline AtomText link(std::string_view type, std::initializer_list<AtomText> children) {
  return {type, std::span(children)};
}

[[nodiscard]] inline AtomText predicate(std::string_view name) { return node("Predicate", name); }
[[nodiscard]] inline AtomText variable(std::string_view name) { return node("Variable", name); }

[[nodiscard]] inline AtomText inheritance(const AtomText& a, const AtomText& b) {
  return link("Inheritance", {a, b});
}
[[nodiscard]] inline AtomText similarity(const AtomText& a, const AtomText& b) {
  return link("Similarity", {a, b});
}
[[nodiscard]] inline AtomText member(const AtomText& x, const AtomText& set) {
  return link("Member", {x, set});
}
[[nodiscard]] inline AtomText implication(const AtomText& a, const AtomText& b) {
  return link("Implication", {a, b});
}
[[nodiscard]] inline AtomText evaluation(std::string_view relation,
                                         std::initializer_list<AtomText> arguments) {
  return link("Evaluation", {predicate(relation), link("List", arguments)});
}

}  // namespace credence
