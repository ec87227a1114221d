// One walk over the tree of a clause. Its depth is within the limit, so the walk may recurse.
#include "prolog/encoder.hpp"

#include <fmt/format.h>

#include "formats/atomese_parser.hpp"
#include "store/type_registry.hpp"
#include "text/numbers.hpp"

namespace credence::prolog {
namespace {

using Ref = Batch::Ref;
using Shape = Term::Kind;

bool is_capitalised(const Term& term) {
  return term.kind == Shape::Variable && term.text[0] != '_' && term.text[0] != '$';
}

bool is_list_cell(const Term& term) { return term.is(".", 2) || term.kind == Shape::PartialList; }

/// Only as a Number prints it, so that `007` and `1e5` stay names.
bool is_printed_number(std::string_view text) {
  const std::optional<double> value = parse_number(text);
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  const bool padded = digits.size() > 1 && digits[0] == '0' && digits[1] != '.';
  return value && !padded &&
         (digits.find_first_not_of("0123456789.") == std::string_view::npos ||
          fmt::format("{}", *value) == text);
}

}  // namespace

Ref Encoder::term(const Term& term, Place place) {
  blame_ = term.offset;
  if (term.is_compound) return compound(term, place);
  return short_form_ ? short_leaf(term, place) : leaf(term, place);
}

Ref Encoder::leaf(const Term& term, Place place) {
  if (term.kind == Shape::Variable) return variable(term);
  if (term.kind == Shape::Number) return node(Type::Number, term);
  return place == Place::Argument ? node(Type::Concept, term) : evaluation(node(Type::Predicate, term), {});
}

Ref Encoder::short_leaf(const Term& term, Place place) {
  const AtomSpace& base = short_form_->base;
  const std::optional<Type> stated = stated_type(base, term.text);
  if (term.kind == Shape::Name) {
    // As a name, the `X` of `p(X)` could only have no answer. But `C3` is more often an id that the base
    // lacks.
    const bool asks =
        short_form_->is_question && !stated && term.text.size() == 1 && is_letter_variable(term.text);
    if (term.text.starts_with('$') && term.text.find_first_of("<>=") != std::string_view::npos)
      refuse(term.offset,
             "the short form has no comparisons; end the question with a full stop to write ProbLog");
    if (asks || term.text.starts_with('$')) return variable(term);
    if (!stated && is_printed_number(term.text)) return node(Type::Number, term);
  }
  if (reads_as_proposition(base, term.text, place)) return evaluation(node(Type::Predicate, term), {});
  return node(stated.value_or(Type::Concept), term);
}

Ref Encoder::variable(const Term& term) {
  if (term.text.starts_with('$')) return node(Type::Variable, term);
  if (term.text == "_" && !term.is_compound) {
    append_number(spelling_.assign(anonymous_prefix), term.first);
  } else {
    spelling_.assign("$").append(term.text);
  }
  return batch().node(Type::Variable, spelling_);
}

Ref Encoder::node(Type type, const Term& name) {
  blame_ = name.offset;
  // The short form has no single quotes, but people bring them from ProbLog.
  if (short_form_ && name.text.size() > 2 && name.text.starts_with('\'') && name.text.ends_with('\'')) {
    const std::string_view within = name.text.substr(1, name.text.size() - 2);
    if (!stated_type(short_form_->base, name.text) && is_stated(short_form_->base, type, within))
      return batch().node(type, within);
  }
  return batch().node(type, name.is_negative ? spelling_.assign("-").append(name.text) : name.text);
}

Ref Encoder::compound(const Term& term, Place place) {
  const std::span<const Term> arguments = parser_.arguments(term);
  if (term.kind == Shape::List || (!short_form_ && term.is(".", 2)) || term.kind == Shape::PartialList)
    return list(term);
  if (term.kind == Shape::Typed) {
    const Ref named = node(batch().type(term.text), arguments[0]);
    return arguments[0].is_compound ? evaluation(named, parser_.arguments(arguments[0])) : named;
  }
  if (term.is_implication() && (!short_form_ || place == Place::Outermost)) {
    const Ref condition = formula(arguments[0], Place::Goal);
    return batch().link(Type::Implication, {condition, formula(arguments[1], Place::Goal)});
  }
  if (is_typed_node(term)) {
    const std::optional<Head> head = read_head(arguments[0].text);
    return node(batch().type(head && !head->type.empty() ? head->type : arguments[0].text), arguments[1]);
  }
  if (const std::string_view type = link_type(term); !type.empty()) {
    if (!short_form_ && term.text == atomese_escape && term.arity == 1 && arguments[0].kind == Shape::Quoted)
      return parse_lone_atom(document_, arguments[0].text, term.offset, piece_);
    if (const auto builtin = find_builtin_type(type); builtin && is_builtin_node(*builtin))
      refuse(term.offset, fmt::format("{0} is a node: write it as {0}:name", type));
    const std::size_t start = stack_.size();
    const Place within = place_within(type, place);
    for (const Term& argument : arguments)
      stack_.push_back(within == Place::Goal ? formula(argument, within) : this->term(argument));
    blame_ = term.offset;
    const Ref made = link(type, std::span(stack_).subspan(start));
    stack_.resize(start);
    return made;
  }
  if (!short_form_ && term.arity > 2 && (term.is(",") || term.is(";"))) return chain(term);
  const bool is_variable = term.kind == Shape::Variable || (term.kind == Shape::Name && term.text[0] == '$');
  return evaluation(is_variable ? variable(term) : node(Type::Predicate, term), arguments);
}

std::string_view Encoder::link_type(const Term& term) const {
  if (!term.is_compound) return {};
  if (short_form_) {
    const AtomSpace& base = short_form_->base;
    const bool known = base.find_type(term.text) || term.text == link_names::absent;
    return term.kind == Shape::Name && known && !is_stated(base, Type::Predicate, term.text) ? term.text : "";
  }
  if (!is_capitalised(term)) return {};
  const std::optional<Head> head = read_head(term.text);
  return head && !head->type.empty() ? head->type : term.text;
}

bool Encoder::is_typed_node(const Term& term) {
  if (short_form_ || !term.is(":", 2)) return false;
  const Term& type = parser_.arguments(term)[0];
  const Term& name = parser_.arguments(term)[1];
  if (!is_capitalised(type) || type.is_compound || is_letter_variable(type.text) || name.is_compound ||
      name.kind == Shape::Variable)
    return false;
  if (!variables_) {
    variables_.emplace();
    std::unordered_set<std::size_t> before_colon{term.first};
    for (const Term& part : parser_.parts()) {
      if (part.is(":", 2)) before_colon.insert(part.first);
    }
    for (std::size_t at = 0; at < parser_.parts().size(); ++at) {
      const Term& part = parser_.parts()[at];
      if (part.kind == Shape::Variable && !part.is_compound && !before_colon.contains(at))
        variables_->insert(part.text);
    }
  }
  return !variables_->contains(type.text);
}

Ref Encoder::evaluation(Ref predicate, std::span<const Term> arguments) {
  const std::size_t start = stack_.size();
  for (const Term& argument : arguments) stack_.push_back(term(argument));
  return batch().link(Type::Evaluation, {predicate, pop_link(Type::List, start)});
}

/// However it is written, a list that ends in `[]` is one List.
Ref Encoder::list(const Term& term) {
  const std::size_t start = stack_.size();
  const Term* rest = &term;
  for (; rest->kind == Shape::PartialList || (!short_form_ && is_list_cell(*rest));
       rest = &parser_.arguments(*rest).back()) {
    for (const Term& item : parser_.arguments(*rest).first(rest->arity - 1))
      stack_.push_back(this->term(item));
  }
  if (rest->kind == Shape::List) {
    for (const Term& item : parser_.arguments(*rest)) stack_.push_back(this->term(item));
    return pop_link(Type::List, start);
  }
  Ref tail = this->term(*rest);
  for (; stack_.size() > start; stack_.pop_back()) tail = link(link_names::cons, {stack_.back(), tail});
  return tail;
}

/// As a term, `a, b, c` is `','(a, ','(b, c))`.
Ref Encoder::chain(const Term& term) {
  const std::size_t start = stack_.size();
  for (const Term& operand : parser_.arguments(term)) stack_.push_back(this->term(operand));
  const Ref joint = node(Type::Predicate, term);
  while (stack_.size() > start + 1)
    stack_.push_back(batch().link(Type::Evaluation, {joint, pop_link(Type::List, stack_.size() - 2)}));
  const Ref whole = stack_.back();
  stack_.pop_back();
  return whole;
}

Ref Encoder::goal(const Term& term) {
  if (term.kind == Shape::Number || term.kind == Shape::List || is_list_cell(term))
    refuse(term.offset, term.kind == Shape::Number ? "a number cannot be a goal" : "a list cannot be a goal");
  if (term.is("!", 0)) refuse(term.offset, "the cut, '!', is not supported");
  if (term.is("::", 2)) refuse(term.offset, "only a head can have a probability; is a full stop missing?");
  if (term.is(":-") || term.is("<-") || term.is("?-"))
    refuse(term.offset, "a clause cannot stand within a clause; is a full stop missing?");
  // A node such as `Word:cats` is no goal, so in `Scope:rain` the first name is a variable.
  if (is_typed_node(term) && !find_builtin_type(parser_.arguments(term)[0].text))
    variables_->insert(parser_.arguments(term)[0].text);
  return this->term(term, Place::Goal);
}

template <class Encode>
void Encoder::push_operands(const Term& term, const Encode& encode) {
  for (const Term& operand : parser_.arguments(term)) {
    // In `(c -> t ; e) ; f`, the last alternative is no part of the else branch.
    const bool merges = term.is(",") || &operand == &parser_.arguments(term).back();
    if (merges && operand.is_chain(term.text)) {
      push_operands(operand, encode);
    } else {
      stack_.push_back(encode(operand));
    }
  }
}

Ref Encoder::body(const Term& term) {
  if (term.is_negation()) return link(link_names::absent, {body(parser_.arguments(term)[0])});
  if (!term.is_chain(",") && !term.is_chain(";")) return goal(term);
  const std::size_t start = stack_.size();
  push_operands(term, [&](const Term& operand) { return body(operand); });
  return pop_link(batch().type(term.is(",") ? link_names::conjunction : link_names::disjunction), start);
}

Ref Encoder::formula(const Term& term, Place place) {
  if (short_form_ ? term.is("\\+", 1) : term.is_negation())
    return link(link_names::absent, {formula(parser_.arguments(term)[0], Place::Goal)});
  // In the short form, `;(a, b)` is a predicate like any other.
  if (!term.is_chain(",") && (short_form_ || !term.is_chain(";"))) return this->term(term, place);
  const std::size_t start = stack_.size();
  push_operands(term, [&](const Term& operand) { return formula(operand, Place::Goal); });
  return pop_link(term.is(",") ? Type::And : Type::Or, start);
}

Ref Encoder::link(std::string_view type, std::span<const Ref> members) {
  const Type known = batch().type(type);
  if (known >= Type::first_registered && new_types_.insert(known).second) {
    if (const std::string hint = suggest_type(type); !hint.empty())
      piece_.warn(blame_, fmt::format("no rule knows the type '{}'{}", type, hint));
  }
  return batch().link(known, members);
}

Ref Encoder::number(double value) {
  spelling_.clear();
  append_number(spelling_, value);
  return batch().node(Type::Number, spelling_);
}

Ref Encoder::pop_link(Type type, std::size_t start) {
  const Ref made = batch().link(type, std::span(stack_).subspan(start));
  stack_.resize(start);
  return made;
}

}  // namespace credence::prolog
