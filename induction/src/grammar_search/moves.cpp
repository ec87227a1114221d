// Reducing, aligning, chunking, merging, inlining and dropping.
#include "grammar_search/moves.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "tuning.hpp"

namespace credence::grammar {
namespace {

/// Every way to put a head in place of one occurrence of its body.
std::vector<Symbols> reductions(const Grammar& grammar, const Symbols& form) {
  std::vector<Symbols> forms;
  for (const Production& production : grammar.productions) {
    const Symbols& body = production.body;
    for (std::size_t place = form.find(body); place != Symbols::npos; place = form.find(body, place + 1)) {
      forms.push_back(Symbols(form).replace(place, body.size(), 1, production.head));
    }
  }
  return forms;
}

/// The string itself, and the forms with the fewest terminals that it reduces to.
std::vector<Symbols> reduced_forms(const Grammar& grammar, const Symbols& string) {
  const auto weight = [](const Symbols& form) {
    return form.size() + std::ranges::count_if(form, is_terminal);
  };
  std::set<std::pair<std::size_t, Symbols>> open{{weight(string), string}};
  std::set<std::pair<std::size_t, Symbols>> expanded;
  while (!open.empty() && expanded.size() < tuning::most_expanded_forms) {
    const auto lightest = expanded.insert(open.extract(open.begin()));
    if (!lightest.inserted) continue;
    for (Symbols& form : reductions(grammar, lightest.position->second))
      open.emplace(weight(form), std::move(form));
  }
  std::vector<Symbols> forms{string};
  for (const auto& [heaviness, form] : expanded) {
    if (form != string && forms.size() < tuning::most_kept_forms) forms.push_back(form);
  }
  return forms;
}

/// Where `other` differs from the body of a production only in the middle, the two middles become
/// alternatives: of the nonterminal that stands there already, or of a new one.
void add_alignment(Grammar grammar, std::size_t index, const Production& other,
                   std::vector<Grammar>& neighbours) {
  const Production original = grammar.productions[index];
  std::u32string_view own = original.body;
  std::u32string_view theirs = other.body;
  const auto before = static_cast<std::size_t>(std::ranges::mismatch(own, theirs).in1 - own.begin());
  own.remove_prefix(before);
  theirs.remove_prefix(before);
  while (!own.empty() && !theirs.empty() && own.back() == theirs.back()) {
    own.remove_suffix(1);
    theirs.remove_suffix(1);
  }
  if (own.size() == original.body.size() || own == theirs) return;

  const Symbol fresh = nonterminal(grammar.nonterminal_limit());
  grammar.productions[index].count += other.count;
  if (own.size() == 1 && !is_terminal(own[0])) {
    neighbours.emplace_back(grammar).productions.push_back({own[0], Symbols(theirs), other.count});
  }
  grammar.productions[index].body.replace(before, own.size(), 1, fresh);
  grammar.productions.push_back({fresh, Symbols(own), original.count});
  grammar.productions.push_back({fresh, Symbols(theirs), other.count});
  neighbours.push_back(std::move(grammar));
}

void replace_everywhere(Grammar& grammar, const Symbols& part, const Symbols& substitute) {
  for (Production& production : grammar.productions) {
    for (std::size_t place = 0; (place = production.body.find(part, place)) != Symbols::npos;
         place += substitute.size()) {
      production.body.replace(place, part.size(), substitute);
    }
  }
}

/// Gives a name to each pair of symbols that occurs more than once.
void add_chunks(const Grammar& grammar, std::vector<Grammar>& neighbours) {
  std::map<Symbols, unsigned> pairs;
  for (const Production& production : grammar.productions) {
    for (std::size_t end = 2; end <= production.body.size(); ++end)
      ++pairs[production.body.substr(end - 2, 2)];
  }
  const Symbol fresh = nonterminal(grammar.nonterminal_limit());
  for (const auto& [pair, occurrences] : pairs) {
    if (occurrences < 2) continue;
    Grammar& chunked = neighbours.emplace_back(grammar);
    replace_everywhere(chunked, pair, {fresh});
    chunked.productions.push_back({fresh, pair});
  }
}

/// Writes out the alternatives of the nonterminal at one place of a production.
void add_inlining(Grammar grammar, std::size_t index, std::size_t place, std::vector<Grammar>& neighbours) {
  const Production outer = grammar.productions[index];
  const std::vector<double> probabilities = grammar.probabilities();
  for (std::size_t each = 0; each < probabilities.size(); ++each) {
    if (grammar.productions[each].head != outer.body[place]) continue;
    grammar.productions.push_back({outer.head,
                                   Symbols(outer.body).replace(place, 1, grammar.productions[each].body),
                                   outer.count * probabilities[each]});
  }
  grammar.productions[index].count = 0;
  neighbours.push_back(std::move(grammar));
}

}  // namespace

void add_extensions(const Grammar& grammar, const Symbols& string, std::vector<Grammar>& neighbours) {
  for (const Symbols& form : reduced_forms(grammar, string)) {
    const Production added{start, form};
    neighbours.emplace_back(grammar).productions.push_back(added);
    for (std::size_t index = 0;
         index < grammar.productions.size() && grammar.productions[index].head == start; ++index) {
      add_alignment(grammar, index, added, neighbours);
    }
  }
}

void add_rewritings(const Grammar& grammar, std::vector<Grammar>& neighbours) {
  const std::vector<Production>& productions = grammar.productions;
  for (std::size_t index = 0; index < productions.size(); ++index) {
    const Production& production = productions[index];
    Grammar without = grammar;
    without.productions[index].count = 0;
    for (Symbols& form : reductions(grammar, production.body)) {
      if (form.size() == 1 && form[0] == production.head) continue;
      neighbours.emplace_back(grammar).productions[index].body = std::move(form);
    }
    for (std::size_t other = 0; other < productions.size(); ++other) {
      if (other != index && productions[other].head == production.head)
        add_alignment(without, other, production, neighbours);
    }
    for (std::size_t place = 0; place < production.body.size(); ++place) {
      const Symbol symbol = production.body[place];
      if (!is_terminal(symbol) && symbol != production.head) add_inlining(grammar, index, place, neighbours);
    }
    neighbours.push_back(std::move(without));
  }
  for (std::size_t first = 1; first < grammar.nonterminal_limit(); ++first) {
    for (std::size_t second = 0; second < first; ++second) {
      neighbours.emplace_back(grammar).merge(nonterminal(first), nonterminal(second));
    }
  }
  add_chunks(grammar, neighbours);
}

}  // namespace credence::grammar
