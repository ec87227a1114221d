// The small pieces of the JSON that the page's scripts read. Each bounds its own size.
#pragma once

#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>

#include "credence/report/guarded_space.hpp"
#include "output/records.hpp"

namespace credence {

/// A list as the page takes it: the first `most` of `items`, each as `show` gives it, and how many there are.
template <class Items, class Show>
Record first_of(const Items& items, std::size_t most, std::size_t total, const Show& show) {
  Record shown = Record::array();
  for (auto item = std::begin(items); item != std::end(items) && shown.size() < most; ++item)
    shown.push_back(show(*item));
  Record list{{"total", total}};
  list["shown"] = std::move(shown);
  return list;
}

template <class Items, class Show>
Record first_of(const Items& items, std::size_t most, const Show& show) {
  return first_of(items, most, std::size(items), show);
}

/// A text that is too long to read loses its middle, since names often differ only at their ends.
[[nodiscard]] std::string clipped(std::string_view text);

/// With labels in place of ids.
[[nodiscard]] std::string page_name(const AtomSpace& space, AtomId atom);
/// Without the type that a Predicate has in the short form when it stands alone.
[[nodiscard]] std::string name_of_predicate(const AtomSpace& space, AtomId predicate);
[[nodiscard]] std::string page_place(Citation citation);
/// Its name, and the first place where it is stated.
[[nodiscard]] Record page_fact(const Fact& fact);
/// The strength and the confidence.
[[nodiscard]] inline Record pair_of(Belief belief) { return {belief.strength, belief.confidence}; }

}  // namespace credence
