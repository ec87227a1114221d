// Splits strings into symbols, and draws the smaller samples that the searches start on.
#include "grammar/sample.hpp"

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <cmath>
#include <set>

#include "credence/induction/code_length.hpp"

namespace credence::grammar {

Alphabet::Alphabet(std::span<const std::string> strings, bool tokens) : tokens_(tokens) {
  std::set<std::string_view> names;
  for (const std::string& text : strings) {
    for (const std::string_view name : split(text)) names.insert(name);
  }
  names_.assign(names.begin(), names.end());
}

std::vector<std::string_view> Alphabet::split(std::string_view text) const {
  constexpr std::string_view blanks = " \t";
  std::vector<std::string_view> names;
  while (true) {
    if (tokens_) text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    if (text.empty()) return names;
    const auto* end =
        tokens_ ? std::ranges::find_first_of(text, blanks)
                : std::find_if(text.begin() + 1, text.end(), boost::locale::utf::utf_traits<char>::is_lead);
    names.emplace_back(text.begin(), end);
    text = {end, text.end()};
  }
}

Symbol Alphabet::symbol(std::string_view name) const {
  const auto found = std::ranges::lower_bound(names_, name, std::less<>{});
  return static_cast<Symbol>(found != names_.end() && *found == name ? found - names_.begin()
                                                                     : std::ssize(names_));
}

Symbols Alphabet::encode(std::string_view text) const {
  Symbols symbols;
  for (const std::string_view name : split(text)) symbols += symbol(name);
  return symbols;
}

Sample::Sample(const Alphabet& alphabet, std::span<const std::string> strings) : terminals(alphabet.size()) {
  std::vector<Symbols> all;
  for (const std::string& text : strings) all.push_back(alphabet.encode(text));
  std::ranges::sort(all, {},
                    [](const Symbols& each) { return std::pair(each.size(), std::u32string_view(each)); });
  for (const Symbols& symbols : all) add(symbols, 1);
}

void Sample::add(const Symbols& symbols, double count) {
  if (examples.empty() || examples.back().symbols != symbols) examples.push_back({symbols, 0});
  examples.back().count += count;
  size += count;
}

double Sample::raw_bits(std::size_t length) const {
  return static_cast<double>(length + 1) * std::log2(static_cast<double>(terminals + 1));
}

double Sample::escape_bits(std::size_t length) const {
  return integer_bits(static_cast<std::uint64_t>(size)) + raw_bits(length);
}

double Sample::volume() const {
  double sum = 0;
  for (const Example& example : examples) sum += static_cast<double>(example.symbols.size() + 1);
  return sum;
}

Sample Sample::thinned(double most) const {
  const double share = most / volume();
  if (share >= 1) return *this;
  Sample thin(terminals);
  double owed = 0.5;
  for (const Example& example : examples) {
    owed += share * example.count;
    const double taken = std::floor(owed);
    owed -= taken;
    if (taken > 0 && static_cast<double>(example.symbols.size()) < most) thin.add(example.symbols, taken);
  }
  return thin;
}

std::pair<Sample, Sample> Sample::divided(std::size_t period) const {
  Sample most(terminals);
  Sample rest(terminals);
  for (const auto& [symbols, count] : examples) {
    const double taken =
        std::floor((most.size + rest.size + count) / static_cast<double>(period)) - rest.size;
    if (taken > 0) rest.add(symbols, taken);
    if (taken < count) most.add(symbols, count - taken);
  }
  return {std::move(most), std::move(rest)};
}

Sample Sample::shortest(std::size_t count, std::size_t longest) const {
  Sample first(terminals);
  for (const Example& example : examples) {
    if (first.examples.size() == count || example.symbols.size() > longest) break;
    first.add(example.symbols, 1);
  }
  return first;
}

}  // namespace credence::grammar
