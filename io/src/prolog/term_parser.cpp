// Operands, operators, argument lists and lists.
#include "prolog/term_parser.hpp"

#include <fmt/format.h>

#include "credence/atomspace/limits.hpp"
#include "text/unicode.hpp"

namespace credence::prolog {
namespace {

using Mark = Lexeme::Kind;

Term leaf(const Lexeme& lexeme) {
  static_assert(index_of(Mark::TypePrefix) == index_of(Term::Kind::Typed), "the first kinds correspond");
  const bool is_operator = lexeme.kind > Mark::TypePrefix;
  return {.kind = is_operator ? Term::Kind::Name : static_cast<Term::Kind>(lexeme.kind),
          .text = lexeme.text,
          .offset = lexeme.offset};
}

[[noreturn]] void refuse_depth(std::size_t offset) {
  throw Fault({offset, fmt::format("this is nested too deeply; the limit is {}", limits::nesting),
               Error::Kind::Limit});
}

}  // namespace

Term TermParser::read() {
  parts_.clear();
  anonymous_ = 0;
  scanner_.release();
  advance();
  clause_offset_ = ahead_.offset;
  const Term term = parse(clause_priority, Ending::None);
  if (scanner_.is_short_form()) {
    if (ahead_.kind != Mark::End)
      refuse(ahead_.offset, "the short form holds one atom; a clause ends in a full stop");
  } else if (ahead_.kind != Mark::FullStop) {
    refuse_ahead(ahead_.kind == Mark::Close || ahead_.kind == Mark::CloseList
                     ? "a bracket closes nothing"
                     : "an operator, a ',' or a full stop is missing");
  }
  return term;
}

Term TermParser::parse(int most, Ending ending) {
  if (++nesting_ > limits::nesting) refuse_depth(ahead_.offset);
  Term left = parse_operand(most, ending);
  int left_priority = 0;
  for (const Operator* op = nullptr; (op = infix_ahead(ending)) != nullptr && op->infix <= most;) {
    const Term joint = leaf(ahead_);
    if (op->infix == left_priority && op->associativity == Associativity::None) {
      refuse(joint.offset, left.is("<") && joint.is(">")
                               ? "aggregates such as sum<X> are not supported; use aggregate_all/3"
                               : fmt::format("'{}' cannot follow '{}' without parentheses; is a ',' or a "
                                             "full stop missing?",
                                             joint.text, left.text));
    }
    const bool chains = joint.is(",") || joint.is(";");
    const std::size_t start = stack_.size();
    stack_.push_back(left);
    do {
      advance();
      stack_.push_back(parse(chains ? op->infix - 1 : op->right_priority(), ending));
    } while (chains && ahead_.op == op);
    left = finish(joint, start);
    left_priority = op->infix;
  }
  --nesting_;
  return left;
}

Term TermParser::parse_operand(int most, Ending ending) {
  const Lexeme lexeme = ahead_;
  const bool opens =
      lexeme.kind == Mark::OpenList || (lexeme.kind == Mark::Open && !scanner_.is_short_form());
  if (lexeme.kind > Mark::TypePrefix && !opens)
    refuse_ahead(scanner_.is_short_form() ? "a name is missing" : "a term is missing");
  advance();
  if (lexeme.kind == Mark::OpenList) return parse_list(lexeme.offset);
  if (lexeme.kind == Mark::Open) {
    const Term inner = parse(clause_priority, Ending::None);
    if (!take(Mark::Close)) refuse_ahead("an operator or a ')' is missing");
    return inner;
  }
  if (lexeme.kind == Mark::TypePrefix) {
    if (ahead_.kind > Mark::Quoted || ahead_.op != nullptr) refuse_ahead("a name is missing");
    stack_.push_back(parse_operand(most, ending));
    return finish(leaf(lexeme), stack_.size() - 1);
  }
  // In `:-(a, b)` the operator is a functor, but at the start of a clause it opens a directive.
  const bool opens_clause =
      lexeme.offset == clause_offset_ && lexeme.op != nullptr && lexeme.op->prefix == clause_priority;
  if (lexeme.is_functor && !opens_clause) return parse_arguments(leaf(lexeme));
  if (lexeme.op != nullptr && lexeme.op->prefix != 0 && operand_ahead())
    return parse_prefixed(lexeme, most, ending);
  Term term = leaf(lexeme);
  if (term.text == "_") term.first = term.kind == Term::Kind::Quoted ? 0 : ++anonymous_;
  return term;
}

Term TermParser::parse_prefixed(const Lexeme& name, int most, Ending ending) {
  Term operand = parse(std::min(name.op->prefix, std::max(most, find_operator("-")->prefix)), ending);
  if (name.text == "-" && operand.kind == Term::Kind::Number) {
    operand.is_negative = !operand.is_negative;
    operand.offset = name.offset;
    return operand;
  }
  stack_.push_back(operand);
  return finish(leaf(name), stack_.size() - 1);
}

Term TermParser::parse_arguments(Term functor) {
  const std::size_t start = stack_.size();
  advance();
  if (take(Mark::Close)) return finish(functor, start);
  do {
    stack_.push_back(parse(clause_priority, Ending::Comma));
  } while (take(Mark::Comma));
  if (!take(Mark::Close)) refuse_ahead("a ',' or a ')' is missing");
  return finish(functor, start);
}

Term TermParser::parse_list(std::size_t offset) {
  Term list{.kind = Term::Kind::List, .offset = offset};
  const std::size_t start = stack_.size();
  if (take(Mark::CloseList)) return finish(list, start);
  do {
    stack_.push_back(parse(clause_priority, Ending::CommaOrBar));
  } while (take(Mark::Comma));
  if (take(Mark::Bar)) {
    list.kind = Term::Kind::PartialList;
    stack_.push_back(parse(clause_priority, Ending::CommaOrBar));
  }
  if (!take(Mark::CloseList))
    refuse_ahead(list.kind == Term::Kind::List ? "a ',' or a ']' is missing" : "a ']' is missing");
  return finish(list, start);
}

Term TermParser::finish(Term term, std::size_t start) {
  if (stack_.size() - start > limits::arity) {
    throw Fault({term.offset, fmt::format("a term has more than the limit of {} arguments", limits::arity),
                 Error::Kind::Limit});
  }
  term.is_compound = true;
  term.first = parts_.size();
  term.arity = static_cast<std::uint32_t>(stack_.size() - start);
  for (const Term& argument : std::span(stack_).subspan(start)) {
    term.depth = std::max(term.depth, argument.depth);
    parts_.push_back(argument);
  }
  stack_.resize(start);
  // `1 + 1 + ...` grows deep without nesting any call here.
  if (++term.depth > limits::nesting) refuse_depth(term.offset);
  return term;
}

const Operator* TermParser::infix_ahead(Ending ending) const {
  const bool ends = (ahead_.kind == Mark::Comma && ending != Ending::None) ||
                    (ahead_.kind == Mark::Bar && ending == Ending::CommaOrBar);
  return ends || ahead_.op == nullptr || ahead_.op->infix == 0 ? nullptr : ahead_.op;
}

/// Otherwise a prefix operator is a mere name, as in `on(cup, table)`.
bool TermParser::operand_ahead() const {
  if (ahead_.kind == Mark::Open || ahead_.kind == Mark::OpenList) return true;
  if (ahead_.kind > Mark::TypePrefix) return false;
  const Operator* op = ahead_.op;
  return op == nullptr || ahead_.is_functor || (op->prefix != 0 && op->prefix < clause_priority);
}

bool TermParser::take(Lexeme::Kind kind) {
  if (ahead_.kind != kind) return false;
  advance();
  return true;
}

void TermParser::refuse_ahead(std::string_view complaint) const {
  if (scanner_.is_short_form()) refuse(ahead_.offset, std::string(complaint));
  if (ahead_.kind == Mark::End) refuse(clause_offset_, "this clause has no full stop; is the text cut off?");
  refuse(ahead_.offset, fmt::format("{} at {}", complaint, quoted_for_message(ahead_.text)));
}

}  // namespace credence::prolog
