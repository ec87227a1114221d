// Languages with known answers, for the tests and the benchmark of the grammar learner.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <string>
#include <vector>

namespace credence::testing {

using Random = std::mt19937_64;

inline double uniform(Random& random) { return std::ldexp(static_cast<double>(random() >> 11U), -53); }

inline std::string random_string(const std::string& letters, std::size_t length, Random& random) {
  std::string text;
  while (text.size() < length) text += letters[random() % letters.size()];
  return text;
}

struct Language {
  std::string name;
  std::string letters;
  std::function<bool(const std::string&)> holds;

  [[nodiscard]] std::vector<std::string> all_strings(std::size_t length) const {
    std::vector<std::string> all(std::size_t{1} << length);
    for (std::size_t number = 0; number < all.size(); ++number) {
      for (std::size_t place = 0; place < length; ++place) all[number] += letters[number >> place & 1U];
    }
    return all;
  }

  /// A length up to `longest`, where each weighs `decay` times the one before; then any member of that
  /// length.
  [[nodiscard]] std::vector<std::string> sample(std::size_t count, std::size_t longest, double decay,
                                                Random& random) const {
    std::vector<std::vector<std::string>> members;
    for (std::size_t length = 0; length <= longest; ++length) {
      std::ranges::copy_if(all_strings(length), std::back_inserter(members.emplace_back()), holds);
    }
    std::vector<std::string> strings;
    while (strings.size() < count) {
      const std::size_t length = random() % members.size();
      if (members[length].empty() || uniform(random) > std::pow(decay, length)) continue;
      strings.push_back(members[length][random() % members[length].size()]);
    }
    return strings;
  }
};

/// Tomita's third: no odd run of 1s is followed directly by an odd run of 0s.
inline bool lacks_odd_after_odd(const std::string& text) {
  for (std::size_t ones = text.find('1'); ones < text.size();) {
    const std::size_t zeros = std::min(text.find('0', ones), text.size());
    const std::size_t end = std::min(text.find('1', zeros), text.size());
    if ((zeros - ones) % 2 == 1 && (end - zeros) % 2 == 1) return false;
    ones = end;
  }
  return true;
}

inline std::vector<Language> classic_languages() {
  using Text = const std::string&;
  const auto ones = [](Text text) { return std::ranges::count(text, '1'); };
  const auto zeros = [](Text text) { return std::ranges::count(text, '0'); };
  return {
      {"even palindromes", "ab",
       [](Text text) { return text.size() % 2 == 0 && std::equal(text.begin(), text.end(), text.rbegin()); }},
      {"balanced brackets", "()",
       [](Text text) {
         int depth = 0;
         return std::ranges::all_of(text, [&](char each) { return (depth += each == '(' ? 1 : -1) >= 0; }) &&
                depth == 0;
       }},
      {"Tomita 1", "01", [=](Text text) { return zeros(text) == 0; }},
      {"Tomita 2", "01",
       [](Text text) {
         return text.size() % 2 == 0 && !text.starts_with('0') &&
                std::ranges::adjacent_find(text) == text.end();
       }},
      {"Tomita 3", "01", lacks_odd_after_odd},
      {"Tomita 4", "01", [](Text text) { return text.find("000") == std::string::npos; }},
      {"Tomita 5", "01", [=](Text text) { return ones(text) % 2 == 0 && zeros(text) % 2 == 0; }},
      {"Tomita 6", "01", [=](Text text) { return (ones(text) - zeros(text)) % 3 == 0; }},
      {"Tomita 7", "01",
       [](Text text) {
         return text.find("10", std::min(text.find("10"), text.size()) + 1) == std::string::npos;
       }},
  };
}

}  // namespace credence::testing
