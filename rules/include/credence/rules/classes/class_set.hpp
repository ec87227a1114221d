// A connected set of classes with base rates, and the links that were told among them: all that a joint
// distribution over the classes is fitted to.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "credence/atomspace/ids.hpp"
#include "credence/atomspace/lists.hpp"
#include "credence/atomspace/truth_value.hpp"
#include "credence/rules/classes/measure.hpp"

namespace credence::classes {

/// A class's place in its set.
using ClassId = std::uint32_t;

/// One measure of two classes.
struct Pair {
  ClassId first = 0;
  ClassId second = 0;
  Measure measure = Measure::Given;

  [[nodiscard]] ClassId other_than(ClassId end) const { return end == first ? second : first; }
  friend bool operator==(const Pair&, const Pair&) = default;
};

struct ToldLink {
  Pair pair;
  AtomId atom = AtomId::none;
  TruthValue value;       ///< of `pair`: for a link to a Not, the complement of what was stated
  std::uint64_t key = 0;  ///< the atom's content hash
};

struct Class {
  AtomId atom = AtomId::none;
  TruthValue rate;
  std::uint64_t key = 0;  ///< the atom's content hash
};

/// Classes are in content order, and links in the order of their classes, so that no order of loading shows.
class ClassSet {
 public:
  ClassSet(std::vector<Class> classes, std::vector<ToldLink> links);

  [[nodiscard]] std::span<const Class> classes() const { return classes_; }
  [[nodiscard]] std::span<const ToldLink> links() const { return links_; }
  /// The places in `links` of those that hold the class, by their other class.
  [[nodiscard]] std::span<const std::uint32_t> links_of(ClassId id) const { return links_of_[id]; }
  /// Those of them that also hold `second`.
  [[nodiscard]] std::span<const std::uint32_t> links_between(ClassId first, ClassId second) const;
  /// Calls `visit(middle, link_with_first, link_with_second)` for each class that is linked with both. Where
  /// two classes have several links, it gives the best known.
  template <class Visit>
  void for_each_middle(ClassId first, ClassId second, const Visit& visit) const {
    const bool is_swapped = links_of(second).size() < links_of(first).size();
    const auto [near, far] = is_swapped ? std::pair(second, first) : std::pair(first, second);
    ClassId last = near;
    for (const std::uint32_t link : links_of(near)) {
      const ClassId middle = links_[link].pair.other_than(near);
      if (std::exchange(last, middle) == middle || middle == far) continue;
      if (const auto onward = links_between(far, middle); !onward.empty())
        visit(middle, links_[is_swapped ? onward[0] : link], links_[is_swapped ? link : onward[0]]);
    }
  }

  /// How many linked pairs of classes there are beyond those of a spanning tree.
  [[nodiscard]] std::size_t cycles() const { return cycles_; }
  /// A hash of all of it. Sets with one signature have one fit.
  [[nodiscard]] std::uint64_t signature() const { return signature_; }

 private:
  std::vector<Class> classes_;
  std::vector<ToldLink> links_;
  Lists links_of_;
  std::size_t cycles_ = 0;
  std::uint64_t signature_ = 0;
};

}  // namespace credence::classes
