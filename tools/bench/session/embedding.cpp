// The C++ side of tools/bench/binding.py: the same loading and asking, and the seconds that each takes.
#include <fmt/format.h>

#include "bench.hpp"
#include "credence/credence.hpp"

int main(int argc, char** argv) {
  using namespace credence;
  if (argc != 4) {
    fmt::print(stderr,
               "Run tools/bench/binding.py, which gives this the numbers of facts, classes and questions.\n");
    return 2;
  }
  const std::size_t facts = std::stoul(argv[1]);
  const std::size_t classes = std::stoul(argv[2]);
  const std::size_t questions = std::stoul(argv[3]);

  std::vector<std::string> heads;
  std::vector<std::string> tails;
  std::vector<double> strengths;
  for (std::size_t row = 0; row < facts; ++row) {
    heads.push_back(fmt::format("item{}", row));
    tails.push_back(fmt::format("class{}", row % classes));
    strengths.push_back(static_cast<double>(row % 997 + 1) / 1000);
  }
  const std::vector<std::string> relations(facts, "isa");

  KnowledgeBase kb({.relations = {"isa=Inheritance"}});
  const double loading = bench::best_seconds(1, [&] {
    kb.tell_table({{"head", heads}, {"relation", relations}, {"tail", tails}, {"strength", strengths}});
  });

  kb.tell(inheritance("class0", "faulty"), {.strength = 0.3, .confidence = 0.9});
  bench::keep(kb.ask(inheritance("item0", "faulty")));
  const double asking_widely = bench::best_seconds(1, [&] {
    const Answers answers = kb.ask(inheritance(variable("$x"), "faulty"));
    bench::keep(number_columns(answers));
    bench::keep(atom_column(answers));
    bench::keep(binding_columns(answers, AtomForm::Name));
  });
  const double asking_singly = bench::best_seconds(1, [&] {
    for (std::size_t question = 0; question < questions; ++question)
      bench::keep(kb.ask(inheritance(heads[question * classes], "faulty"))[0].strength);
  });
  fmt::print("{} {} {}\n", loading, asking_widely, asking_singly);
}
