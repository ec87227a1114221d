// Strong components, against the transitive closure.
#include "credence/rules/ground/components.hpp"

#include <array>
#include <bitset>
#include <random>

#include "catch.hpp"

namespace credence::testing {
namespace {

TEST_CASE("vertices share a component where each reaches the other, and come after what they read") {
  constexpr std::uint32_t size = 24;
  std::mt19937 random(1);
  for (std::size_t edges = 0; edges < 80; ++edges) {
    std::array<std::bitset<size>, size> reaches{};
    for (std::size_t edge = 0; edge < edges; ++edge) reaches[random() % size].set(random() % size);
    const Components components(Lists::each_of(size, [&](std::size_t from, const auto& add) {
      for (std::uint32_t to = 0; to < size; ++to) {
        if (reaches[from][to]) add(to);
      }
    }));
    for (std::size_t middle = 0; middle < size; ++middle) {
      for (std::bitset<size>& row : reaches) {
        if (row[middle]) row |= reaches[middle];
      }
    }
    for (std::size_t from = 0; from < size; ++from) {
      REQUIRE(components.is_loop(components.of(from)) == reaches[from][from]);
      for (std::size_t to = 0; to < size; ++to) {
        REQUIRE((components.of(from) == components.of(to)) ==
                (from == to || (reaches[from][to] && reaches[to][from])));
        if (reaches[from][to]) REQUIRE(components.of(from) >= components.of(to));
      }
    }
  }
}

}  // namespace
}  // namespace credence::testing
