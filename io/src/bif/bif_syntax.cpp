// The grammar of BIF 0.15, on PEGTL. It takes both dialects: bnlearn's, with commas and a bar, and
// JavaBayes's, with quoted names and neither.
#include "bif/bif_syntax.hpp"

#include "text/numbers.hpp"
#include "text/peg.hpp"
#include "text/unicode.hpp"

namespace credence::bif {
namespace {

// clang-format off
struct CommentEnd : peg::until<peg::string<'*', '/'>> {};
struct Comment : peg::sor<peg::seq<peg::two<'/'>, peg::until<peg::eolf>>,
                          peg::if_must<peg::string<'/', '*'>, CommentEnd>> {};
/// Pasted text has no-break spaces, and joined files have a byte-order mark or DOS's Ctrl-Z within.
struct Unseen : peg::utf8::one<0xA0, 0xFEFF, 0x1A> {};
struct Blanks : peg::star<peg::sor<peg::space, Unseen, Comment>> {};
template <class Rule> struct Token : peg::seq<Rule, Blanks> {};
template <char mark> struct Mark : Token<peg::one<mark>> {};

struct Letter : peg::seq<peg::not_at<peg::one<'/'>, peg::one<'/', '*'>>, peg::not_at<Unseen>,
                         peg::not_one<' ', '\t', '\r', '\n', '\v', '\f', ',', ';', '|', '"', '(', ')', '[', ']', '{', '}'>> {};
struct QuoteEnd : peg::until<peg::one<'"'>, peg::not_one<'\n'>> {};
struct Quoted : peg::if_must<peg::one<'"'>, QuoteEnd> {};
struct Word : peg::sor<Quoted, peg::plus<Letter>> {};
template <class Spelling> struct Keyword : peg::seq<Spelling, peg::not_at<Letter>> {};
template <class Item> struct Items : peg::seq<Item, peg::star<peg::sor<peg::if_must<Mark<','>, Item>, Item>>> {};

/// Each kind of word is a rule of its own, so that it has its own action and message.
template <class Kind> struct Spelled : Word {};
struct VariableName : Token<Spelled<VariableName>> {};
struct StateCount : Token<Spelled<StateCount>> {};
struct DeclaredState : Token<Spelled<DeclaredState>> {};
struct FamilyMember : Token<Spelled<FamilyMember>> {};
struct ParentState : Token<Spelled<ParentState>> {};
struct Probability : Token<Spelled<Probability>> {};

struct PropertyEnd : Token<peg::until<peg::one<';'>, peg::sor<Quoted, peg::any>>> {};
struct Property : peg::if_must<Keyword<TAO_PEGTL_STRING("property")>, PropertyEnd> {};
struct Network : peg::if_must<Token<Keyword<TAO_PEGTL_STRING("network")>>,
                              peg::star<Token<Word>>, Mark<'{'>, peg::star<Property>, Mark<'}'>> {};

struct TypeWord : Token<Keyword<TAO_PEGTL_STRING("type")>> {};
struct Discrete : Token<Keyword<TAO_PEGTL_STRING("discrete")>> {};
struct Variable : peg::if_must<Token<Keyword<TAO_PEGTL_STRING("variable")>>, VariableName, Mark<'{'>,
                               peg::star<Property>, TypeWord, Discrete, Mark<'['>, StateCount, Mark<']'>,
                               Mark<'{'>, Items<DeclaredState>, Mark<'}'>, Mark<';'>,
                               peg::star<Property>, Mark<'}'>> {};

template <Entry::Kind kind, class Spelling> struct Opening : Spelling {};
struct Numbers : peg::must<Items<Probability>, Mark<';'>> {};
struct Row : peg::seq<Token<Opening<Entry::Kind::Row, peg::one<'('>>>,
                      peg::opt<Items<ParentState>>, peg::must<Mark<')'>>, Numbers> {};
struct Default : peg::seq<Token<Opening<Entry::Kind::Default, Keyword<TAO_PEGTL_STRING("default")>>>, Numbers> {};
struct Whole : peg::seq<Token<Opening<Entry::Kind::Whole, Keyword<TAO_PEGTL_STRING("table")>>>, Numbers> {};
struct EntriesEnd : Mark<'}'> {};
struct ProbabilityWord : Token<Keyword<TAO_PEGTL_STRING("probability")>> {};
struct Probabilities : peg::if_must<ProbabilityWord, Mark<'('>, FamilyMember, peg::opt<peg::one<'|', ','>, Blanks>,
                                    peg::opt<Items<FamilyMember>>, Mark<')'>, Mark<'{'>,
                                    peg::star<peg::sor<Row, Default, Whole, Property>>, EntriesEnd> {};

struct Block : peg::sor<Network, Variable, Probabilities> {};

template <class Rule> constexpr std::string_view expected = "something else";
template <class Item> constexpr std::string_view expected<Items<Item>> = expected<Item>;
template <char mark> constexpr std::array<char, 3> quoted_mark{'\'', mark, '\''};
template <char mark> constexpr std::string_view expected<Mark<mark>>{quoted_mark<mark>.data(), 3};
template <> constexpr std::string_view expected<CommentEnd> = "'*/' to end this comment";
template <> constexpr std::string_view expected<QuoteEnd> = "'\"' to end this name";
template <> constexpr std::string_view expected<PropertyEnd> = "';' to end this property";
template <> constexpr std::string_view expected<VariableName> = "the name of a variable";
template <> constexpr std::string_view expected<FamilyMember> = expected<VariableName>;
template <> constexpr std::string_view expected<StateCount> = "the number of states";
template <> constexpr std::string_view expected<DeclaredState> = "the name of a state";
template <> constexpr std::string_view expected<ParentState> = expected<DeclaredState>;
template <> constexpr std::string_view expected<Probability> = "a probability";
template <> constexpr std::string_view expected<TypeWord> = "'type'";
template <> constexpr std::string_view expected<Discrete> = "'discrete', the only type of variable";
template <> constexpr std::string_view expected<EntriesEnd> = "a row, 'table', 'default' or '}'";
template <> constexpr std::string_view expected<Block> = "'network', 'variable' or 'probability'";
// clang-format on

struct Reading : Syntax {
  const char* start = nullptr;

  [[nodiscard]] std::size_t offset_of(const char* place) const { return place - start; }
};

template <class Rule>
struct Control : peg::normal<Rule> {
  template <class Input>
  [[noreturn]] static void raise(const Input& input, Reading& syntax) {
    throw Fault({syntax.offset_of(input.current()), "expected " + std::string(expected<Rule>)});
  }

  /// A rule that fails leaves the caret where it began.
  template <peg::apply_mode apply, peg::rewind_mode, template <class...> class Actions,
            template <class...> class Controls, class Input>
  static bool match(Input& input, Reading& syntax) {
    return peg::normal<Rule>::template match<apply, peg::rewind_mode::required, Actions, Controls>(input,
                                                                                                   syntax);
  }
};

template <class Rule>
struct Action : peg::nothing<Rule> {};

template <class Kind>
struct Action<Spelled<Kind>> {
  template <class Input>
  static void apply(const Input& input, Reading& syntax) {
    std::string_view word = input.string_view();
    if (word.starts_with('"')) word = word.substr(1, word.size() - 2);
    if constexpr (std::is_same_v<Kind, VariableName>) {
      syntax.declarations.push_back({word});
    } else if constexpr (std::is_same_v<Kind, StateCount>) {
      syntax.declarations.back().stated_count = word;
    } else if constexpr (std::is_same_v<Kind, DeclaredState>) {
      syntax.declarations.back().states.push_back(word);
    } else if constexpr (std::is_same_v<Kind, FamilyMember>) {
      syntax.distributions.back().family.push_back(word);
    } else if constexpr (std::is_same_v<Kind, ParentState>) {
      syntax.distributions.back().entries.back().states.push_back(word);
    } else if (const std::optional<double> number = parse_number(word)) {
      syntax.distributions.back().entries.back().numbers.push_back(*number);
    } else {
      throw Fault({syntax.offset_of(input.begin()),
                   "expected a probability or ';', not " + quoted_for_message(word)});
    }
  }
};

template <>
struct Action<ProbabilityWord> {
  static void apply0(Syntax& syntax) { syntax.distributions.emplace_back(); }
};

template <Entry::Kind kind, class Spelling>
struct Action<Opening<kind, Spelling>> {
  template <class Input>
  static void apply(const Input& input, Syntax& syntax) {
    syntax.distributions.back().entries.push_back({kind, input.string_view()});
  }
};

}  // namespace

Syntax parse_syntax(const Document& document) {
  Reading syntax{{}, document.text.data()};
  auto input = peg_input(document.text);
  peg::parse<Blanks, Action, Control>(input, syntax);
  while (!input.empty() && !syntax.stopped) {
    peg::parse<peg::must<Block>, Action, Control>(input, syntax);
    syntax.stopped = document.options.control.should_stop();
  }
  return syntax;
}

}  // namespace credence::bif
