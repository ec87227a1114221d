// Spells atoms in the short form. Like append_atom, it runs once for each of millions of rows.
#include "credence/io/brief.hpp"

#include <algorithm>
#include <array>

#include "credence/atomspace/controls.hpp"
#include "credence/io/labels.hpp"
#include "formats/lexer.hpp"
#include "prolog/clause_writer.hpp"
#include "prolog/scanner.hpp"
#include "prolog/shapes.hpp"
#include "text/vocabulary.hpp"

namespace credence {
namespace prolog {
namespace {

/// What a byte does to a name that holds it.
enum Hazard : std::uint8_t { ends_name = 1, ends_item = 2, may_open_control = 4 };

constexpr auto hazards = [] {
  std::array<std::uint8_t, 256> table{};
  for (std::size_t byte = 0; byte <= ' '; ++byte) table[byte] = ends_name;
  for (const char byte : std::string_view("(),\"\\\x7f")) table[static_cast<unsigned char>(byte)] = ends_name;
  table[']'] = table['|'] = ends_item;
  for (std::size_t byte = 0xC2; byte < table.size(); ++byte) table[byte] = may_open_control;
  return table;
}();

class BriefWriter {
 public:
  BriefWriter(std::string& out, const AtomSpace& space, const Labels* labels = nullptr)
      : out_(out), space_(space), labels_(labels), start_(out.size()) {}

  void write(AtomId atom) {
    const Type type = space_.type(atom);
    const std::span<const AtomId> parts = space_.children(atom);
    if (is_clause(space_, atom)) return append_clause(out_, space_, atom);
    if (type == Type::ImplicationScope && parts.size() == 3 && declares_no_types(parts[0]))
      return write_implication(parts[1], parts[2]);
    if (joins_formulas(space_, atom)) return write_implication(parts[0], parts[1]);
    write(atom, Place::Outermost);
  }

 private:
  void write(AtomId atom, Place place) {
    if (space_.is_node(atom)) return write_node(atom, place);
    const Type type = space_.type(atom);
    const std::span<const AtomId> parts = space_.children(atom);
    if (type == Type::Evaluation && space_.is_node(parts[0])) {
      const std::span<const AtomId> arguments = space_.children(parts[1]);
      write_node(parts[0], Place::Argument);
      if (arguments.empty() && is_bare_proposition(parts[0], place)) return;
      // A fact that says what an id is called must show the id.
      const bool names_first =
          labels_ != nullptr && arguments.size() == 2 && !labels_->of(arguments[0]).empty() &&
          (labels_->is_label(atom) || labels_->of(arguments[0]) == space_.name(arguments[1]));
      const AtomId outer = std::exchange(labelled_, names_first ? arguments[0] : AtomId::none);
      write_arguments(arguments, Place::Argument);
      labelled_ = outer;
      return;
    }
    if (type == Type::List || is_partial_list(space_, atom)) return write_list(atom);
    if (place != Place::Argument && is_link(space_, atom, link_names::absent, 1)) {
      out_ += "\\+";
      return write(parts[0], Place::Goal);
    }
    if (type >= Type::first_registered && space_.type_name(type) == "Clause" && write_theory_clause(parts))
      return;
    out_ += space_.type_name(type);
    const Place within = place_within(space_.type_name(type), place);
    if (!space_.is_unordered(type)) return write_arguments(parts, within);
    write_arguments(in_reading_order(space_, atom), within);
  }

  void write_node(AtomId node, Place place) {
    const Type type = space_.type(node);
    const std::string_view label =
        labels_ != nullptr && node != labelled_ ? labels_->of(node) : std::string_view();
    const std::string prefixed =
        labels_ != nullptr && label.empty() ? with_usual_prefix(space_.name(node)) : std::string();
    const std::string_view name = !label.empty() ? label : prefixed.empty() ? space_.name(node) : prefixed;
    if (type == Type::Variable && anonymous_.is_next(name)) return out_.push_back('_');
    const bool is_usual = type >= Type::Concept && type <= Type::Number;
    const bool is_name = type == Type::Concept || type == Type::Predicate;
    if (!is_usual || (is_name && place != Place::Argument && label.empty() && is_stated(space_, node) &&
                      reads_as_proposition(space_, name, place)))
      out_.append(space_.type_name(type)).push_back(':');
    needs_quotes(name, type, place) ? append_quoted(out_, name) : static_cast<void>(out_ += name);
  }

  [[nodiscard]] bool needs_quotes(std::string_view name, Type type, Place place) const {
    unsigned found = 0;
    for (const char byte : name) found |= hazards[static_cast<unsigned char>(byte)];
    if (name.empty() || (found & ends_name) != 0 || (in_list_ && (found & ends_item) != 0)) return true;
    if (name[0] == '[' || (name[0] == '$' && type != Type::Variable)) return true;
    if ((found & may_open_control) != 0 && has_control(name)) return true;
    // At the edges of the text, these would make it Atomese, a comment, a clause or a rule.
    if (out_.size() == start_ && std::string_view(";#!%=").find(name[0]) != std::string_view::npos)
      return true;
    return place != Place::Argument && (name.ends_with('.') || name.starts_with(printed_arrow));
  }

  [[nodiscard]] bool is_bare_proposition(AtomId predicate, Place place) const {
    const std::string_view name = space_.name(predicate);
    return space_.type(predicate) == Type::Predicate && is_plain_name(name) &&
           reads_as_proposition(space_, name, place);
  }

  void write_members(std::span<const AtomId> members, Place place) {
    for (const AtomId& member : members) {
      if (&member != members.data()) out_ += ", ";
      write(member, place);
    }
  }

  void write_arguments(std::span<const AtomId> arguments, Place place) {
    const bool in_list = std::exchange(in_list_, false);
    out_ += '(';
    write_members(arguments, place);
    out_ += ')';
    in_list_ = in_list;
  }

  void write_list(AtomId list) {
    const bool in_list = std::exchange(in_list_, true);
    const std::size_t start = out_.size();
    append_list(out_, space_, list, [&](AtomId item) { write(item, Place::Argument); });
    in_list_ = in_list;
    // The base may have a name such as `[deleted]`, which the brackets would then be read as.
    const std::string_view text = std::string_view(out_).substr(start);
    if (space_.height(list) > 1 || !stated_type(space_, text)) return;
    out_.resize(start);
    out_ += space_.type_name(space_.type(list));
    write_arguments(space_.children(list), Place::Argument);
  }

  void write_implication(AtomId condition, AtomId consequence) {
    if (space_.type(condition) == Type::And && space_.children(condition).size() > 1) {
      write_members(in_reading_order(space_, condition), Place::Goal);
    } else {
      write(condition, Place::Goal);
    }
    out_.append(" ").append(printed_arrow).append(" ");
    write(consequence, Place::Goal);
  }

  [[nodiscard]] bool declares_no_types(AtomId declaration) const {
    return std::ranges::all_of(space_.children(declaration),
                               [&](AtomId part) { return space_.type(part) == Type::Variable; });
  }

  /// A learned theory's clause reads as its conditions and its weight; the rest of it is for the predictor.
  bool write_theory_clause(std::span<const AtomId> parts) {
    const auto part = [&](std::string_view type) {
      return std::ranges::find(parts, type, [&](AtomId one) { return space_.type_name(space_.type(one)); });
    };
    if (part("Given") == parts.end() || part("Weight") == parts.end()) return false;
    out_ += "Clause";
    write_arguments(space_.children(*part("Given")), Place::Argument);
    for (const AtomId weight : space_.children(*part("Weight"))) {
      out_ += ", weight ";
      write(weight, Place::Argument);
    }
    return true;
  }

  std::string& out_;
  const AtomSpace& space_;
  const Labels* labels_;
  AtomId labelled_ = AtomId::none;  ///< the id whose label is being stated
  std::size_t start_;
  bool in_list_ = false;
  AnonymousVariables anonymous_;
};

}  // namespace
}  // namespace prolog

void append_brief(std::string& out, const AtomSpace& space, AtomId atom) {
  prolog::BriefWriter(out, space).write(atom);
}

void append_labelled(std::string& out, const Labels& labels, AtomId atom) {
  prolog::BriefWriter(out, labels.space(), &labels).write(atom);
}

std::string to_labelled(const Labels& labels, AtomId atom) {
  std::string text;
  append_labelled(text, labels, atom);
  return text;
}

std::string to_brief(const AtomSpace& space, AtomId atom) {
  std::string text;
  append_brief(text, space, atom);
  return text;
}

}  // namespace credence
