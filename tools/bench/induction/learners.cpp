// Measures the concept, sequence and grammar learners. Usage: learners DATA [PART...]
// DATA holds number-game/, zoo.csv and text/; WordNet comes from Debian's wordnet-base.
#include <cmath>  // Boost's statistics need it first

#include <boost/math/statistics/bivariate_statistics.hpp>
#include <ctime>
#include <filesystem>
#include <map>
#include <set>
#include <sstream>

#include "bench.hpp"
#include "credence/atomspace/atom_space.hpp"
#include "credence/induction/concept.hpp"
#include "credence/induction/grammar.hpp"
#include "credence/induction/sequence.hpp"
#include "credence/io/plain_files.hpp"
#include "random_automaton.hpp"

namespace {

using namespace credence;
using bench::Better;
using bench::report;
using Path = std::filesystem::path;

/// Of all threads together, so it is what one core would take.
template <class Work>
double cpu_seconds(const Work& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

void at_most(const std::string& what, double value, const std::string& unit, double target = 0) {
  report({.what = what, .value = value, .unit = unit, .better = Better::Lower, .target = target});
}

void add_member(AtomSpace& space, const std::string& thing, const std::string& set,
                Type type = Type::Member) {
  const std::array ends{space.add_node(Type::Concept, thing), space.add_node(Type::Concept, set)};
  space.add_statement(space.add_link(type, ends), {{1, 99}, space.source("benchmark")});
}

void wordnet(const Path& /*data*/) {
  std::map<std::string, std::string> names;
  std::vector<std::pair<std::string, std::string>> hypernyms;
  for (const std::string& line : read_plain_lines("/usr/share/wordnet/data.noun")) {
    if (line.starts_with(' ')) continue;
    std::istringstream stream(line.substr(0, line.find('|')));
    const std::vector<std::string> fields{std::istream_iterator<std::string>(stream), {}};
    names[fields[0]] = fields[4] + '.' + fields[0];
    for (std::size_t field = 5; field + 1 < fields.size(); ++field) {
      if (fields[field] == "@" || fields[field] == "@i") hypernyms.emplace_back(fields[0], fields[field + 1]);
    }
  }
  AtomSpace space;
  for (const auto& [inner, outer] : hypernyms)
    add_member(space, names[inner], names[outer], Type::Inheritance);
  const std::string apple = "07739125";
  const std::string orange = "07747607";
  for (const auto& offsets : {std::vector{apple, orange}, {orange, "07749582", "07749731"}}) {
    ConceptTask task;
    for (const std::string& offset : offsets) task.examples.push_back({names[offset]});
    Learned learned;
    const double seconds = cpu_seconds([&] { learned = learn_concept(space, task); });
    for (const auto& example : task.examples) fmt::print("{} ", example.item);
    fmt::print("give {}, posterior {:.2f}\n", learned.models[0].description, learned.models[0].posterior);
    at_most("WordNet concept, after loading", seconds, "CPU s", 1);
  }
}

/// The numbers to 100 in the classes of arithmetic, and in every interval whose ends are multiples of `step`.
void add_number_classes(AtomSpace& space, int step) {
  for (int number = 1; number <= 100; ++number) {
    const auto add = [&](bool holds, const std::string& set) {
      if (holds) add_member(space, std::to_string(number), set);
    };
    int divisors = 0;
    for (int factor = 1; factor <= number; ++factor) {
      divisors += number % factor == 0 ? 1 : 0;
      add(factor > 1 && factor <= 12 && number % factor == 0, fmt::format("multiples of {}", factor));
      add(factor * factor == number, "squares");
      add(factor * factor * factor == number, "cubes");
      for (int power = factor; factor > 1 && factor <= 10 && power <= number; power *= factor) {
        add(power == number, fmt::format("powers of {}", factor));
      }
    }
    add(divisors == 2, "primes");
    add(number % 2 == 1, "odd");
    add(number % 10 != 0, fmt::format("ending in {}", number % 10));
    for (int low = 0; low <= number; low += step) {
      for (int high = low + step; high <= 100; high += step)
        add(number <= high, fmt::format("{} to {}", low, high));
    }
  }
}

void number_game(const Path& data) {
  for (const int step : {10, 5, 2, 1}) {
    AtomSpace space;
    add_number_classes(space, step);
    std::vector<double> predicted;
    std::vector<double> rated;
    for (const auto& file : std::filesystem::directory_iterator(data / "number-game")) {
      ConceptTask task;
      std::istringstream examples(file.path().stem());
      for (std::string example; std::getline(examples, example, '_');) task.examples.push_back({example});
      for (const PlainTable::Row& row : read_plain_table(file.path()).rows) {
        task.ask.push_back(row.cells[0]);
        rated.push_back(std::stod(row.cells[1]));
      }
      for (const Prediction& each : learn_concept(space, task).predictions)
        predicted.push_back(each.probability);
    }
    report({.what = fmt::format("number game, intervals in steps of {}", step),
            .value = boost::math::statistics::correlation_coefficient(predicted, rated),
            .unit = "correlation",
            .target = 0.9});
  }
}

/// Each value of each attribute is a class. An animal gets the type whose concept gives it most probability.
void zoo(const Path& data) {
  const std::vector<PlainTable::Row> rows = read_plain_table(data / "zoo.csv").rows;
  AtomSpace space;
  std::set<std::string> types;
  for (std::size_t animal = 1; animal < rows.size(); ++animal) {
    const std::vector<std::string>& cells = rows[animal].cells;
    types.insert(cells.back());
    for (std::size_t column = 1; column + 1 < cells.size(); ++column) {
      add_member(space, std::to_string(animal), rows[0].cells[column] + '=' + cells[column]);
    }
  }
  double right = 0;
  for (std::size_t left_out = 1; left_out < rows.size(); ++left_out) {
    std::pair<double, std::string> best;
    for (const std::string& type : types) {
      ConceptTask task{.ask = {std::to_string(left_out)}};
      for (std::size_t animal = 1; animal < rows.size(); ++animal) {
        if (animal != left_out)
          task.examples.push_back({std::to_string(animal), rows[animal].cells.back() == type});
      }
      best = std::max(best, {learn_concept(space, task).predictions[0].probability, type});
    }
    right += best.second == rows[left_out].cells.back() ? 1 : 0;
  }
  report({.what = "zoo, leave-one-out accuracy",
          .value = 100 * right / static_cast<double>(rows.size() - 1),
          .unit = "%"});
}

void text(const Path& data) {
  for (const auto& [name, target] : {std::pair{"paper1", 2.26}, {"bib", 1.80}}) {
    const SequenceTask task{read_plain_bytes(data / "text" / name)};
    at_most(name, learn_sequence(task).total_bits.value_or(0) / static_cast<double>(task.text.size()),
            "bits/byte", target);
  }
  testing::Random random(1);
  for (const std::size_t length : {100'000, 1'000'000}) {
    const SequenceTask task{testing::random_string("abcdefghijklmnop", length, random)};
    const double seconds = cpu_seconds([&] { bench::keep(learn_sequence(task)); });
    at_most(fmt::format("sequence of {} random letters", length), 1e6 * seconds / static_cast<double>(length),
            "CPU us/byte");
  }
}

void languages(const Path& /*data*/) {
  testing::Random random(1);
  for (const testing::Language& language : testing::classic_languages()) {
    double wrong = 0;
    for (const double decay : {1.0, 0.8}) {
      const GrammarTask task{language.sample(300, 12, decay, random), language.all_strings(14)};
      for (const Prediction& each : learn_grammar(task).predictions)
        wrong += (each.accepted > 0.5) == language.holds(each.item) ? 0 : 1;
    }
    at_most(language.name + ", strings of 14", wrong, "misjudged");
  }
}

/// How far a learner's perplexity on new strings lies above the source's own, in percent.
void report_perplexity(const std::string& name, const testing::RandomAutomaton& source,
                       const Learned& learned) {
  const auto percent = [](double bits) { return 100 * (std::exp2(bits) - 1); };
  double excess_bits = 0;
  double symbols = 0;
  std::map<std::string, std::pair<double, double>> distinct;
  for (const Prediction& each : learned.predictions) {
    const double truth = source.probability(each.item);
    excess_bits += each.bits.value_or(0) + std::log2(truth);
    symbols += static_cast<double>(each.item.size() + 1);
    distinct[each.item] = {truth, each.probability};
  }
  // The PAutomaC competition scales both distributions to sum to 1 over the distinct strings.
  double all_true = 0;
  double all_learned = 0;
  double divergence = 0;
  for (const auto& [text, both] : distinct) {
    all_true += both.first;
    all_learned += both.second;
    if (both.first > 0) divergence += both.first * std::log2(both.first / both.second);
  }
  at_most(name + ", per symbol", percent(excess_bits / symbols), "%", 0.5);
  at_most(name + ", as in PAutomaC", percent(divergence / all_true + std::log2(all_learned / all_true)), "%",
          0.5);
  at_most(name + ", per string", percent(excess_bits / static_cast<double>(learned.predictions.size())), "%");
}

void automata(const Path& /*data*/) {
  const std::vector<testing::AutomatonShape> shapes{
      {10, 4, 1},      {20, 10, 1, 0.3}, {30, 2, 1, 1},         {30, 20, 1},          {10, 2, 2, 1},
      {10, 12, 3},     {20, 6, 2},       {20, 4, 4, 0.7},       {30, 6, 2},           {30, 12, 2, 0.3},
      {30, 3, 3, 0.8}, {30, 16, 3, 0.6}, {12, 8, 2, 0.5, true}, {30, 8, 3, 0.4, true}};
  std::uint64_t seed = 100;
  for (const testing::AutomatonShape& shape : shapes) {
    testing::Random random(++seed);
    const testing::RandomAutomaton source(shape, random);
    const GrammarTask task{source.sample(20'000, random), source.sample(10'000, random)};
    Learned learned;
    const double seconds = cpu_seconds([&] { learned = learn_grammar(task); });
    const std::string name = fmt::format("{} {}x{}x{}", shape.hidden_markov ? "HMM" : "automaton",
                                         shape.states, shape.letters, shape.branching);
    report_perplexity(name, source, learned);
    at_most(name, seconds, "CPU s", 60);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::pair<std::string, void (*)(const Path&)>> parts{
      {"wordnet", wordnet}, {"numbers", number_game}, {"zoo", zoo},
      {"text", text},       {"languages", languages}, {"automata", automata}};
  if (argc < 2)
    throw std::runtime_error("usage: learners DATA [wordnet|numbers|zoo|text|languages|automata]...");
  const std::set<std::string> chosen(argv + 2, argv + argc);
  for (const auto& [name, run] : parts) {
    if (chosen.empty() || chosen.contains(name)) run(argv[1]);
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
