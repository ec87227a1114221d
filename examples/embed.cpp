// Credence inside a program: facts built in code, a rule of its own, and a question.
#include <credence/credence.hpp>
#include <iostream>

int main() {
  using namespace credence;

  KnowledgeBase kb;
  kb.add_rule({.name = "acquaintance",
               .premises = {{"(Knows $a $b)", Grade::Asserted}, {"(Knows $b $c)", Grade::Asserted}},
               .conclusion = "(Knows $a $c)",
               .formula = [](std::span<const double> s) { return s[0] * s[1] / 2; }});
  kb.tell(link("Knows", {"ann", "bob"}), {.strength = 0.8, .confidence = 0.99});
  kb.tell(link("Knows", {"bob", "cy"}), {.strength = 0.5, .confidence = 0.9});

  for (const Answer& answer : kb.ask(link("Knows", {"ann", variable("$whom")}))) {
    std::cout << answer.bindings[0].atom << ": " << answer.strength << ", likely between "
              << answer.interval.low << " and " << answer.interval.high << '\n';
  }
}
