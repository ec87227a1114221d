// Reads the sentences, base rates and queries of MeTTa files for PLN. Nothing is evaluated.
#include <fmt/format.h>

#include <set>

#include "credence/atomspace/limits.hpp"
#include "formats/atomese_heads.hpp"
#include "formats/lexer.hpp"
#include "formats/parsers.hpp"
#include "text/numbers.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

class MettaParser {
 public:
  MettaParser(const Document& document, const Stretch& stretch)
      : document_(document),
        stretch_(stretch),
        lexer_(document.text_of(stretch), stretch.begin, Lexer::Dialect::Metta) {}

  Piece run() {
    try {
      for (Token token = lexer_.peek(); token != Token::End && lexer_.offset() < stretch_.end;
           token = lexer_.peek())
        parse_top_level(token);
    } catch (const Error& error) {
      throw Fault({blame_, error.message(), error.kind()});
    }
    piece_.end = lexer_.offset();
    piece_.lines = lexer_.line();
    piece_.opening = "\n(";
    return std::move(piece_);
  }

 private:
  /// An expression whose parenthesis has been taken, and its first member too if that is a symbol.
  struct Opened {
    std::string_view head;
    std::size_t offset = 0;
    std::uint32_t line = 0;
  };

  void parse_top_level(Token token) {
    const std::size_t offset = lexer_.offset();
    if (token == Token::Close) Lexer::fail(offset, "this ')' closes nothing");
    if (token != Token::Open) {
      if (lexer_.take_symbol() != "!" || lexer_.peek() != Token::Open)
        Lexer::fail(offset, "expected an expression in parentheses");
      return parse_command(open(), 0);
    }
    const Opened form = open();
    if (form.head == "=") return parse_equation(form);
    if (form.head == "Sentence") return parse_sentence(form);
    if (form.head == ":") return skip_declaration(form);
    if (form.head.empty() || form.head == "≞") return parse_valued_atom({"", form.offset, form.line});
    const Batch::Ref atom = parse_expression(form, 0);
    claim({.atom = atom,
           .value = batch().is_node(atom) ? TruthValue{} : document_.default_value(),
           .line = form.line});
  }

  void parse_command(const Opened& form, std::size_t depth) {
    if (depth > limits::nesting) refuse_nesting(form.offset);
    if (form.head == "PLN.Query") {
      parse_sentences_if_any(form, depth);
      claim({.atom = parse_term(form, 0), .role = Batch::Role::Asked, .line = form.line});
    } else if (form.head == "test" && next_in(form) == Token::Open) {
      parse_command(open(), depth + 1);
    } else if (form.head != "import!" && form.head != "git-import!" && form.head != "PLN.Init") {
      piece_.warn(form.offset,
                  fmt::format("{} is skipped, since code is never run", quoted_for_message(form.head)));
    }
    lexer_.skip_form(form.offset);
  }

  void parse_equation(const Opened& form) {
    if (next_in(form) != Token::Open) {
      lexer_.take_symbol();
    } else if (const Opened left = open(); left.head == "STV") {
      return parse_base_rate(form, left);
    } else {
      lexer_.skip_form(left.offset);
    }
    const std::size_t claims = batch().claims().size();
    parse_sentences_if_any(form, 0);
    if (batch().claims().size() == claims)
      return skip(form, "a function is skipped, since code is never run");
    lexer_.take_close(form.offset, "=");
  }

  void parse_base_rate(const Opened& form, const Opened& left) {
    const Batch::Ref atom = parse_term(left, 0);
    lexer_.take_close(left.offset, left.head);
    if (batch().builtin_type(atom) == Type::Variable)
      return skip(form, "a base rate for everything is skipped");
    claim({.atom = atom, .value = parse_value(form), .line = form.line});
    lexer_.take_close(form.offset, "=");
  }

  /// The next member of `outer`: a sentence, a list of them, or something else, which is passed over.
  void parse_sentences_if_any(const Opened& outer, std::size_t depth) {
    if (next_in(outer) == Token::Symbol)
      lexer_.take_symbol();
    else if (lexer_.peek() == Token::Open)
      parse_sentences(open(), depth, false);
  }

  void parse_sentences(const Opened& form, std::size_t depth, bool listed) {
    if (depth > limits::nesting) refuse_nesting(form.offset);
    if (form.head == "Sentence") return parse_sentence(form);
    if (!form.head.empty() && form.head != "superpose") {
      if (listed)
        return skip(form, fmt::format("{} is no Sentence, and is skipped", quoted_for_message(form.head)));
      return lexer_.skip_form(form.offset);
    }
    while (next_in(form) == Token::Open) parse_sentences(open(), depth + 1, true);
    lexer_.take_close(form.offset, "the list of sentences");
  }

  void parse_sentence(const Opened& form) {
    const Opened pair = next_in(form) == Token::Open ? open() : Opened{.head = form.head};
    if (pair.head == form.head)
      Lexer::fail(lexer_.offset(),
                  "expected an atom and its truth value, such as ((Inheritance a b) (stv 0.9 0.8))");
    parse_valued_atom(pair);
    if (next_in(form) == Token::Open) {
      const Opened list = open();
      std::set<std::string_view> ids{list.head};
      while (next_in(list) == Token::Symbol) ids.insert(lexer_.take_symbol());
      lexer_.take_close(list.offset, "the list of evidence ids");
      // Every file numbers its evidence from 1, so an id names a source only together with its file.
      if (!list.head.empty())
        batch().claims().back().citation =
            batch().cite(fmt::format("{}#{}", document_.source, fmt::join(ids, ",")));
    }
    lexer_.take_close(form.offset, form.head);
  }

  void parse_valued_atom(const Opened& pair) {
    blame_ = pair.offset;
    const Batch::Ref atom = pair.head.empty() ? parse_term(pair, 0) : metta_symbol(batch(), pair.head);
    claim({.atom = atom, .value = parse_value(pair), .line = pair.line});
    lexer_.take_close(pair.offset, "the atom and its truth value");
  }

  TruthValue parse_value(const Opened& outer) {
    const Token token = next_in(outer);
    const Opened form = token == Token::Open ? open() : Opened{.offset = lexer_.offset()};
    if (lower_case(form.head) != "stv")
      Lexer::fail(form.offset, "expected a truth value, such as (stv 0.9 0.8)");
    const auto probability = [&](std::string_view what) {
      return parse_probability(lexer_.take_number(form.offset, what, blame_), what);
    };
    const TruthValue value{probability("strength"), count_of(probability("confidence"), document_.k)};
    lexer_.take_close(form.offset, form.head);
    return value;
  }

  Batch::Ref parse_term(const Opened& outer, std::size_t depth) {
    const Token token = next_in(outer);
    blame_ = lexer_.offset();
    if (token == Token::Close) Lexer::fail(blame_, "expected an atom");
    if (token == Token::Open) return parse_expression(open(), depth + 1);
    return token == Token::String ? batch().node(Type::Concept, lexer_.take_string())
                                  : metta_symbol(batch(), lexer_.take_symbol());
  }

  Batch::Ref parse_expression(const Opened& form, std::size_t depth) {
    if (depth > limits::nesting + 1) refuse_nesting(form.offset);
    refuse_truth_value(form);
    blame_ = form.offset;
    const std::optional<Head> head = read_head(form.head);
    if (head && head->form == Form::Node) return parse_node(form, batch().type(head->type));

    std::vector<Batch::Ref> members;
    const bool typed = !form.head.empty() && !form.head.starts_with('$');
    const Type type = typed ? batch().type(head && !head->type.empty() ? head->type : form.head) : Type::List;
    if (form.head.starts_with('$')) members.push_back(metta_symbol(batch(), form.head));
    while (next_in(form) != Token::Close && members.size() <= limits::arity)
      members.push_back(parse_term(form, depth));
    lexer_.take();
    blame_ = form.offset;
    return batch().link(type, members);
  }

  /// One that holds a truth value, as (: proof ATOM (STV s c)) does, is evidence and must not be lost.
  void skip_declaration(const Opened& form) {
    for (std::size_t depth = 1; depth != 0;) {
      const Token token = next_in(form);
      if (token == Token::Open) {
        const Opened inner = open();
        if (has_number_next()) refuse_truth_value(inner);
        ++depth;
      } else if (token == Token::Close) {
        lexer_.take();
        --depth;
      } else if (token == Token::String) {
        lexer_.take_string();
      } else {
        lexer_.take_symbol();
      }
    }
    piece_.warn(form.offset, "a type declaration is skipped");
  }

  void refuse_truth_value(const Opened& form) {
    if (is_truth_value(form))
      Lexer::fail(form.offset, "a truth value belongs in (Sentence (ATOM (stv s c)) (ID))");
  }

  /// By its head, such as stv, STV or CTV. With no number after it, that may be a function, as in (STV $x).
  bool is_truth_value(const Opened& form) {
    if (form.head == "stv") return true;
    if (!form.head.ends_with("tv") && !form.head.ends_with("TV") && !form.head.ends_with("TruthValue"))
      return false;
    return has_number_next();
  }

  bool has_number_next() {
    Lexer ahead = lexer_;
    return ahead.peek() == Token::Symbol && parse_number(ahead.take_symbol());
  }

  Batch::Ref parse_node(const Opened& form, Type type) {
    const Token token = next_in(form);
    if (token != Token::Symbol && token != Token::String)
      Lexer::fail(lexer_.offset(), "expected the name of the node");
    const std::string_view name = token == Token::String ? lexer_.take_string() : lexer_.take_symbol();
    const Batch::Ref node =
        batch().node(token == Token::Symbol && name.starts_with('$') ? Type::Variable : type, name);
    lexer_.take_close(form.offset, form.head);
    return node;
  }

  Opened open() {
    Opened form{.offset = lexer_.offset(), .line = lexer_.line()};
    lexer_.take();
    if (next_in(form) == Token::Symbol) form.head = lexer_.take_symbol();
    return form;
  }

  Token next_in(const Opened& form) {
    const Token token = lexer_.peek();
    if (token == Token::End) lexer_.fail_unclosed(form.offset);
    return token;
  }

  void skip(const Opened& form, std::string_view warning) {
    piece_.warn(form.offset, warning);
    lexer_.skip_form(form.offset);
  }

  void claim(const Batch::Claim& made) { batch().claims().push_back(made); }
  Batch& batch() { return piece_.batch; }

  const Document& document_;
  Stretch stretch_;
  Lexer lexer_;
  Piece piece_;
  std::size_t blame_ = 0;  ///< where an Error without a position belongs
};

}  // namespace

Parsed parse_metta(const Document& document) {
  return parse_in_pieces(document, 0,
                         [&](const Stretch& stretch) { return MettaParser(document, stretch).run(); });
}

}  // namespace credence
