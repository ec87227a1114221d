// Facts by the thousand from the program's own vectors, answers as columns, and a run that can be stopped.
#include <chrono>
#include <credence/credence.hpp>
#include <iostream>
#include <numeric>

int main() {
  using namespace credence;

  std::vector<int> parts(10'000);
  std::iota(parts.begin(), parts.end(), 0);
  std::vector<double> worn;
  for (const int part : parts) worn.push_back(part % 10 / 10.0);

  KnowledgeBase kb({.relations = {"is=Inheritance"}});
  kb.tell_table({{"head", parts}, {"relation", "is"}, {"tail", "worn"}, {"strength", worn}}, "inspection");
  kb.tell(inheritance("worn", "failing"), {.strength = 0.3, .confidence = 0.95});

  const RunControl control{.deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1)};
  const Answers answers = kb.ask(inheritance(variable("$part"), "failing"), {.only_new = true}, control);
  const NumberColumns numbers = number_columns(answers);
  std::cout << std::reduce(numbers.strength.begin(), numbers.strength.end())
            << " parts are expected to fail\n";
}
