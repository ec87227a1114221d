#include "credence/rules/classes/class_set.hpp"

#include <algorithm>
#include <tuple>

#include "credence/atomspace/hash.hpp"

namespace credence::classes {

ClassSet::ClassSet(std::vector<Class> classes, std::vector<ToldLink> links)
    : classes_(std::move(classes)), links_(std::move(links)) {
  const auto ends = [](const ToldLink& link) -> std::pair<ClassId, ClassId> {
    return std::minmax(link.pair.first, link.pair.second);
  };
  // This order also sorts each class's own links by their other class, and puts the best known first.
  parallel_sort(links_, [&](const ToldLink& left, const ToldLink& right) {
    return std::tuple(ends(left), right.value.count, left.key) <
           std::tuple(ends(right), left.value.count, right.key);
  });
  links_of_ = Lists(classes_.size(), [&](const auto& add) {
    for (std::uint32_t link = 0; link < links_.size(); ++link) {
      add(links_[link].pair.first, link);
      add(links_[link].pair.second, link);
    }
  });

  std::size_t pairs = 0;
  for (std::size_t place = 0; place < links_.size(); ++place) {
    const ToldLink& link = links_[place];
    pairs += place == 0 || ends(link) != ends(links_[place - 1]) ? 1 : 0;
    signature_ = mix_numbers(mix_hash(signature_, link.key), link.value.strength, link.value.count);
  }
  for (const Class& one : classes_)
    signature_ = mix_numbers(mix_hash(signature_, one.key), one.rate.strength, one.rate.count);
  cycles_ = pairs + 1 - std::min(pairs + 1, classes_.size());
}

std::span<const std::uint32_t> ClassSet::links_between(ClassId first, ClassId second) const {
  const auto other = [&](std::uint32_t link) { return links_[link].pair.other_than(first); };
  const std::span links = links_of(first);
  return {std::ranges::lower_bound(links, second, {}, other),
          std::ranges::upper_bound(links, second, {}, other)};
}

}  // namespace credence::classes
