// The inverse of the encoder, with parentheses by the priorities of the operators.
//
// Atomese can hold shapes that no clause gives, such as an alternative without a probability. Instead of
// listing them, an export reads each rule back, and spells it in Atomese if it came out otherwise.
#include "prolog/clause_writer.hpp"

#include "credence/io/atomese.hpp"
#include "formats/lexer.hpp"
#include "prolog/clause_reader.hpp"
#include "prolog/shapes.hpp"

namespace credence::prolog {
namespace {

/// In single quotes, since ProbLog takes double ones for a string.
void append_quoted_name(std::string& out, std::string_view name) {
  std::string quoted;
  append_quoted(quoted, name);
  out += '\'';
  for (std::size_t at = 1; at + 1 < quoted.size(); ++at) {
    if (quoted[at] == '\'' || (quoted[at] == '\\' && quoted[++at] != '"')) out += '\\';
    out += quoted[at];
  }
  out += '\'';
}

void append_in_atomese(std::string& out, const AtomSpace& space, AtomId atom) {
  out.append(atomese_escape).push_back('(');
  append_quoted_name(out, to_atomese(space, atom));
  out += ')';
}

/// Whether a goal or a head of this name is more than a predicate to the reader.
bool is_reserved(std::string_view name) {
  return name == "," || name == ";" || name == "\\+" || name == "not" || name == "::";
}

class ClauseWriter {
 public:
  ClauseWriter(std::string& out, const AtomSpace& space) : out_(out), space_(space) {}

  void write_clause(AtomId atom) {
    const std::span<const AtomId> parts = space_.children(atom);
    if (joins_formulas(space_, atom)) {
      write_implication(parts[0], parts[1]);
    } else if (!is_clause(space_, atom)) {
      write_fact(atom);
    } else if (parts.size() == 1) {
      out_ += ":- ";
      write(parts[0], Place::Goal, argument_priority);
    } else {
      write_head(parts[1]);
      if (!is_link(space_, parts[0], link_names::conjunction, 0)) {
        out_ += " :- ";
        write_body(parts[0], clause_priority - 1);
      }
    }
    out_ += '.';
  }

 private:
  [[nodiscard]] static int annotated_priority() { return find_operator("::")->infix - 1; }

  void write_fact(AtomId atom) {
    // As `\+g` it would be a negated head.
    if (is_link(space_, atom, link_names::absent, 1)) return write_link(atom, Place::Goal);
    write(atom, Place::Goal, annotated_priority());
  }

  void write_implication(AtomId condition, AtomId consequence) {
    const bool is_conjunction = space_.type(condition) == Type::And && space_.children(condition).size() > 1;
    write_each(is_conjunction ? in_reading_order(space_, condition) : std::vector{condition}, ", ",
               [&](AtomId part) { write(part, Place::Goal, annotated_priority()); });
    out_.append(" ").append(typed_arrow).append(" ");
    write(consequence, Place::Goal, argument_priority);
  }

  void write_head(AtomId head) {
    const std::span<const AtomId> parts = space_.children(head);
    if (is_link(space_, head, link_names::alternatives) && parts.size() > 1) {
      write_each(parts, "; ", [&](AtomId part) { write_head(part); });
    } else if (is_link(space_, head, link_names::annotated, 2)) {
      write(parts[0], Place::Argument, annotated_priority());
      out_ += "::";
      write_head(parts[1]);
    } else if (is_link(space_, head, link_names::question, 1) ||
               is_link(space_, head, link_names::observation, 2)) {
      out_ += parts.size() == 1 ? "query(" : "evidence(";
      write_body(parts[0], argument_priority);
      if (parts.size() == 2) {
        out_ += ", ";
        write(parts[1], Place::Argument, argument_priority);
      }
      out_ += ')';
    } else if (space_.type(head) == Type::Not && parts.size() == 1) {
      write_prefixed("\\+", annotated_priority(), [&](int most) { write(parts[0], Place::Goal, most); });
    } else {
      write_fact(head);
    }
  }

  void write_body(AtomId body, int most) {
    const std::span<const AtomId> parts = space_.children(body);
    if (is_link(space_, body, link_names::absent, 1))
      return write_prefixed("\\+", most, [&](int within) { write_body(parts[0], within); });
    const bool is_conjunction = is_link(space_, body, link_names::conjunction);
    if (parts.size() < 2 || !(is_conjunction || is_link(space_, body, link_names::disjunction)))
      return write(body, Place::Goal, most);
    const int priority = find_operator(is_conjunction ? "," : ";")->infix;
    bracket(priority > most, [&] {
      write_each(parts, is_conjunction ? ", " : " ; ", [&](AtomId part) { write_body(part, priority - 1); });
    });
  }

  /// In parentheses if its priority is above `most`.
  void write(AtomId atom, Place place, int most) {
    if (space_.is_node(atom)) return write_node(atom, place, most);
    const std::span<const AtomId> parts = space_.children(atom);
    if (space_.type(atom) == Type::Evaluation && space_.type(parts[0]) == Type::Predicate)
      return write_compound(space_.name(parts[0]), space_.children(parts[1]), place, most);
    if (space_.type(atom) == Type::List || is_partial_list(space_, atom)) {
      return append_list(out_, space_, atom,
                         [&](AtomId item) { write(item, Place::Argument, argument_priority); });
    }
    if (place == Place::Goal && is_link(space_, atom, link_names::absent, 1))
      return write_prefixed("\\+", most, [&](int within) { write(parts[0], place, within); });
    write_link(atom, place);
  }

  void write_link(AtomId link, Place place) {
    if (!has_plain_type(link)) return append_in_atomese(out_, space_, link);
    const std::string_view type = space_.type_name(space_.type(link));
    out_ += type;
    write_arguments(in_reading_order(space_, link), place_within(type, place));
  }

  void write_node(AtomId node, Place place, int most) {
    const Type type = space_.type(node);
    const std::string_view name = space_.name(node);
    if (type == Type::Concept && place == Place::Argument) return write_name(name, most < argument_priority);
    if (type == Type::Number && !name.empty() && name.find(' ') == std::string_view::npos)
      return bracket(name[0] == '-' && most < find_operator("-")->prefix, [&] { out_ += name; });
    if (type == Type::Variable && anonymous_.is_next(name)) return out_.push_back('_');
    if (type == Type::Variable && name.starts_with('$') && is_variable_name(name)) {
      const std::string_view bare = name.substr(1);
      // Before a colon, as everywhere that binds so tightly, `Scope` could be taken for a type.
      const bool may_be_type = most == find_operator(":")->left_priority() && !is_letter_variable(bare);
      out_ += is_variable_name(bare) && bare != "_" && !may_be_type ? bare : name;
      return;
    }
    if (!has_plain_type(node) || is_letter_variable(space_.type_name(type)))
      return append_in_atomese(out_, space_, node);
    bracket(find_operator(":")->infix > most, [&] {
      out_.append(space_.type_name(type)).push_back(':');
      write_name(name, true);
    });
  }

  void write_compound(std::string_view name, std::span<const AtomId> arguments, Place place, int most) {
    const bool reserved = place == Place::Goal && is_reserved(name);
    const Operator* op = reserved ? nullptr : find_operator(name);
    if (op != nullptr && arguments.size() == 2 && op->infix != 0 && op->infix <= find_operator(";")->infix &&
        name != "|")
      return write_infix(*op, arguments, most);
    if (op != nullptr && arguments.size() == 1 && (name == "\\+" || name == "-") &&
        space_.type(arguments[0]) != Type::Number)
      return write_prefixed(name, most, [&](int within) { write(arguments[0], Place::Argument, within); });
    write_name(name, reserved || arguments.empty());
    if (!arguments.empty() || place == Place::Argument) write_arguments(arguments, Place::Argument);
  }

  void write_infix(const Operator& op, std::span<const AtomId> operands, int most) {
    // `^` shares its priority with `*` but groups the other way, so the two never meet without parentheses.
    const int margin = op.name == "^" ? 1 : 0;
    bracket(op.infix + margin > most, [&] {
      write(operands[0], Place::Argument, op.left_priority());
      // `p/2` and `scope:a` are usual, but before a symbol these could become another operator.
      const bool is_tight = (op.name == "/" || op.name == ":") && space_.is_node(operands[1]) &&
                            !space_.name(operands[1]).starts_with('-');
      out_.append(is_tight || op.name == "," ? "" : " ").append(op.name).append(is_tight ? "" : " ");
      write(operands[1], Place::Argument, op.right_priority() - margin);
    });
  }

  /// `write_operand` takes the highest priority that needs no parentheses.
  template <class WriteOperand>
  void write_prefixed(std::string_view name, int most, const WriteOperand& write_operand) {
    const int priority = find_operator(name)->prefix;
    bracket(priority > most, [&] {
      const std::size_t operand = out_.append(name).size();
      write_operand(priority);
      if (out_[operand] == '(') out_.insert(operand, " ");  // or it would open the arguments
    });
  }

  void write_arguments(std::span<const AtomId> arguments, Place place) {
    bracket(true, [&] {
      write_each(arguments, ", ", [&](AtomId argument) { write(argument, place, argument_priority); });
    });
  }

  /// A name such as `mod` needs quotes only where it `stands_among_operators`.
  void write_name(std::string_view name, bool stands_among_operators) {
    if (is_plain_name(name) && !(stands_among_operators && find_operator(name) != nullptr)) {
      out_ += name;
    } else {
      append_quoted_name(out_, name);
    }
  }

  [[nodiscard]] bool has_plain_type(AtomId atom) const {
    if (space_.type(atom) < Type::first_registered) return true;
    const std::string_view type = space_.type_name(space_.type(atom));
    return is_variable_name(type) && type != atomese_escape &&
           suffix_to_print(type, space_.is_node(atom)).empty();
  }

  template <class Write>
  void write_each(std::span<const AtomId> atoms, std::string_view separator, const Write& write_one) {
    for (const AtomId& atom : atoms) {
      if (&atom != atoms.data()) out_ += separator;
      write_one(atom);
    }
  }

  template <class Write>
  void bracket(bool needed, const Write& write_inside) {
    if (needed) out_ += '(';
    write_inside();
    if (needed) out_ += ')';
  }

  std::string& out_;
  const AtomSpace& space_;
  AnonymousVariables anonymous_;
};

/// Most statements are such, and need not be read back.
bool is_flat_fact(const AtomSpace& space, AtomId atom) {
  const Type type = space.type(atom);
  if (space.has_variables(atom) || space.height(atom) > 2) return false;
  if (type != Type::Evaluation)
    return type == Type::Member || type == Type::Inheritance || type == Type::Subset;
  const std::string_view name = space.name(space.children(atom)[0]);
  return find_operator(name) == nullptr && name != "query" && name != "evidence" && name != "false";
}

bool reads_back(std::string_view text, const AtomSpace& space, AtomId atom, const Statement& statement) try {
  const ReadOptions options;
  const Document document{text, {}, {}, options, space.k()};
  const Definitions none;
  AtomeseScope scope{none};
  Piece piece;
  std::vector<Consulted> consulted;
  ClauseReader(document, scope, {0, text.size()}, piece, consulted).run();
  const auto& claims = piece.batch.claims();
  return claims.size() == 1 && piece.batch.hash(claims[0].atom) == space.hash(atom) &&
         (claims[0].cause != 0) == (statement.cause != 0) &&
         (statement.cause == 0 || claims[0].value == statement.value);
} catch (const Fault&) {
  return false;
}

}  // namespace

void append_clause(std::string& out, const AtomSpace& space, AtomId atom) {
  ClauseWriter(out, space).write_clause(atom);
}

void append_statement(std::string& out, const AtomSpace& space, AtomId atom, const Statement& statement,
                      std::span<const float> histogram) {
  const auto append_truth_value = [&] {
    append_value(out, statement, histogram, space.k(), {"(", ", "});
    out += ")::";
  };
  const std::size_t start = out.size();
  if (statement.cause == 0) {
    append_truth_value();
  } else if (statement.value.strength != 1) {
    append_number(out, statement.value.strength);
    out += "::";
  }
  append_clause(out, space, atom);
  if (is_flat_fact(space, atom) || reads_back(std::string_view(out).substr(start), space, atom, statement))
    return;
  out.resize(start);
  append_truth_value();
  append_in_atomese(out, space, atom);
  out += '.';
}

}  // namespace credence::prolog
