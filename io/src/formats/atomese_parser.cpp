// A recursive-descent parser for one stretch of Atomese.
#include "formats/atomese_parser.hpp"

#include <fmt/format.h>

#include <unordered_set>
#include <utility>

#include "credence/atomspace/limits.hpp"
#include "formats/export_marks.hpp"
#include "formats/metta_lexer.hpp"
#include "text/numbers.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

using Ref = Batch::Ref;
using Role = Batch::Role;
using Purpose = AtomeseScope::Purpose;

bool is_atom(Form form) { return form <= Form::NodeOrLink || form == Form::SetValue; }

class Parser {
 public:
  Parser(const Document& document, AtomeseScope& scope, const Stretch& stretch, Piece& piece)
      : document_(document),
        scope_(scope),
        stretch_(stretch),
        lexer_(document.text_of(stretch), stretch.begin, Lexer::Dialect::Scheme),
        piece_(piece) {}

  void run() {
    std::size_t last_open = stretch_.begin;
    try {
      for (Token token = lexer_.peek_or_mark(); token != Token::End && lexer_.offset() < stretch_.end;
           token = lexer_.peek_or_mark()) {
        if (token == Token::Open) last_open = lexer_.offset();
        parse_top_level(token);
      }
    } catch (const Error& error) {
      throw Fault({blame_, error.message(), error.kind()});
    }
    piece_.end = lexer_.offset();
    piece_.lines = lexer_.line();
    piece_.opening = opening_like(document_.text, last_open);
  }

  Ref parse_lone_atom() {
    const std::size_t claims = batch().claims().size();
    const Ref atom = parse_atom_argument(0, 0);
    if (lexer_.peek() != Token::End) Lexer::fail(lexer_.offset(), "expected only one atom");
    if (batch().claims().size() != claims) Lexer::fail(0, "give the truth value beside the atom, not in it");
    return atom;
  }

 private:
  /// A form whose parenthesis and first symbol have been taken.
  struct Opened {
    std::string_view symbol;
    Form form = Form::Link;
    Type type = Type::none;
    std::uint32_t line = 0;
    std::size_t offset = 0;
  };

  struct Atom {
    Ref ref;
    bool valued;
  };

  void parse_top_level(Token token) {
    if (token == Token::Mark) return parse_header_mark();
    const std::size_t first_claim = batch().claims().size();
    const std::uint32_t line = lexer_.line();
    if (token != Token::Open) {
      const Ref atom = parse_atom_argument(0, 0);
      if (asking()) claim(atom, line, Role::Asked, {});
      return;
    }
    const Opened opened = open();
    if (opened.form == Form::Preamble) return lexer_.skip_form(opened.offset);
    if (opened.form == Form::Define && !asking()) {
      parse_define(opened);
    } else {
      assert_atom(parse_atom(opened, 0), line);
    }
    if (const std::string_view mark = lexer_.trailing_mark(); !mark.empty() && !asking())
      apply_trailing_mark(mark, scope_, batch(), first_claim);
  }

  void assert_atom(Atom atom, std::uint32_t line) {
    if (asking()) return claim(atom.ref, line, Role::Asked, {});
    if (atom.valued) return;
    // The value of a Lambda is a base rate, and no one means a base rate of 1 by leaving it out.
    const bool fact = !batch().is_node(atom.ref) && batch().builtin_type(atom.ref) != Type::Lambda;
    claim(atom.ref, line, Role::Implied, {fact ? document_.default_value() : TruthValue{}});
  }

  void claim(Ref atom, std::uint32_t line, Role role, const WrittenValue& written) {
    if (asking() && role != Role::Asked) return;
    add_claim(batch(), {.atom = atom, .role = role, .line = line}, written);
  }

  Opened open() {
    const std::size_t offset = lexer_.offset();
    const std::uint32_t line = lexer_.line();
    lexer_.take();
    const Token token = lexer_.peek();
    if (token == Token::End) lexer_.fail_unclosed(offset);
    if (token != Token::Symbol) Lexer::fail(lexer_.offset(), "expected the type of an atom after '('");
    const std::string_view symbol = lexer_.take_symbol();
    const std::size_t mixed = (symbol.size() * 31 + static_cast<unsigned char>(symbol[0])) * 31 +
                              static_cast<unsigned char>(symbol[symbol.size() / 2]);
    Opened& known = recent_heads_[mixed % recent_heads_.size()];
    if (known.symbol != symbol) known = resolve(symbol, offset);
    return {symbol, known.form, known.type, line, offset};
  }

  Opened resolve(std::string_view symbol, std::size_t offset) {
    blame_ = lexer_.offset() - symbol.size();
    const Alias* alias = std::get_if<Alias>(find_definition(symbol));
    if (scope_.purpose == Purpose::MettaQuestions) symbol = metta_connective(symbol);
    std::optional<Head> head = read_head(alias != nullptr ? alias->symbol : symbol);
    if (!head && scope_.purpose == Purpose::MettaQuestions) head = Head{Form::Link, symbol};
    if (!head) {
      if (lexer_.peek() == Token::End) lexer_.fail_unclosed(offset);
      Lexer::fail(blame_, fmt::format("{} is not Atomese, and code is never run{}",
                                      quoted_for_message(symbol), suggest_head(symbol)));
    }
    if (head->type.empty()) return {symbol, head->form};
    const Type type = batch().type(head->type);
    if (type >= Type::first_registered && new_types_.insert(type).second) {
      if (const std::string hint = suggest_type(head->type); !hint.empty()) {
        piece_.warn(blame_, fmt::format("no rule knows the type '{}'{}", head->type, hint));
      }
    }
    return {symbol, head->form, type};
  }

  Atom parse_atom(const Opened& opened, std::size_t depth) {
    if (!is_atom(opened.form))
      Lexer::fail(opened.offset, "expected an atom, not " + quoted_for_message(opened.symbol));
    if (depth > limits::nesting) refuse_nesting(opened.offset);
    if (opened.form == Form::SetValue) return parse_set_value(opened, depth);

    const std::size_t first = members_.size();
    std::optional<Ref> node;
    std::optional<WrittenValue> value;
    for (Token token = lexer_.peek(); token != Token::Close; token = lexer_.peek()) {
      const std::size_t offset = lexer_.offset();
      std::optional<WrittenValue> found;
      if (token == Token::End) lexer_.fail_unclosed(opened.offset);
      if (token == Token::Open) {
        const Opened inner = open();
        if (is_value(inner.form)) {
          found = parse_value(inner);
        } else if (inner.form == Form::AttentionValue) {
          lexer_.skip_form(inner.offset);
        } else {
          members_.push_back(parse_atom(inner, depth + 1).ref);
        }
      } else if (token == Token::String) {
        name_node(opened, lexer_.take_string(), offset, node);
      } else {
        found = parse_bare_argument(opened, node);
      }
      if (found && value) Lexer::fail(offset, "this atom has a truth value already");
      if (found && scope_.refuses_values) {
        Lexer::fail(offset, "an observation takes no truth value; put what was not seen in a (Not ...)");
      }
      if (found) value = std::move(found);
      if (members_.size() - first > limits::arity) break;  // for the batch to refuse
    }
    lexer_.take();

    blame_ = opened.offset;
    if (node ? members_.size() > first : opened.form == Form::Node) {
      Lexer::fail(opened.offset, quoted_for_message(opened.symbol) +
                                     " is a node: it takes one name in double quotes, and no atoms");
    }
    const Ref atom = node ? *node : batch().link(opened.type, std::span(members_).subspan(first));
    members_.resize(first);
    if (value) claim(atom, opened.line, Role::Stated, *value);
    return {atom, value.has_value()};
  }

  void name_node(const Opened& opened, std::string_view name, std::size_t offset, std::optional<Ref>& node) {
    if (opened.form == Form::Link) {
      Lexer::fail(offset, quoted_for_message(opened.symbol) +
                              " is a link: it holds atoms such as (Concept \"name\"), not strings");
    }
    if (node) Lexer::fail(offset, "a node has only one name; write a quote inside it as \\\"");
    if (opened.type == Type::TypeName) {
      if (const auto head = read_head(name); head && !head->type.empty()) name = head->type;
    }
    blame_ = offset;
    node = batch().node(opened.type, name);
  }

  /// A symbol inside an atom: a defined atom or truth value, or the name of a Number or a Type.
  std::optional<WrittenValue> parse_bare_argument(const Opened& opened, std::optional<Ref>& node) {
    const std::size_t offset = lexer_.offset();
    const std::string_view symbol = lexer_.take_symbol();
    if (const auto* value = std::get_if<WrittenValue>(find_definition(symbol))) return *value;
    if (lexer_.peek() == Token::End) lexer_.fail_unclosed(opened.offset);
    if (opened.type == Type::TypeName && symbol.starts_with('\'')) {
      name_node(opened, symbol.substr(1), offset, node);
    } else if (opened.form == Form::Node && (scope_.purpose == Purpose::MettaQuestions ||
                                             (opened.type == Type::Number && parse_number(symbol)))) {
      name_node(opened, symbol, offset, node);
    } else {
      members_.push_back(named_atom(symbol, offset));
    }
    return std::nullopt;
  }

  Ref named_atom(std::string_view symbol, std::size_t offset) {
    blame_ = offset;
    const Definition* definition = find_definition(symbol);
    if (const auto* atom = std::get_if<std::shared_ptr<Batch::Shared>>(definition))
      return batch().reuse(*atom);
    if (scope_.purpose == Purpose::MettaQuestions) return metta_symbol(batch(), symbol);
    if (definition != nullptr)
      Lexer::fail(offset, quoted_for_message(symbol) + " is not the name of an atom");
    fail_undefined(symbol, offset);
  }

  [[noreturn]] static void fail_undefined(std::string_view symbol, std::size_t offset) {
    const bool curly = symbol.starts_with("“") || symbol.starts_with("”") || symbol.starts_with("„");
    Lexer::fail(offset, quoted_for_message(symbol) +
                            (curly ? " has a curly quote; a name needs straight double quotes"
                                   : " is not defined; an atom is written like (Concept \"name\")"));
  }

  Ref parse_atom_argument(std::size_t open_offset, std::size_t depth) {
    const Token token = lexer_.peek();
    const std::size_t offset = lexer_.offset();
    if (token == Token::End) lexer_.fail_unclosed(open_offset);
    if (token == Token::Open) return parse_atom(open(), depth).ref;
    if (token == Token::Symbol) return named_atom(lexer_.take_symbol(), offset);
    Lexer::fail(offset, token == Token::Close && depth == 0 ? "this ')' closes nothing" : "expected an atom");
  }

  Atom parse_set_value(const Opened& opened, std::size_t depth) {
    const Ref atom = parse_atom_argument(opened.offset, depth + 1);
    const Token token = lexer_.peek();
    const std::size_t offset = lexer_.offset();
    std::optional<WrittenValue> value;
    if (token == Token::End) lexer_.fail_unclosed(opened.offset);
    if (token == Token::Open) {
      if (const Opened inner = open(); is_value(inner.form)) value = parse_value(inner);
    } else if (token == Token::Symbol) {
      if (const auto* named = std::get_if<WrittenValue>(find_definition(lexer_.take_symbol())))
        value = *named;
    }
    if (!value) Lexer::fail(offset, "expected a truth value, such as (stv 0.9 0.8)");
    lexer_.take_close(opened.offset, opened.symbol);
    claim(atom, opened.line, Role::Overriding, *value);
    return {atom, true};
  }

  WrittenValue parse_value(const Opened& opened) {
    const auto number = [&](std::string_view what) {
      return lexer_.take_number(opened.offset, what, blame_);
    };
    WrittenValue written = read_value(opened.form, scope_.k.value_or(document_.k), number,
                                      [&] { return lexer_.peek() == Token::Symbol; });
    lexer_.take_close(opened.offset, opened.symbol);
    return written;
  }

  void parse_define(const Opened& opened) {
    parse_only_in_order(stretch_, piece_);
    if (lexer_.peek() == Token::End) lexer_.fail_unclosed(opened.offset);
    if (lexer_.peek() != Token::Symbol) {
      Lexer::fail(
          lexer_.offset(),
          "'define' can name an atom, a truth value or a type; a function is code, and code is never run");
    }
    const std::string_view name = lexer_.take_symbol();
    Definition definition = parse_definition(opened);
    lexer_.take_close(opened.offset, opened.symbol);
    scope_.fresh.insert_or_assign(std::string(name), std::move(definition));
    for (Opened& known : recent_heads_) {
      if (known.symbol == name) known = {};
    }
  }

  Definition parse_definition(const Opened& define) {
    const Token token = lexer_.peek();
    const std::size_t offset = lexer_.offset();
    if (token == Token::End) lexer_.fail_unclosed(define.offset);
    if (token == Token::Symbol) {
      const std::string_view symbol = lexer_.take_symbol();
      if (const Definition* known = find_definition(symbol)) return *known;
      if (read_head(symbol)) return Alias{std::string(symbol)};
    }
    if (token != Token::Open) Lexer::fail(offset, "'define' can name only an atom, a truth value or a type");
    const Opened inner = open();
    if (is_value(inner.form)) return parse_value(inner);
    const Atom atom = parse_atom(inner, 0);
    assert_atom(atom, inner.line);
    return batch().share(atom.ref);
  }

  void parse_header_mark() {
    read_header_mark(lexer_.rest_of_line(), lexer_.offset(), document_, stretch_, scope_, piece_);
    lexer_.skip_line();
  }

  [[nodiscard]] const Definition* find_definition(std::string_view name) const {
    for (const Definitions* table : {&std::as_const(scope_.fresh), &scope_.earlier}) {
      if (const auto found = table->find(name); found != table->end()) return &found->second;
    }
    return nullptr;
  }

  [[nodiscard]] bool asking() const { return scope_.purpose != Purpose::Statements; }
  Batch& batch() { return piece_.batch; }

  const Document& document_;
  AtomeseScope& scope_;
  Stretch stretch_;
  Lexer lexer_;
  Piece& piece_;
  std::vector<Ref> members_;  ///< of all the links that are open
  std::array<Opened, 61> recent_heads_{};
  std::unordered_set<Type> new_types_;
  std::size_t blame_ = 0;  ///< where an Error without a position belongs
};

}  // namespace

Parsed parse_atomese(const Document& document, AtomeseScope& scope) {
  return parse_in_pieces(document, 0, [&](const Stretch& stretch) {
    Piece piece;
    Parser(document, scope, stretch, piece).run();
    return piece;
  });
}

Ref parse_lone_atom(const Document& document, std::string_view text, std::size_t offset, Piece& piece) {
  const Definitions none;
  AtomeseScope scope{none};
  const Document inner{text, {}, {}, document.options, document.k};
  const std::size_t warnings = piece.warnings.size();
  try {
    const Ref atom = Parser(inner, scope, {0, text.size()}, piece).parse_lone_atom();
    for (Remark& warning : std::span(piece.warnings).subspan(warnings)) warning.offset = offset;
    return atom;
  } catch (const Fault& fault) {
    throw Error(fault.remark.kind, fault.remark.message);
  }
}

}  // namespace credence
