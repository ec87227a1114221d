// Finds the nearest known word by edit distance.
#include "credence/atomspace/suggest.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

namespace credence {
namespace {

constexpr std::size_t longest_word = 256;

bool same_letter(char left, char right) {
  return std::tolower(static_cast<unsigned char>(left)) == std::tolower(static_cast<unsigned char>(right));
}

/// Insertions, deletions, replacements and swaps of neighbours cost 1 each; letter case is free.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> older(to.size() + 1);
  std::vector<std::size_t> last = older;
  std::vector<std::size_t> row = older;
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= from.size(); ++i) {
    older.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      row[j] = std::min(
          {last[j] + 1, row[j - 1] + 1, last[j - 1] + (same_letter(from[i - 1], to[j - 1]) ? 0 : 1)});
      if (i > 1 && j > 1 && same_letter(from[i - 1], to[j - 2]) && same_letter(from[i - 2], to[j - 1])) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string did_you_mean(std::string_view word, std::span<const std::string> known) {
  if (word.size() > longest_word) return "";
  const auto rank = [&](std::string_view candidate) {
    return std::pair(
        word.end() - std::mismatch(word.begin(), word.end(), candidate.begin(), candidate.end()).first,
        candidate);
  };
  const std::string* nearest = nullptr;
  std::size_t least = std::min<std::size_t>((word.size() + 1) / 3, 3);
  for (const std::string& candidate : known) {
    if (candidate == word || candidate.size() > word.size() + least || word.size() > candidate.size() + least)
      continue;
    const std::size_t distance = edit_distance(word, candidate);
    // Ties go to the longer common start and then by the alphabet, so the order of `known` does not matter.
    if (distance < least || (distance == least && (nearest == nullptr || rank(candidate) < rank(*nearest)))) {
      nearest = &candidate;
      least = distance;
    }
  }
  return nearest == nullptr ? "" : "; did you mean '" + *nearest + "'?";
}

}  // namespace credence
