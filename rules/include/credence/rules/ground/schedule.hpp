// The order in which every evaluator takes the events of a ground program: by strong component, premises
// first.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "credence/rules/ground/components.hpp"
#include "credence/rules/ground/poll.hpp"
#include "credence/rules/ground/program.hpp"

namespace credence::ground {

/// The two sides of the well-founded model. They differ only at or after negation through a loop.
enum class Side : std::uint8_t {
  True,      ///< the event holds
  Possible,  ///< it holds or is left open
};

[[nodiscard]] constexpr Side operator!(Side side) { return side == Side::True ? Side::Possible : Side::True; }

/// It reads the program's structure, and none of its strengths.
class Schedule {
 public:
  /// Passes that follow the schedule take their polls from it.
  explicit Schedule(const Program& program, Poll poll = {});

  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] Poll poll() const { return poll_; }
  [[nodiscard]] const Components& components() const { return components_; }
  [[nodiscard]] std::uint32_t component_of(EventId event) const { return components_.of(index_of(event)); }
  [[nodiscard]] std::span<const std::uint32_t> premises(std::uint32_t event) const {
    return premises_[event];
  }
  /// How many literals name the event.
  [[nodiscard]] std::uint32_t fan_out(EventId event) const { return fan_outs_[index_of(event)]; }
  /// The most components on a path from this one to a fact.
  [[nodiscard]] std::uint32_t height(std::uint32_t component) const { return heights_[component]; }

  /// For a member of a loop: the derivations of that loop that name it, once for each literal.
  [[nodiscard]] std::span<const std::uint32_t> readers(std::uint32_t event) const { return readers_[event]; }
  /// The event that a derivation of a loop concludes.
  [[nodiscard]] std::uint32_t head_of(std::uint32_t derivation) const { return heads_[derivation]; }

  /// Whether a member of the component counts against a member, by negation or by a Logistic term that
  /// lowers.
  [[nodiscard]] bool has_negative_loop(std::uint32_t component) const;

 private:
  const Program& program_;
  Poll poll_;
  Lists premises_;
  Components components_;
  std::vector<std::uint32_t> fan_outs_;
  std::vector<std::uint32_t> heights_;
  Lists readers_;
  std::vector<std::uint32_t> heads_;
};

/// A depth-first search that meets each component once, however often it is resumed.
class Walk {
 public:
  explicit Walk(const Schedule& schedule)
      : schedule_(schedule), poll_(schedule.poll()), is_met_(schedule.components().size()) {}

  /// Calls `visit` with each new component that `root` rests on, and last with `root`. The deepest premise
  /// comes first. It neither visits nor passes through a component that `is_leaf`.
  template <class Visit, class IsLeaf>
  void reach(std::uint32_t root, const Visit& visit, const IsLeaf& is_leaf) {
    if (is_met_[root]) return;
    for (stack_.push_back({root, false}); !stack_.empty();) {
      const auto [component, is_ready] = stack_.back();
      if (!is_ready && !is_met_[component] && !is_leaf(component)) {
        expand();
        continue;
      }
      stack_.pop_back();
      if (is_ready) visit(component);
    }
  }

  template <class Visit>
  void reach(std::uint32_t root, const Visit& visit) {
    reach(root, visit, [](std::uint32_t /*component*/) { return false; });
  }

 private:
  struct Entry {
    std::uint32_t component;
    bool is_ready;
  };

  void expand();

  const Schedule& schedule_;
  Poll poll_;
  std::vector<bool> is_met_;
  std::vector<Entry> stack_;
};

}  // namespace credence::ground
