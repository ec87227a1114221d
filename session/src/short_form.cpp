// The inverse of output/brief.cpp, for all but rules.
#include "short_form.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "credence/atomspace/limits.hpp"
#include "credence/atomspace/stated_names.hpp"

namespace credence {
namespace {

constexpr std::string_view short_form_blanks = " \t\r\n";

class ShortFormReader {
 public:
  ShortFormReader(const AtomSpace& space, std::string_view text, const std::string& origin)
      : space_(space), text_(text), origin_(origin) {}

  std::string read() && {
    read_atom(0);
    if (peek() != '\0') refuse("the short form holds one atom; write a rule or several atoms in Atomese");
    return std::move(atomese_);
  }

 private:
  struct Name {
    std::string_view type;  ///< what stood before a colon, if that names a type
    std::string_view text;  ///< without its quotes, but with its escapes
    bool quoted = false;
  };

  void read_atom(std::size_t depth) {
    if (depth > limits::nesting) refuse("this is nested too deeply");
    const Name name = read_name();
    if (!take('(')) return append_node(name.type.empty() ? type_of(name) : name.type, name.text);

    const bool is_link = !name.quoted && name.type.empty() && space_.find_type(name.text) &&
                         !is_stated(space_, Type::Predicate, name.text);
    if (is_link) {
      atomese_.append("(").append(name.text);
    } else {
      atomese_ += "(Evaluation ";
      append_node(!name.type.empty() ? name.type : is_variable(name) ? "Variable" : "Predicate", name.text);
      atomese_ += " (List";
    }
    for (bool is_first = true; !take(')'); is_first = false) {
      if (!is_first && !take(',')) refuse("a ',' or a ')' is missing");
      atomese_ += ' ';
      read_atom(depth + 1);
    }
    atomese_ += is_link ? ")" : "))";
  }

  Name read_name() {
    peek();
    const std::size_t start = at_;
    at_ = std::min(text_.size(), text_.find_first_of("(),\"\\\n", at_));
    std::string_view word = text_.substr(start, at_ - start);
    word = word.substr(0, word.find_last_not_of(short_form_blanks) + 1);

    Name name{.text = word};
    const std::size_t colon = word.find(':');
    if (colon != std::string_view::npos && space_.find_type(word.substr(0, colon)) &&
        !is_stated(space_, Type::Concept, word)) {
      name = {word.substr(0, colon), word.substr(colon + 1)};
    }
    if (!name.text.empty()) return name;
    if (!take('"')) refuse("a name is missing");
    const std::size_t opening = at_;
    while (at_ < text_.size() && text_[at_] != '"') at_ += text_[at_] == '\\' ? 2 : 1;
    if (at_ >= text_.size()) refuse("a closing quote is missing");
    name.text = text_.substr(opening, at_++ - opening);
    name.quoted = true;
    return name;
  }

  static bool is_variable(const Name& name) { return !name.quoted && name.text.starts_with('$'); }

  [[nodiscard]] std::string_view type_of(const Name& name) const {
    return space_.type_name(is_variable(name) ? Type::Variable
                                              : stated_type(space_, name.text).value_or(Type::Concept));
  }

  void append_node(std::string_view type, std::string_view name) {
    atomese_ += fmt::format("({} \"{}\")", type, name);
  }

  /// Skips blanks. At the end it gives a null character.
  char peek() {
    at_ = std::min(text_.size(), text_.find_first_not_of(short_form_blanks, at_));
    return at_ < text_.size() ? text_[at_] : '\0';
  }

  bool take(char mark) {
    if (peek() != mark) return false;
    ++at_;
    return true;
  }

  [[noreturn]] void refuse(const std::string& message) const {
    std::string line(text_);
    std::ranges::replace(line, '\n', ' ');
    throw Error(Error::Kind::Input, message,
                {origin_, 1, static_cast<std::uint32_t>(std::min(at_, text_.size()) + 1), line});
  }

  const AtomSpace& space_;
  std::string_view text_;
  const std::string& origin_;
  std::size_t at_ = 0;
  std::string atomese_;
};

}  // namespace

/// Atomese opens with a parenthesis or a comment, or is a defined name, which no parenthesis touches.
bool is_short_form(std::string_view text) {
  const std::size_t start = text.find_first_not_of(short_form_blanks);
  const std::size_t opening = text.find('(');
  return opening != std::string_view::npos && opening > start &&
         std::string_view(";#!").find(text[start]) == std::string_view::npos &&
         short_form_blanks.find(text[opening - 1]) == std::string_view::npos;
}

std::string expand_short_form(const AtomSpace& space, std::string_view text, const std::string& origin) {
  return is_short_form(text) ? ShortFormReader(space, text, origin).read() : std::string(text);
}

}  // namespace credence
