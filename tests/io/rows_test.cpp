// Facts that stay rows are the same statements as those that the parser makes atoms of.
#include <random>

#include "base.hpp"
#include "catch.hpp"

namespace credence::testing {
namespace {

std::string shuffled_facts(unsigned seed, int count) {
  constexpr std::array openings{"road(", "roads(", "r(", "r(x, ", "0.5::road(", "r(f(x), "};
  constexpr std::array arguments{"a", "b7", "'St Ives'", "12", "-2.5", "a_rather_long_name"};
  constexpr std::array endings{
      "\n", "\n", "\n", "\r\n", "\n\n", " ", "\n  ", " % a remark\n", " %@time 2020\n"};
  std::mt19937 random(seed);
  // The later forms are rarer, so that rows come in long stretches too.
  const auto pick = [&](const auto& items) {
    return items[random() % (random() % 8 == 0 ? items.size() : 3)];
  };
  std::string text;
  for (int fact = 0; fact < count; ++fact)
    text.append(pick(openings)).append(pick(arguments)).append(").").append(pick(endings));
  return text;
}

Lines with_lines(const Base& base) {
  Lines lines = base.statements();
  base.for_each_atom([&](AtomId atom) {
    for (const Statement& said : base.space.statements(atom))
      lines.insert(fmt::format("cause {} at line {}", said.cause, said.line));
  });
  return lines;
}

}  // namespace

TEST_CASE("Facts of several predicates may alternate, and still stay rows") {
  for (const int count : {50, 300, 60'000}) {
    const std::string text = shuffled_facts(static_cast<unsigned>(count), count);
    Base parsed;
    parsed.load(text, Format::Prolog);
    Base scanned;
    const LoadReport report =
        scanned.reader.load_text(text, "text", {.format = Format::Prolog, .leaves_rows = true});
    CHECK(report.rows + report.stated.size() == static_cast<std::size_t>(count));
    CHECK(report.rows > report.stated.size());
    scanned.space.intern_rows();
    CHECK(with_lines(scanned) == with_lines(parsed));
  }
}

}  // namespace credence::testing
