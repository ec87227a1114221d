// The sets of classes that follow changes, against those that are found afresh.
#include "credence/rules/classes/class_sets.hpp"

#include <array>
#include <random>
#include <tuple>

#include "catch.hpp"

namespace credence::testing {
namespace {

using classes::ClassSets;

/// All that the sets say, with the place that they give each of their classes checked on the way.
auto contents_of(const ClassSets& sets) {
  std::vector<std::tuple<Type, std::uint64_t, std::vector<bool>, bool>> contents;
  for (const ClassSets::Entry& entry : sets.all()) {
    for (classes::ClassId id = 0; const classes::Class& member : entry.set->classes()) {
      const classes::Place place = sets.find(entry.family, member.atom).value_or(classes::Place{~0U, 0});
      REQUIRE(std::pair<std::size_t, classes::ClassId>(place.set, place.id) ==
              std::pair(contents.size(), id++));
    }
    contents.emplace_back(entry.family, entry.set->signature(), entry.is_exit, entry.has_similarities);
  }
  return contents;
}

TEST_CASE("sets of classes that follow random changes are those of a fresh scan") {
  std::mt19937 random(GENERATE(1U, 2U, 3U));
  AtomSpace space;
  const SourceId source = space.source("told");
  const auto term = [&](std::size_t group) {
    return space.add_node(Type::Concept, std::to_string(6 * group + random() % 6));
  };
  classes::ClassIndex index(space);
  std::vector<AtomId> told;
  std::size_t most_sets = 0;
  for (int step = 0; step < 600; ++step) {
    const std::shared_ptr<const ClassSets> held = step % 3 == 0 ? index.sets() : nullptr;
    const auto before = held ? contents_of(*held) : decltype(contents_of(*held))();
    if (told.size() > 80 + random() % 20) {
      std::swap(told[random() % told.size()], told.back());
      space.retract_atom(told.back());
      index.note_change(told.back());
      told.pop_back();
    } else {
      const std::size_t group = random() % 3;
      AtomId atom = term(group);
      if (random() % 2 == 0) {
        const Type type = std::array{Type::Inheritance, Type::Inheritance, Type::Similarity}[random() % 3];
        std::array terms{atom, term(random() % 40 == 0 ? 0 : group)};
        if (AtomId& negated = terms[random() % 2]; random() % 5 == 0)
          negated = space.add_link(Type::Not, std::array{negated});
        atom = space.add_link(type, terms);
      }
      space.add_statement(atom, {{static_cast<double>(1 + random() % 9) / 10, 20}, source});
      index.note_change(told.emplace_back(atom));
    }
    if (step % 4 == 1) continue;
    const ClassSets fresh(space);
    REQUIRE(contents_of(*index.sets()) == contents_of(fresh));
    if (held) REQUIRE(contents_of(*held) == before);
    most_sets = std::max(most_sets, fresh.all().size());
  }
  CHECK(most_sets > 1);
}

TEST_CASE("a change to one set of classes leaves the others as they are") {
  AtomSpace space;
  const auto tell = [&](AtomId atom) {
    space.add_statement(atom, {{0.5, 9}, space.source("told")});
    return atom;
  };
  const auto named = [&](int number) { return space.add_node(Type::Concept, std::to_string(number)); };
  const auto link = [&](int from, int to) {
    return tell(space.add_link(Type::Inheritance, std::array{named(from), named(to)}));
  };
  for (int number = 0; number < 6; ++number) {
    tell(named(number));
    link(number, (number + 2) % 6);
  }
  classes::ClassIndex index(space);
  const auto set_of = [&](int number) {
    const std::shared_ptr<const ClassSets> sets = index.sets();
    return sets->all()[sets->find(Type::Inheritance, named(number)).value_or(classes::Place{}).set].set;
  };
  const auto even = set_of(0);
  const auto odd = set_of(1);
  index.note_change(link(3, 1));
  index.note_change(link(100, 0));
  CHECK(set_of(0) == even);
  CHECK(set_of(1)->links().size() == odd->links().size() + 1);
}

}  // namespace
}  // namespace credence::testing
