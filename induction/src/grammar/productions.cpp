// Keeps grammars in one normal order, measures them and prints them.
#include "grammar/productions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "credence/induction/code_length.hpp"

namespace credence::grammar {
namespace {

double total_count(std::span<const Production> productions) {
  double total = 0;
  for (const Production& production : productions) total += production.count;
  return total;
}

/// S, then A to Z without S, then N26 and so on.
std::string nonterminal_name(std::size_t number) {
  constexpr std::string_view letters = "SABCDEFGHIJKLMNOPQRTUVWXYZ";
  return number < letters.size() ? std::string(1, letters[number]) : fmt::format("N{}", number);
}

/// In quotes where it could be taken for a nonterminal or for the notation.
std::string terminal_name(const std::string& name) {
  const bool like_nonterminal =
      name[0] >= 'A' && name[0] <= 'Z' && name.find_first_not_of("0123456789", 1) == std::string::npos;
  const bool like_notation =
      name == "ε" || name == "->" || name.find_first_of("|;[]\"' \t") != std::string::npos;
  if (!like_nonterminal && !like_notation) return name;
  return fmt::format("{0}{1}{0}", name.find('"') == std::string::npos ? '"' : '\'', name);
}

}  // namespace

std::size_t Grammar::nonterminal_limit() const {
  Symbol last = start;
  for (const Production& production : productions) {
    last = std::max(last, production.head);
    for (const Symbol symbol : production.body) last = std::max(last, symbol);
  }
  return number_of(last) + 1;
}

bool Grammar::is_automaton() const {
  return std::ranges::all_of(productions, [](const Production& production) {
    const Symbols& body = production.body;
    return body.empty() || (body.size() == 2 && is_terminal(body[0]) && !is_terminal(body[1]));
  });
}

std::vector<std::span<const Production>> Grammar::by_head() const {
  std::vector<std::span<const Production>> groups;
  for (auto first = productions.begin(); first != productions.end();) {
    const auto end = std::ranges::upper_bound(first, productions.end(), first->head, {}, &Production::head);
    groups.emplace_back(first, end);
    first = end;
  }
  return groups;
}

std::vector<double> Grammar::probabilities() const {
  std::vector<double> shares;
  shares.reserve(productions.size());
  for (const std::span<const Production> group : by_head()) {
    const double total = total_count(group);
    for (const Production& production : group) shares.push_back(production.count / total);
  }
  return shares;
}

void Grammar::tidy() {
  std::ranges::sort(productions, {},
                    [](const Production& each) { return std::tie(each.head, each.body, each.count); });
  for (std::size_t index = 1; index < productions.size(); ++index) {
    Production& earlier = productions[index - 1];
    if (earlier.head == productions[index].head && earlier.body == productions[index].body) {
      productions[index].count += std::exchange(earlier.count, 0);
    }
  }
  std::erase_if(productions, [](const Production& each) {
    return !each.is_used() || (each.body.size() == 1 && each.body[0] == each.head);
  });
}

void Grammar::merge(Symbol first, Symbol second) {
  const auto [kept, dropped] = std::minmax(first, second);
  for (Production& production : productions) {
    if (production.head == dropped) production.head = kept;
    std::ranges::replace(production.body, dropped, kept);
  }
}

void Grammar::renumber() {
  tidy();
  Symbols met{start};
  std::vector<Production> renamed;
  for (std::size_t number = 0; number < met.size(); ++number) {
    const auto first = std::ranges::lower_bound(productions, met[number], {}, &Production::head);
    for (auto own = first; own != productions.end() && own->head == met[number]; ++own) {
      Production production = *own;
      production.head = nonterminal(number);
      for (Symbol& symbol : production.body) {
        if (is_terminal(symbol)) continue;
        if (met.find(symbol) == Symbols::npos) met += symbol;
        symbol = nonterminal(met.find(symbol));
      }
      renamed.push_back(std::move(production));
    }
  }
  productions = std::move(renamed);
  tidy();
}

Symbols Grammar::shape() const {
  Symbols all;
  for (const Production& production : productions) {
    all += {production.head, static_cast<Symbol>(production.body.size())};
    all += production.body;
  }
  return all;
}

double Grammar::shape_bits(std::size_t terminals) const {
  const std::vector<std::span<const Production>> groups = by_head();
  if (groups.empty()) return 0;
  const auto heads = static_cast<double>(groups.size());
  const auto letters = static_cast<double>(terminals);
  const bool automaton = is_automaton();
  // Neither the order of the productions nor the names of the nonterminals need be sent.
  double bits = 1 + integer_bits(groups.size() - 1) - rising_bits(1, heads - 1);
  for (const std::span<const Production> group : groups) {
    const auto size = static_cast<double>(group.size());
    bits += integer_bits(group.size() - 1);
    if (automaton) {
      bits += choice_bits(std::max(letters * heads + 1, size), size);
      continue;
    }
    bits -= rising_bits(1, size);
    for (const Production& production : group) {
      bits += integer_bits(production.body.size());
      for (const Symbol symbol : production.body)
        bits += 1 + std::log2(is_terminal(symbol) ? letters : heads);
    }
  }
  return bits;
}

std::string Grammar::describe(const Alphabet& alphabet) const {
  std::string text;
  for (const std::span<const Production> group : by_head()) {
    text += fmt::format("{}{} ->", text.empty() ? "" : "; ", nonterminal_name(number_of(group[0].head)));
    const double total = total_count(group);
    std::vector<Production> ordered(group.begin(), group.end());
    std::stable_partition(ordered.begin(), ordered.end(),
                          [](const Production& each) { return !each.body.empty(); });
    for (const Production& production : ordered) {
      if (&production != ordered.data()) text += " |";
      if (production.body.empty()) text += " ε";
      for (const Symbol symbol : production.body) {
        text += ' ' + (is_terminal(symbol) ? terminal_name(alphabet.name(symbol))
                                           : nonterminal_name(number_of(symbol)));
      }
      if (group.size() > 1) text += fmt::format(" [{:.2g}]", production.count / total);
    }
  }
  return text;
}

}  // namespace credence::grammar
