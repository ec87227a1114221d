// Facts, rules, annotated disjunctions, queries, evidence and directives.
#include "prolog/clause_reader.hpp"

#include <fmt/format.h>

#include "formats/export_marks.hpp"
#include "prolog/annotations.hpp"
#include "prolog/load_options.hpp"
#include "prolog/slips.hpp"
#include "store/type_registry.hpp"
#include "text/unicode.hpp"

namespace credence::prolog {
namespace {

/// Rounding may take `1/9` nine times a little above 1. ProbLog allows the same.
constexpr double rounding_allowance = 1e-9;

WrittenValue cause_of(double strength) {
  return {.value = {strength, certain}, .cause = Batch::Claim::next_cause};
}

bool is_query(const Term& head) { return head.is("query", 1); }
bool is_evidence(const Term& head) { return head.is("evidence", 1) || head.is("evidence", 2); }

}  // namespace

ClauseReader::ClauseReader(const Document& document, AtomeseScope& scope, const Stretch& stretch,
                           Piece& piece, std::vector<Consulted>& consulted, RowScanner* rows)
    : document_(document),
      scope_(scope),
      stretch_(stretch),
      piece_(piece),
      consulted_(consulted),
      rows_(rows),
      scanner_(document.text_of(stretch), stretch.begin),
      parser_(scanner_),
      encoder_(document, parser_, piece),
      counted_(stretch.begin) {}

void ClauseReader::run() {
  const bool asking = scope_.purpose != AtomeseScope::Purpose::Statements;
  if (rows_ != nullptr) rows_->start(document_.text, stretch_.begin, stretch_.end);
  if (stretch_.begin == 0 && document_.text.starts_with("#!")) scanner_.take_line();
  try {
    for (scanner_.skip_to_clause(); !scanner_.at_end() && scanner_.offset() < stretch_.end;
         scanner_.skip_to_clause()) {
      const std::size_t start = scanner_.offset();
      if (scanner_.at_mark()) {
        read_header_mark(scanner_.take_line(), start, document_, stretch_, scope_, piece_);
        continue;
      }
      count_lines_up_to(start);
      refuse_foreign_opening(document_.text, start);
      const std::size_t first_claim = piece_.batch.claims().size();
      const Term clause = parser_.read();
      encoder_.begin_clause();
      asking ? read_question(clause) : read_clause(clause);
      const std::string_view mark = scanner_.take_trailing_mark();
      if (asking) continue;
      if (!mark.empty()) {
        apply_trailing_mark(mark, scope_, piece_.batch, first_claim);
      } else if (rows_ != nullptr && piece_.batch.claims().size() == first_claim + 1) {
        read_rows(clause, start);
      }
    }
  } catch (const Error& error) {
    throw Fault({encoder_.blame(), error.message(), error.kind()});
  }
  piece_.end = scanner_.offset();
  count_lines_up_to(piece_.end);
}

void ClauseReader::read_clause(const Term& clause) {
  const std::span<const Term> parts = parser_.arguments(clause);
  if (clause.is(":-", 2) || clause.is("<-", 2)) return read_rule(parts[0], &parts[1]);
  if (clause.is(":-", 1)) return read_directive(parts[0]);
  if (clause.is("?-", 1)) return read_question(clause);
  if (clause.is("-->", 2)) refuse(clause.offset, "grammar rules, with '-->', are not supported");
  read_rule(clause, nullptr);
}

void ClauseReader::read_rows(const Term& clause, std::size_t start) {
  const Batch::Claim& claim = piece_.batch.claims().back();
  const std::string_view written = document_.text.substr(start, scanner_.offset() - start);
  const std::string_view opening = written.substr(0, clause.text.size() + 1);
  const bool is_plain_fact = clause.kind == Term::Kind::Name && clause.arity > 0 &&
                             opening.starts_with(clause.text) && opening.ends_with('(') &&
                             is_plain_name(clause.text) &&
                             piece_.batch.builtin_type(claim.atom) == Type::Evaluation;
  if (!is_plain_fact || written.find('\n') != std::string_view::npos) return;
  const RowScanner::Example example{opening, static_cast<std::uint32_t>(clause.arity),
                                    piece_.batch.claims().size() - 1};
  const auto [end, lines] = rows_->scan(scanner_.offset(), example, piece_.batch.runs());
  scanner_.move_to(end);
  piece_.lines += lines;
  counted_ = end;
}

void ClauseReader::read_question(const Term& clause) {
  const Term& asked = clause.is("?-", 1) ? parser_.arguments(clause)[0] : clause;
  if (asked.is(":-") || asked.is("<-") || asked.is("::", 2) || asked.is_chain(";") || is_query(asked) ||
      is_evidence(asked) || asked.is_implication()) {
    // A clause that is pasted as a question stands for its atom, whatever value it has.
    const bool is_clause = !asked.is_chain(";") || parser_.arguments(asked)[0].is("::", 2);
    if (is_clause && &asked == &clause) {
      if (asked.is("::", 2) && scope_.refuses_values)
        refuse(asked.offset, "an observation takes no probability; put what was not seen in a Not(...)");
      const std::size_t first = piece_.batch.claims().size();
      read_clause(clause);
      for (Batch::Claim& made : std::span(piece_.batch.claims()).subspan(first))
        made = {.atom = made.atom, .role = Batch::Role::Asked, .line = made.line};
      return;
    }
  }
  claim(encoder_.formula(asked, Place::Outermost), {}, Batch::Role::Asked);
}

void ClauseReader::read_directive(const Term& goal) {
  const std::span<const Term> arguments = parser_.arguments(goal);
  if (goal.is_chain(",")) {
    for (const Term& part : arguments) read_directive(part);
    return;
  }
  if (goal.is("table") || goal.is("discontiguous")) return;
  if (goal.is("consult", 1)) return read_consult(arguments[0]);
  if (goal.is("load", 1) || goal.is("load", 2)) return read_load(arguments);
  if (goal.kind == Term::Kind::List) return read_consult(goal);
  if (goal.is("use_module", 1) || goal.is("use_module", 2)) {
    const bool is_library = arguments[0].is("library", 1);
    const Term& name = is_library ? parser_.arguments(arguments[0])[0] : arguments[0];
    if (is_library && (name.text == "lists" || name.text == "apply")) return;
    refuse(name.offset, fmt::format("the {} {} is not supported; library(lists) and library(apply) are",
                                    is_library ? "library" : "module", quoted_for_message(name.text)));
  }
  if (goal.is("unknown", 1)) {
    if (!arguments[0].is("fail", 0) && !arguments[0].is("error", 0))
      refuse(arguments[0].offset, "unknown/1 takes 'fail' or 'error'");
  } else if (goal.is("functional", 1)) {
    const std::span<const Term> parts = parser_.arguments(arguments[0]);
    if (!arguments[0].is("/", 2) || !parts[0].is_name() || parts[0].is_compound ||
        parts[1].kind != Term::Kind::Number)
      refuse(arguments[0].offset, "functional/1 takes a name and its arity, such as lives_in/2");
  } else if (!goal.is("dynamic")) {
    refuse(goal.offset, fmt::format("the directive {} is not supported",
                                    quoted_for_message(fmt::format("{}/{}", goal.text, goal.arity))));
  }
  claim(encoder_.link(link_names::directive, {encoder_.goal(goal)}), cause_of(1));
}

void ClauseReader::read_consult(const Term& files) {
  if (files.kind == Term::Kind::List) {
    for (const Term& file : parser_.arguments(files)) read_consult(file);
    return;
  }
  if (!files.is_name() || files.is_compound) refuse(files.offset, "consult takes the name of a file");
  parse_only_in_order(stretch_, piece_);
  consulted_.push_back({std::string(files.text), files.offset});
}

void ClauseReader::read_load(std::span<const Term> arguments) {
  const Term& file = arguments[0];
  if (!file.is_name() || file.is_compound) refuse(file.offset, "load takes the name of a file, in quotes");
  parse_only_in_order(stretch_, piece_);
  consulted_.push_back(
      {std::string(file.text), file.offset, load_options(parser_, arguments.subspan(1), document_.options)});
}

void ClauseReader::read_rule(const Term& head, const Term* body) {
  if (head.is_chain(";")) return read_alternatives(head, body);
  if (body == nullptr || head.is(":", 2)) check_for_slips(parser_, *split(head).head, document_.text, piece_);
  const Annotated annotated = head.is_implication() ? split_implication(head) : split(head);
  std::optional<WrittenValue> value = cause_of(1);
  if (annotated.annotation != nullptr) {
    if (is_query(*annotated.head) || is_evidence(*annotated.head))
      refuse(head.offset, fmt::format("'{}' takes no probability", annotated.head->text));
    const std::optional<double> probability = constant_probability(parser_, *annotated.annotation);
    value = probability ? cause_of(*probability) : constant_truth_value(parser_, *annotated.annotation, k());
  }
  if (!value) {
    double sum = 0;
    return claim_rule(body, encode_annotated(annotated, sum), cause_of(1));
  }
  const bool is_node = body == nullptr && encoder_.is_typed_node(*annotated.head);
  const Ref atom = is_node ? encoder_.term(*annotated.head) : encode_head(*annotated.head);
  if (body != nullptr) return claim_rule(body, atom, *value);

  const bool verbatim = encoder_.link_type(*annotated.head) == atomese_escape;
  if (is_rule_type(piece_.batch.builtin_type(atom))) {
    // An Implication states a rate, so even a plain probability is no cause of it.
    if (annotated.annotation == nullptr || !annotated.annotation->is("cause")) value->cause = 0;
  } else if (!verbatim && !is_fact(*annotated.head, atom)) {
    return claim_rule(nullptr, atom, *value);
  }
  claim(atom, *value);
}

bool ClauseReader::is_fact(const Term& head, Ref atom) {
  return !piece_.batch.has_variables(atom) && !head.is_negation() && !is_query(head) && !is_evidence(head) &&
         !head.is("false", 0);
}

void ClauseReader::read_alternatives(const Term& alternatives, const Term* body) {
  std::vector<Ref> members;
  double sum = 0;
  for (const Term& alternative : parser_.arguments(alternatives)) {
    const Annotated annotated = split(alternative);
    if (annotated.annotation == nullptr)
      refuse(alternative.offset, "each alternative of a head needs a probability, as in 0.5::a; 0.5::b");
    members.push_back(encode_annotated(annotated, sum));
    if (sum > 1 + rounding_allowance) {
      refuse(annotated.annotation->offset,
             fmt::format("the probabilities of these alternatives sum to {:.10g}, which is above 1", sum));
    }
  }
  claim_rule(body, encoder_.link(link_names::alternatives, members), cause_of(1));
}

ClauseReader::Annotated ClauseReader::split(const Term& term) {
  if (!term.is("::", 2)) return {nullptr, &term};
  return {parser_.arguments(term).data(), &parser_.arguments(term)[1]};
}

/// In `0.9::a, b ==> c` the parser gives the probability to `a`. It is moved to the whole.
ClauseReader::Annotated ClauseReader::split_implication(const Term& implication) {
  Term* first = parser_.arguments(implication).data();
  while (first->is_chain(",") || first->is_chain(";")) first = parser_.arguments(*first).data();
  const Annotated annotated = split(*first);
  *first = *annotated.head;
  return {annotated.annotation, &implication};
}

Batch::Ref ClauseReader::encode_annotated(const Annotated& annotated, double& constant_sum) {
  const std::optional<double> constant = constant_probability(parser_, *annotated.annotation);
  static_cast<void>(constant_truth_value(parser_, *annotated.annotation, k()));  // to check its numbers
  constant_sum += constant.value_or(0);
  const Ref probability = constant ? encoder_.number(*constant) : encoder_.term(*annotated.annotation);
  return encoder_.link(link_names::annotated, {probability, encode_head(*annotated.head)});
}

Batch::Ref ClauseReader::encode_head(const Term& head) {
  const std::span<const Term> arguments = parser_.arguments(head);
  if (is_query(head)) return encoder_.link(link_names::question, {encoder_.body(arguments[0])});
  if (is_evidence(head)) {
    const Ref observed = encoder_.body(arguments[0]);
    const Ref value =
        head.arity == 2 ? encoder_.term(arguments[1]) : piece_.batch.node(Type::Concept, "true");
    return encoder_.link(link_names::observation, {observed, value});
  }
  const Term& goal = head.is_negation() ? arguments[0] : head;
  if (goal.kind == Term::Kind::Variable && !goal.is_compound) {
    refuse(goal.offset, fmt::format("a variable cannot be a head; as a name, {} needs quotes",
                                    quoted_for_message(goal.text)));
  }
  if (goal.is_chain(",") || goal.is_chain(";") || goal.is("->", 2) || goal.is_negation())
    refuse(goal.offset,
           fmt::format("'{}' cannot stand in a head; is a ':-' or a full stop missing?", goal.text));
  const Ref atom = encoder_.goal(goal);
  return head.is_negation() ? piece_.batch.link(Type::Not, {atom}) : atom;
}

void ClauseReader::claim_rule(const Term* body, Ref head, const WrittenValue& value) {
  const Ref condition = body != nullptr ? encoder_.body(*body) : encoder_.link(link_names::conjunction, {});
  claim(piece_.batch.link(Type::CausalRule, {condition, head}), value);
}

void ClauseReader::claim(Ref atom, const WrittenValue& value, Batch::Role role) {
  add_claim(piece_.batch, {.atom = atom, .role = role, .line = piece_.lines}, value);
}

void ClauseReader::count_lines_up_to(std::size_t offset) {
  const std::string_view text = document_.text.substr(counted_, offset - counted_);
  piece_.lines += static_cast<std::uint32_t>(std::ranges::count(text, '\n'));
  counted_ = offset;
}

}  // namespace credence::prolog
