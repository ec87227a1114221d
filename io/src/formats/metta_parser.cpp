// Reads the sentences, base rates and queries of MeTTa files for PLN. Nothing is evaluated.
#include <fmt/ranges.h>

#include <set>

#include "credence/atomspace/flat_map.hpp"
#include "credence/atomspace/limits.hpp"
#include "formats/atomese_heads.hpp"
#include "formats/metta_lexer.hpp"
#include "formats/parsers.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

constexpr auto showing_commands =
    std::to_array<std::string_view>({"println!", "print", "trace!", "test", "assertEqual",
                                     "assertEqualToResult", "collapse", "repr", "time", "progn"});

/// `(= (STV $x) (stv s c))` gives a base rate to each term of the file that has none of its own. It may stand
/// anywhere, so a file that has one is parsed twice.
struct DefaultRate {
  std::optional<TruthValue> fallback;
  bool is_to_be_given = false;
  FlatSet<std::uint64_t> valued;  ///< the hashes of the atoms that the file states
};

bool relates_classes(Type type) { return type >= Type::Inheritance && type <= Type::IntensionalSimilarity; }

class MettaParser {
 public:
  MettaParser(const Document& document, const Stretch& stretch, DefaultRate& rates)
      : document_(document),
        rates_(rates),
        stretch_(stretch),
        lexer_(document.text_of(stretch), stretch.begin) {}

  Piece run() {
    try {
      for (Token token = lexer_.peek(); token != Token::End && lexer_.offset() < stretch_.end;
           token = lexer_.peek())
        parse_top_level(token);
    } catch (const Error& error) {
      throw Fault({blame_, error.message(), error.kind()});
    }
    for (const Batch::Claim& rate : defaults_) claim(rate);
    piece_.end = lexer_.offset();
    piece_.lines = lexer_.line();
    piece_.opening = "\n(";
    return std::move(piece_);
  }

 private:
  using Opened = MettaLexer::Opened;

  void parse_top_level(Token token) {
    const std::size_t offset = lexer_.offset();
    if (token == Token::Close) Lexer::fail(offset, "this ')' closes nothing");
    if (token != Token::Open) {
      if (lexer_.take_symbol() != "!" || lexer_.peek() == Token::Close)
        Lexer::fail(offset, "expected an expression in parentheses");
      // A string or a symbol after it is only printed.
      return lexer_.peek() == Token::Open ? parse_command(lexer_.open())
                                          : lexer_.skip_member({.offset = offset});
    }
    parse_statement(lexer_.open());
  }

  void parse_statement(const Opened& form) {
    if (form.head == "=") return parse_equation(form);
    if (form.head == "Sentence") return parse_sentence(form);
    if (form.head == ":") return lexer_.is_valued(form) ? parse_judgement(form) : skip_declaration(form);
    if (form.head.empty() || form.head == metta_measure)
      return parse_valued_atom({"", form.offset, form.line});
    const Batch::Ref atom = parse_expression(form, 0);
    claim({.atom = atom,
           .value = batch().is_node(atom) ? TruthValue{} : document_.default_value(),
           .line = form.line});
  }

  void parse_command(const Opened& form) {
    const bool is_read = form.head == "add-atom" ? parse_addition(form) : find_queries(form, 0);
    if (!is_read && form.head != "import!" && form.head != "git-import!" && form.head != "PLN.Init") {
      piece_.warn(form.offset,
                  fmt::format("{} is skipped, since code is never run", quoted_for_message(form.head)));
    }
    lexer_.skip_form(form.offset);
  }

  /// MeTTa adds the atom as it is written. Every space is taken for the one base.
  bool parse_addition(const Opened& form) {
    lexer_.skip_member(form);
    if (lexer_.next_in(form) != Token::Open) return false;
    const MettaLexer before = lexer_;
    const Opened added = lexer_.open();
    const bool holds_pair = added.head.empty() || added.head == metta_measure;
    const bool is_data = added.head == "=" || added.head == "Sentence" || lexer_.is_valued(added) ||
                         (!holds_pair && !lexer_.find_value(added));
    if (is_data) {
      parse_statement(added);
    } else {
      lexer_ = before;
    }
    return is_data;
  }

  /// Within commands that only show or test a result. It leaves `form` open, and returns whether there was
  /// any.
  bool find_queries(const Opened& form, std::size_t depth) {
    if (depth > limits::nesting) refuse_nesting(form.offset);
    if (form.head == "PLN.Query") {
      parse_sentences_if_any(form, depth);
      claim({.atom = parse_term(form, 0), .role = Batch::Role::Asked, .line = form.line});
      return true;
    }
    bool found = false;
    while ((form.head.empty() || std::ranges::count(showing_commands, form.head) != 0) &&
           lexer_.next_in(form) != Token::Close) {
      if (lexer_.peek() != Token::Open) {
        lexer_.skip_member(form);
        continue;
      }
      const Opened inner = lexer_.open();
      found = find_queries(inner, depth + 1) || found;
      lexer_.skip_form(inner.offset);
    }
    return found;
  }

  void parse_equation(const Opened& form) {
    if (lexer_.next_in(form) != Token::Open) {
      lexer_.take_symbol();
    } else if (const Opened left = lexer_.open(); left.head == "STV") {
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
    const MettaLexer before = lexer_;
    const bool is_default = lexer_.next_in(left) == Token::Symbol && lexer_.take_symbol().starts_with('$');
    if (!is_default) lexer_ = before;
    const Batch::Ref atom = is_default ? Batch::Ref{} : parse_term(left, 0);
    lexer_.take_close(left.offset, left.head);
    if (!is_default) {
      claim({.atom = atom, .value = parse_value(form), .line = form.line});
    } else if (lexer_.has_value_next()) {
      parse_only_in_order(stretch_, piece_);
      const TruthValue value = parse_value(form);
      if (!rates_.is_to_be_given) rates_.fallback = value;
    } else {
      return skip(form, "a function is skipped, since code is never run");
    }
    lexer_.take_close(form.offset, "=");
  }

  /// The next member of `outer`: a sentence, a list of them, or something else, which is passed over.
  void parse_sentences_if_any(const Opened& outer, std::size_t depth) {
    if (lexer_.next_in(outer) == Token::Symbol)
      lexer_.take_symbol();
    else if (lexer_.peek() == Token::Open)
      parse_sentences(lexer_.open(), depth, false);
  }

  void parse_sentences(const Opened& form, std::size_t depth, bool listed) {
    if (depth > limits::nesting) refuse_nesting(form.offset);
    if (form.head == "Sentence") return parse_sentence(form);
    if (!form.head.empty() && lexer_.is_valued(form)) return parse_statement(form);
    if (!form.head.empty() && form.head != "superpose") {
      if (listed)
        return skip(form, fmt::format("{} is no Sentence, and is skipped", quoted_for_message(form.head)));
      return lexer_.skip_form(form.offset);
    }
    while (lexer_.next_in(form) == Token::Open) parse_sentences(lexer_.open(), depth + 1, true);
    if (lexer_.peek() != Token::Close)
      return skip(form, "the rest of this list is no Sentence, and is skipped");
    lexer_.take();
  }

  void parse_sentence(const Opened& form) {
    const Opened pair = lexer_.next_in(form) == Token::Open ? lexer_.open() : Opened{.head = form.head};
    if (pair.head == form.head)
      Lexer::fail(lexer_.offset(),
                  "expected an atom and its truth value, such as ((Inheritance a b) (stv 0.9 0.8))");
    parse_valued_atom(pair);
    if (lexer_.next_in(form) == Token::Open) {
      const Opened list = lexer_.open();
      std::set<std::string_view> ids{list.head};
      while (lexer_.next_in(list) == Token::Symbol) ids.insert(lexer_.take_symbol());
      lexer_.take_close(list.offset, "the list of evidence ids");
      if (!list.head.empty()) cite_last(fmt::to_string(fmt::join(ids, ",")));
    }
    lexer_.take_close(form.offset, form.head);
  }

  /// (: NAME ATOM (STV s c)), or (: NAME (≞ ATOM (STV s c))). The name of the proof is its evidence id.
  void parse_judgement(const Opened& form) {
    const std::string_view name = lexer_.next_in(form) == Token::Symbol ? lexer_.take_symbol() : "";
    if (name.empty()) lexer_.skip_member(form);
    if (lexer_.has_measure_next()) {
      const Opened pair = lexer_.open();
      parse_valued_atom({"", pair.offset, form.line});
      lexer_.take_close(form.offset, form.head);
    } else {
      parse_valued_atom({"", form.offset, form.line});
    }
    if (!name.empty() && !name.starts_with('$')) cite_last(name);
  }

  /// Every file numbers its evidence from 1, so an id names a source only together with its file.
  void cite_last(std::string_view id) {
    batch().claims().back().citation = batch().cite(fmt::format("{}#{}", document_.source, id));
  }

  void parse_valued_atom(const Opened& pair) {
    blame_ = pair.offset;
    const Batch::Ref atom = pair.head.empty() ? parse_term(pair, 0) : metta_symbol(batch(), pair.head);
    claim({.atom = atom, .value = parse_value(pair), .line = pair.line});
    lexer_.take_close(pair.offset, "the atom and its truth value");
  }

  TruthValue parse_value(const Opened& outer) {
    const Token token = lexer_.next_in(outer);
    const Opened form = token == Token::Open ? lexer_.open() : Opened{.offset = lexer_.offset()};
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
    const Token token = lexer_.next_in(outer);
    blame_ = lexer_.offset();
    if (token == Token::Close) Lexer::fail(blame_, "expected an atom");
    if (token == Token::Open) return parse_expression(lexer_.open(), depth + 1);
    return token == Token::String ? batch().node(Type::Concept, lexer_.take_string())
                                  : metta_symbol(batch(), lexer_.take_symbol());
  }

  Batch::Ref parse_expression(const Opened& form, std::size_t depth) {
    if (depth > limits::nesting + 1) refuse_nesting(form.offset);
    if (form.head == "stv" || lexer_.is_truth_value(form)) refuse_misplaced_value(form.offset);
    blame_ = form.offset;
    const std::string_view name = metta_connective(form.head);
    const std::optional<Head> head = read_head(name);
    if (head && head->form == Form::Node) return parse_node(form, batch().type(head->type));

    std::vector<Batch::Ref> members;
    const bool typed = !form.head.empty() && !form.head.starts_with('$');
    const Type type = typed ? batch().type(head && !head->type.empty() ? head->type : name) : Type::List;
    if (form.head.starts_with('$')) members.push_back(metta_symbol(batch(), form.head));
    while (lexer_.next_in(form) != Token::Close && members.size() <= limits::arity)
      members.push_back(parse_term(form, depth));
    lexer_.take();
    blame_ = form.offset;
    if (rates_.is_to_be_given && relates_classes(type)) {
      for (const Batch::Ref term : members) give_rate(type, term, form.line);
    }
    if (members.size() == 1 && (form.head == "Premises" || form.head == "Conclusions"))
      return members.front();
    return batch().link(type, members);
  }

  /// The terms of a link of PLN: names, and sets such as (IntSet black).
  void give_rate(Type link, Batch::Ref term, std::uint32_t line) {
    const Type type = batch().builtin_type(term);
    // The sides of an Implication may be facts, to which a rate would be evidence.
    const bool joins_facts = link == Type::Implication || link == Type::Equivalence;
    const bool is_term =
        type == Type::Concept || type == Type::Predicate || (type == Type::first_registered && !joins_facts);
    if (is_term && !batch().has_variables(term) && !rates_.valued.contains(batch().hash(term)))
      defaults_.push_back({.atom = term, .value = *rates_.fallback, .line = line});
  }

  /// One that holds a truth value is evidence and must not be lost, unless it is the type of a function.
  void skip_declaration(const Opened& form) {
    lexer_.skip_member(form);
    if (const std::optional<std::size_t> value =
            lexer_.next_head() == "->" ? std::nullopt : lexer_.find_value(form))
      refuse_misplaced_value(*value);
    skip(form, "a type declaration is skipped");
  }

  [[noreturn]] static void refuse_misplaced_value(std::size_t offset) {
    Lexer::fail(offset,
                "a truth value belongs in (Sentence (ATOM (stv s c)) (ID)) or (: NAME ATOM (STV s c))");
  }

  Batch::Ref parse_node(const Opened& form, Type type) {
    const Token token = lexer_.next_in(form);
    if (token != Token::Symbol && token != Token::String)
      Lexer::fail(lexer_.offset(), "expected the name of the node");
    const std::string_view name = token == Token::String ? lexer_.take_string() : lexer_.take_symbol();
    const Batch::Ref node =
        batch().node(token == Token::Symbol && name.starts_with('$') ? Type::Variable : type, name);
    lexer_.take_close(form.offset, form.head);
    return node;
  }

  void skip(const Opened& form, std::string_view warning) {
    piece_.warn(form.offset, warning);
    lexer_.skip_form(form.offset);
  }

  void claim(const Batch::Claim& made) { batch().claims().push_back(made); }
  Batch& batch() { return piece_.batch; }

  const Document& document_;
  DefaultRate& rates_;
  std::vector<Batch::Claim> defaults_;
  Stretch stretch_;
  MettaLexer lexer_;
  Piece piece_;
  std::size_t blame_ = 0;  ///< where an Error without a position belongs
};

}  // namespace

Parsed parse_metta(const Document& document) {
  DefaultRate rates;
  const auto parse = [&] {
    return parse_in_pieces(
        document, 0, [&](const Stretch& stretch) { return MettaParser(document, stretch, rates).run(); });
  };
  Parsed parsed = parse();
  if (!rates.fallback || parsed.stopped) return parsed;
  for (const Batch& batch : parsed.batches) {
    for (const Batch::Claim& claim : batch.claims()) {
      if (claim.value.known()) rates.valued.insert(batch.hash(claim.atom));
    }
  }
  rates.is_to_be_given = true;
  return parse();
}

}  // namespace credence
