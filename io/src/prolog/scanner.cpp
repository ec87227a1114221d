// The tokens as a parsing expression grammar, on PEGTL.
#include "prolog/scanner.hpp"

#include <fmt/format.h>
#include <unicode/uchar.h>

#include <charconv>
#include <utility>

#include "formats/lexer.hpp"
#include "prolog/names.hpp"
#include "text/peg.hpp"
#include "text/unicode.hpp"

namespace credence::prolog {
namespace {
namespace grammar {

using namespace tao::pegtl;  // NOLINT(google-build-using-namespace): a grammar is unreadable without it

using Blank = sor<one<' ', '\n', '\t', '\r', '\f', '\v'>, utf8::one<0xA0, 0xFEFF>>;
using RestOfLine = star<not_one<'\n'>>;
using BlockComment = seq<string<'/', '*'>, until<string<'*', '/'>>>;
using Layout = star<sor<Blank, seq<one<'%'>, RestOfLine>, BlockComment>>;
using LayoutUpToMark = star<sor<Blank, seq<one<'%'>, not_at<one<'@'>>, RestOfLine>, BlockComment>>;
using UpToTrailingMark = seq<star<blank>, at<string<'%', '@'>>>;
using FullStop = seq<one<'.'>, at<sor<eof, Blank, one<'%', '/'>>>>;

/// Beyond ASCII all is a letter but blanks, punctuation (curly quotes above all), arrows and operators.
using WideLetter = utf8::ranges<0xA1, 0x1FFF, 0x2070, 0x218F, 0x2300, 0xFEFE, 0xFF00, 0x10FFFF>;
using WordTail = star<sor<identifier_other, WideLetter>>;
using Word =
    seq<sor<identifier_first, WideLetter, seq<one<'$'>, sor<identifier_other, WideLetter>>>, WordTail>;
using Arrow = sor<string<'=', '=', '>'>, utf8::one<0x21D2>>;

using Fraction = seq<one<'.'>, plus<digit>>;
using Exponent = seq<one<'e', 'E'>, opt<one<'+', '-'>>, plus<digit>>;
using Decimal = seq<sor<seq<plus<digit>, opt<Fraction>>, Fraction>, opt<Exponent>>;
using Hexadecimal = seq<string<'0', 'x'>, plus<xdigit>>;
using CharacterCode = seq<string<'0', '\''>, sor<two<'\''>, seq<one<'\\'>, utf8::any>, utf8::any>>;

using Escape = seq<one<'\\'>, any>;
using SingleQuoted = seq<one<'\''>, star<sor<not_one<'\'', '\\'>, Escape, two<'\''>>>, one<'\''>>;
using DoubleQuoted = seq<one<'"'>, star<sor<not_one<'"', '\\'>, Escape>>, one<'"'>>;

using ShortBlanks = star<one<' ', '\t', '\r', '\n'>>;
using ShortLetter = not_one<'(', ')', ',', '"', '\\', '\n'>;
using ShortName = star<ShortLetter>;
using ShortItem = star<not_at<one<']', '|'>>, ShortLetter>;
using ShortOutermostName = star<not_at<blank, Arrow>, ShortLetter>;

/// How many bytes at the start of `text` the rule matches, or npos.
template <class Rule>
[[gnu::always_inline]] inline std::size_t match_size(std::string_view text) {
  auto input = peg_input(text);
  return parse<Rule>(input) ? static_cast<std::size_t>(input.current() - text.data())
                            : std::string_view::npos;
}

}  // namespace grammar

using enum Lexeme::Kind;

bool opens_variable(std::string_view word) {
  const auto* at = word.begin();
  if (is_ascii(word.substr(0, 1))) return *at == '_' || *at == '$' || (*at >= 'A' && *at <= 'Z');
  return u_isupper(static_cast<UChar32>(boost::locale::utf::utf_traits<char>::decode(at, word.end()))) != 0;
}

}  // namespace

template <class Rule>
[[gnu::always_inline]] inline bool Scanner::take() {
  const std::size_t size = grammar::match_size<Rule>({text_.data() + at_, text_.size() - at_});
  if (size == std::string_view::npos) return false;
  at_ += size;
  return true;
}

template <class Rule>
std::string_view Scanner::peek() const {
  const std::size_t size = grammar::match_size<Rule>(text_.substr(at_));
  return text_.substr(at_, size == std::string_view::npos ? 0 : size);
}

void Scanner::skip_to_clause() { take<grammar::LayoutUpToMark>(); }

std::string_view Scanner::take_line() {
  const std::size_t start = at_;
  take<grammar::RestOfLine>();
  return since(start);
}

std::string_view Scanner::take_trailing_mark() {
  return take<grammar::UpToTrailingMark>() ? take_line() : std::string_view();
}

void Scanner::next(Lexeme& lexeme) {
  is_short_form() ? take<grammar::ShortBlanks>() : take<grammar::Layout>();
  lexeme.offset = at_;
  lexeme.op = nullptr;
  lexeme.text = text_.substr(at_, 1);
  lexeme.kind = at_end() ? End : is_short_form() ? scan_short_form(lexeme) : scan_program(lexeme);
  if (is_short_form()) take<grammar::ShortBlanks>();
  lexeme.is_functor = lexeme.kind <= Variable && !at_end() && text_[at_] == '(';
}

Lexeme::Kind Scanner::scan_program(Lexeme& lexeme) {
  const auto punctuation = [&](Lexeme::Kind kind) {
    ++at_;
    return kind;
  };
  switch (text_[at_]) {
    case '(':
      return punctuation(Open);
    case ')':
      return punctuation(Close);
    case '[':
      return punctuation(OpenList);
    case ']':
      return punctuation(CloseList);
    case ',':
    case '|':
      lexeme.op = find_operator(lexeme.text);
      return punctuation(text_[at_] == ',' ? Comma : Bar);
    case '\'':
    case '"':
      lexeme.text = scan_quoted();
      return Quoted;
    default:
      break;
  }
  if (take<grammar::Word>()) {
    lexeme.text = since(lexeme.offset);
    if (opens_variable(lexeme.text)) return Variable;
    lexeme.op = find_operator(lexeme.text);
    return Name;
  }
  if (take<grammar::FullStop>()) return FullStop;
  if (const std::string_view number = scan_number(); !number.empty()) {
    lexeme.text = number;
    return Number;
  }
  return scan_symbol(lexeme);
}

/// As in ProbLog, the longest operator is taken, so that `X=-1` needs no blank.
Lexeme::Kind Scanner::scan_symbol(Lexeme& lexeme) {
  constexpr std::size_t longest_operator = 4;
  const std::string_view rest = text_.substr(at_);
  if (rest.starts_with("/*")) refuse(at_, "this comment is never closed; is the text cut off?");
  if (rest.starts_with("<=")) refuse(at_, "'<=' is no operator; 'at most' is written =<");
  if (rest.starts_with("!=")) refuse(at_, R"('!=' is no operator; write \= for terms, or =\= for numbers)");
  for (std::string_view name = rest.substr(0, longest_operator); !name.empty(); name.remove_suffix(1)) {
    lexeme.op = find_operator(name);
    if (lexeme.op == nullptr) continue;
    lexeme.text = name;
    at_ += name.size();
    return Name;
  }
  if (rest[0] == '!' || rest[0] == '?' || rest.starts_with(".(")) {
    ++at_;
    return Name;
  }
  if (rest[0] == '~') refuse(at_, "distributional clauses, with '~', are not supported");
  if (rest[0] == '.') refuse(at_, "a full stop must have a blank or a line end after it");
  const std::string_view character = peek<tao::pegtl::utf8::any>();
  if (character.empty()) refuse(at_, "this is not UTF-8; save the file in that encoding");
  refuse(at_, fmt::format("{} cannot stand here; a name that holds it needs straight quotes",
                          quoted_for_message(character)));
}

/// Empty if no number comes next.
std::string_view Scanner::scan_number() {
  const std::size_t start = at_;
  std::uint64_t value = 0;
  if (take<grammar::Hexadecimal>()) {
    if (std::from_chars(text_.data() + start + 2, text_.data() + at_, value, 16).ec != std::errc())
      refuse(start, "a hexadecimal number has at most 16 digits");
  } else if (take<grammar::CharacterCode>()) {
    const std::string_view character = unescaped(since(start + 2), '\'');
    const auto* at = character.begin();
    value = boost::locale::utf::utf_traits<char>::decode(at, character.end());
    if (character.empty() || at != character.end()) refuse(start, "0' must have one character after it");
  } else {
    take<grammar::Decimal>();
    return since(start);
  }
  return spellings_.emplace_back(std::to_string(value));
}

std::string_view Scanner::scan_quoted() {
  const std::size_t start = at_;
  const char quote = text_[at_];
  if (!(quote == '"' ? take<grammar::DoubleQuoted>() : take<grammar::SingleQuoted>()))
    refuse(start, "a closing quote is missing");
  return unescaped(text_.substr(start + 1, at_ - start - 2), quote);
}

/// The escapes are those of Atomese, so the text is put as a string of that, and read as one.
std::string_view Scanner::unescaped(std::string_view content, char quote) {
  const auto is_special = [&](char byte) { return byte == '\\' || byte == quote || byte == '\r'; };
  if (std::none_of(content.begin(), content.end(), is_special)) return content;
  std::string string = "\"";
  for (std::size_t at = 0; at < content.size(); ++at) {
    const std::string_view pair = content.substr(at, 2);
    if (quote == '\'' && (pair == "\\'" || pair == "''")) {
      string += content[++at];
    } else if (pair[0] == '\\') {
      string += pair;
      ++at;
    } else {
      string += pair[0] == '"' ? "\\\"" : pair.substr(0, 1);
    }
  }
  string += '"';
  return spellings_.emplace_back(Lexer(string, 0, Lexer::Dialect::Scheme).take_string());
}

Lexeme::Kind Scanner::scan_short_form(Lexeme& lexeme) {
  const char first = text_[at_];
  const bool typed = std::exchange(after_type_, false);
  const bool in_list = brackets_.ends_with('[');
  if (first == '"') {
    lexeme.text = scan_quoted();
    return Quoted;
  }
  // A name that the base states, such as `[deleted]`, is no list.
  const bool opens_list =
      first == '[' && !typed && !stated_type(*base_, without_final_blanks(peek<grammar::ShortName>()));
  if (first == '(' || opens_list) {
    brackets_ += text_[at_++];
    return opens_list ? OpenList : Open;
  }
  if (first == ')' || (first == ']' && in_list)) {
    if (!brackets_.empty()) brackets_.pop_back();
    return text_[at_++] == ')' ? Close : CloseList;
  }
  if (first == ',' && brackets_.empty()) lexeme.op = find_operator(lexeme.text);
  if (first == ',' || (first == '|' && in_list)) return text_[at_++] == ',' ? Comma : Bar;
  if (take<tao::pegtl::string<'\\', '+'>>() || (brackets_.empty() && take<grammar::Arrow>())) {
    lexeme.text = since(lexeme.offset);
    lexeme.op = find_operator(lexeme.text);
    return Name;
  }
  lexeme.text = without_final_blanks(in_list             ? peek<grammar::ShortItem>()
                                     : brackets_.empty() ? peek<grammar::ShortOutermostName>()
                                                         : peek<grammar::ShortName>());
  if (lexeme.text.empty()) refuse(at_, "a name is missing");
  const std::string_view type = lexeme.text.substr(0, lexeme.text.find(':'));
  after_type_ = !typed && type.size() < lexeme.text.size() && base_->find_type(type) &&
                !is_stated(*base_, Type::Concept, lexeme.text);
  if (after_type_) lexeme.text = type;
  at_ += lexeme.text.size() + (after_type_ ? 1 : 0);
  return after_type_ ? TypePrefix : Name;
}

bool is_plain_name(std::string_view text) {
  return grammar::match_size<grammar::Word>(text) == text.size() && !opens_variable(text);
}

bool is_variable_name(std::string_view text) {
  return grammar::match_size<grammar::Word>(text) == text.size() && opens_variable(text);
}

}  // namespace credence::prolog
