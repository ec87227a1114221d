// The matcher and the join against trying every assignment of the variables.
#include <algorithm>
#include <array>
#include <random>
#include <set>

#include "catch.hpp"
#include "credence/atomspace/lookahead.hpp"
#include "credence/atomspace/variables.hpp"

namespace credence {
namespace {

using Assignment = std::array<AtomId, 2>;

struct AssignmentCollector {
  std::set<Assignment> assignments;

  static bool tick() { return true; }
  static bool allows(const Bindings& /*bindings*/) { return true; }
  bool admits(std::size_t /*term*/, AtomId atom) const { return facts->contains(atom); }
  static bool defers(std::size_t /*term*/, const Join<AssignmentCollector>& /*join*/) { return false; }
  bool found(const Join<AssignmentCollector>& join) {
    Assignment assignment{};
    for (std::size_t slot = 0; slot < assignment.size(); ++slot) {
      if (join.bindings.has(slot)) assignment[slot] = join.bindings.values[slot];
    }
    assignments.insert(assignment);
    return true;
  }

  const std::set<AtomId>* facts = nullptr;
};

class RandomTerms {
 public:
  explicit RandomTerms(unsigned seed) : random_(seed) {
    for (const char* name : {"a", "b"}) leaves_.push_back(space.add_node(Type::Concept, name));
    while (facts.size() < 60) facts.insert(nest(2, Tier::Stated));
    for (std::uint32_t id = 1; id < space.id_limit(); ++id) {
      if (space.type(AtomId{id}) != Type::none) ground.push_back(AtomId{id});
    }
    for (const char* name : {"$x", "$y"})
      leaves_.push_back(space.add_node(Type::Variable, name, Tier::Derived));
  }

  /// Ordered and unordered links of one to three parts.
  AtomId nest(int depth, Tier tier) {
    std::vector<AtomId> parts(1 + random_() % 3);
    for (AtomId& part : parts) {
      part = depth > 1 && random_() % 4 == 0 ? nest(depth - 1, tier) : leaves_[random_() % leaves_.size()];
    }
    return space.add_link(random_() % 2 == 0 ? Type::List : Type::Set, parts, tier);
  }

  AtomSpace space;
  std::set<AtomId> facts;
  std::vector<AtomId> ground;

 private:
  std::mt19937 random_;
  std::vector<AtomId> leaves_;
};

}  // namespace

TEST_CASE("a join finds every assignment under which all of its patterns are facts") {
  std::size_t total = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    RandomTerms world(seed);
    PatternCompiler compiler(world.space);
    std::vector<Conjunct> terms;
    while (terms.size() <= seed % 2) terms.push_back({compiler.compile(world.nest(2, Tier::Derived))});

    const auto values_of = [&](std::size_t slot) {
      return slot < compiler.variables().size() ? world.ground : std::vector{AtomId::none};
    };
    std::set<Assignment> expected;
    for (const AtomId first : values_of(0)) {
      for (const AtomId second : values_of(1)) {
        const Bindings bindings{3, {first, second}};
        const auto is_fact = [&](const Conjunct& term) {
          return world.facts.contains(find_instance(world.space, term.pattern.root(), bindings));
        };
        if (std::ranges::all_of(terms, is_fact)) expected.insert({first, second});
      }
    }

    AssignmentCollector collector{.facts = &world.facts};
    Sieve sieve;
    Join join(world.space, collector, sieve);
    join.start(terms);
    join.extend();
    CAPTURE(seed);
    CHECK(collector.assignments == expected);
    total += expected.size();
  }
  CHECK(total > 100);
}

TEST_CASE("a sieve gives the links of one type, while the list grows and is being walked") {
  AtomSpace space;
  const AtomId hub = space.add_node(Type::Concept, "hub");
  std::mt19937 random(1);
  std::multiset<AtomId> wanted;
  const auto add_links = [&](std::size_t count) {
    while (count-- > 0) {
      const Type type = random() % 10 == 0 ? Type::Implication : Type::Evaluation;
      const AtomId other = space.add_node(Type::Concept, std::to_string(space.size()));
      const AtomId link = space.add_link(type, std::array{hub, other});
      if (type == Type::Implication) wanted.insert(link);
    }
  };
  Sieve sieve;
  const std::function<void(int)> walk = [&](int nested) {
    const std::multiset<AtomId> expected(wanted.begin(), wanted.end());
    std::multiset<AtomId> visited;
    sieve.each(space, {hub, Type::Implication, Side::First, Tier::Stated}, [&](AtomId link) {
      visited.insert(link);
      if (nested > 0 && visited.size() % 7 == 1 && visited.size() < 20) {
        add_links(random() % 50);
        walk(nested - 1);
      }
      return true;
    });
    CHECK(visited == expected);
  };
  for (int round = 0; round < 10; ++round) {
    add_links(random() % 60);
    walk(2);
  }
}

}  // namespace credence
