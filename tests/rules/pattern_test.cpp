// Looking up a pattern and matching it, against trying every assignment of its variables.
#include "credence/rules/logic/pattern.hpp"

#include <array>
#include <random>
#include <set>

#include "catch.hpp"

namespace credence::logic {
namespace {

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

TEST_CASE("the candidates of a pattern give every assignment under which it is a fact") {
  using Assignment = std::array<AtomId, 2>;
  std::size_t total = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    RandomTerms world(seed);
    const Values values(world.space);
    const Pattern pattern = read_pattern(values, world.nest(2, Tier::Derived));
    const auto values_of = [&](std::size_t variable) {
      return variable < pattern.variables.size() ? world.ground : std::vector{AtomId::none};
    };
    std::set<Assignment> expected;
    for (const AtomId first : values_of(0)) {
      for (const AtomId second : values_of(1)) {
        const Assignment assignment{first, second};
        if (world.facts.contains(values.build(pattern.term, assignment))) expected.insert(assignment);
      }
    }

    std::set<Assignment> found;
    Assignment registers{};
    for (const AtomId fact :
         candidates(world.space, {pattern.term}, [&](AtomId atom) { return world.facts.contains(atom); }))
      values.match(pattern.term, fact, registers, [&] { found.insert(registers); });
    CAPTURE(seed);
    CHECK(found == expected);
    total += expected.size();
  }
  CHECK(total > 100);
}

}  // namespace credence::logic
