#include "search/contrasts.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "credence/atomspace/hash.hpp"
#include "tuning.hpp"

namespace credence::theory {
namespace {

std::uint64_t hash_of(const Body& body) {
  std::uint64_t hash = body.has_path ? 1 : 0;
  const auto add = [&](std::uint32_t word) { hash = hash * 0x9e3779b97f4a7c15U + word + 1; };
  std::ranges::for_each(body.path.view(), add);
  for (const Condition& condition : body.conditions) {
    add(0);
    for (const Test& test : condition.tests()) {
      add(test.step);
      add(test.constant);
      add(test.via + static_cast<std::uint32_t>(test.threshold.kind));
      add(std::bit_cast<std::uint32_t>(static_cast<float>(test.threshold.bound)));
    }
  }
  return mix_hash(hash, 0);
}

}  // namespace

Contrasts::Contrasts(std::size_t pairs)
    : table_(std::min(tuning::most_entries, std::bit_ceil((pairs + 1) * tuning::entries_per_pair))) {}

void Contrasts::hit(const Body& body, std::size_t side) {
  const std::uint64_t hash = hash_of(body);
  const auto check = static_cast<std::uint32_t>(hash >> 32U) | 1U;
  std::size_t place = hash & (table_.size() - 1);
  while (table_[place].check != check && table_[place].check != 0) place = (place + 1) & (table_.size() - 1);
  Entry& entry = table_[place];
  if (entry.check == 0) {
    if (bodies_.size() > table_.size() / 3 * 2) return;
    entry.check = check;
    bodies_.emplace_back(body, place);
  }
  if (entry.hits[0] + entry.hits[1] == 0) open_.push_back(&entry);
  ++entry.hits[side];
}

void Contrasts::close_pair(float error) {
  for (Entry* entry : open_) {
    const auto [answer, negative] = std::exchange(entry->hits, {});
    const float difference =
        error * std::log(static_cast<float>(1 + answer) / static_cast<float>(1 + negative));
    entry->sum += difference;
    entry->squares += difference * difference;
  }
  open_.clear();
}

std::vector<std::pair<Body, double>> Contrasts::standing_out() const {
  std::vector<std::pair<Body, double>> found;
  for (const auto& [body, place] : bodies_) {
    const Entry& entry = table_[place];
    const double score = entry.sum * entry.sum / (entry.squares + tuning::prior_squares);
    if (score > 1) found.emplace_back(body, score);
  }
  return found;
}

}  // namespace credence::theory
