// The parsers against enumeration, and the grammar learner on languages whose answers are known.
#include "credence/induction/grammar.hpp"

#include <map>

#include "automaton/trellis.hpp"
#include "catch.hpp"
#include "credence/atomspace/parallel.hpp"
#include "grammar/parser.hpp"
#include "random_automaton.hpp"

namespace credence::grammar_test {
namespace {

using namespace grammar;
using testing::Random;

constexpr std::size_t longest_enumerated = 4;

/// Adds the probability of every leftmost derivation of a short string, and how often it uses each
/// production.
struct Enumeration {
  const Grammar& grammar;
  std::vector<double> shares = grammar.probabilities();
  std::map<Symbols, double> probability;
  std::map<Symbols, std::map<std::size_t, double>> uses;

  void derive(const Symbols& form, double weight, std::vector<std::size_t> used) {
    if (static_cast<std::size_t>(std::ranges::count_if(form, is_terminal)) > longest_enumerated) return;
    const auto place = static_cast<std::size_t>(std::ranges::find_if_not(form, is_terminal) - form.begin());
    if (place == form.size()) {
      probability[form] += weight;
      for (const std::size_t production : used) uses[form][production] += weight;
      return;
    }
    used.emplace_back();
    for (std::size_t& index = used.back(); index < grammar.productions.size(); ++index) {
      const Production& production = grammar.productions[index];
      if (production.head != form[place]) continue;
      derive(Symbols(form).replace(place, 1, production.body), weight * shares[index], used);
    }
  }
};

/// Ambiguous, with empty and unit productions, but never with endless derivations.
Grammar random_grammar(bool automaton, Random& random) {
  Grammar made;
  for (std::size_t head = 0; head < 3; ++head) {
    made.productions.push_back({nonterminal(head), {}, 1});
    for (int count = 0; count < 3; ++count) {
      Symbols body{static_cast<Symbol>(random() % 2), nonterminal(random() % 3)};
      if (!automaton) body.insert(random() % 3, random() % 2, nonterminal(random() % 3));
      if (!automaton && count == 0 && head < 2) body = Symbols(1 + random() % 2, nonterminal(2));
      made.productions.push_back({nonterminal(head), body, 0.5 + testing::uniform(random)});
    }
  }
  made.tidy();
  return made;
}

TEST_CASE("Both parsers sum over all derivations") {
  Random random(1);
  for (int trial = 0; trial < 6; ++trial) {
    const Grammar made = random_grammar(trial % 2 == 0, random);
    Enumeration all{made};
    all.derive({start}, 1, {});
    const std::unique_ptr<Parser> parser = parser_for(made, 2);
    Uses uses(made.productions.size());
    std::vector<double> by_length(longest_enumerated + 1);
    for (const auto& entry : all.probability) {
      by_length[entry.first.size()] += entry.second;
      REQUIRE(std::exp2(-parser->parse(entry.first, uses)) == Approx(entry.second));
      std::map<std::size_t, double> found;
      uses.drain([&](std::uint32_t production, double amount) { found[production] += amount; });
      for (const auto& [production, weight] : all.uses[entry.first])
        REQUIRE(found[production] == Approx(weight / entry.second));
    }
    const std::vector<double> lengths = length_distribution(made, longest_enumerated);
    for (std::size_t length = 0; length < lengths.size(); ++length)
      CHECK(lengths[length] == Approx(by_length[length]));
  }
}

TEST_CASE("The classic languages are found, and longer strings judged rightly", "[slow]") {
  Random random(2);
  for (const testing::Language& language : testing::classic_languages()) {
    INFO(language.name);
    // Lengths are chosen evenly, which no small grammar would do by itself.
    const Learned learned = learn_grammar({language.sample(300, 10, 1, random), language.all_strings(12)});
    double least_member = 1;
    double likeliest_other = 0;
    std::size_t wrong = 0;
    for (const Prediction& prediction : learned.predictions) {
      const bool member = language.holds(prediction.item);
      wrong += member == (prediction.accepted > 0.5) ? 0 : 1;
      if (member) least_member = std::min(least_member, prediction.probability);
      if (!member) likeliest_other = std::max(likeliest_other, prediction.probability);
    }
    CHECK(wrong == 0);
    CHECK(least_member > 10 * likeliest_other);
    CHECK(learned.warnings.empty());
  }
}

TEST_CASE("A long string does not underflow, and an unknown symbol is merely unlikely") {
  Random random(3);
  const std::string half = testing::random_string("ab", 3000, random);
  const Learned learned =
      learn_grammar({testing::classic_languages()[0].sample(100, 10, 0.8, random),
                     {half + std::string(half.rbegin(), half.rend()), half + half, "aéa"}});
  CHECK_THAT(learned.models[0].description, ContainsSubstring("S -> a S a [") &&
                                                ContainsSubstring("| b S b [") && ContainsSubstring("| ε ["));
  CHECK(learned.predictions[0].accepted > 0.99);
  CHECK(learned.predictions[0].bits < 6000);
  // Some automaton in the mixture accepts it, but none can code random letters in less than a bit each.
  CHECK(learned.predictions[1].accepted < 0.01);
  CHECK(learned.predictions[1].bits > 6000);
  for (const Prediction& prediction : learned.predictions) CHECK(prediction.probability > 0);
  CHECK(learned.predictions[2].probability < 1e-6);
}

TEST_CASE("Words fall into classes, and a stray line is named as noise") {
  Random random(4);
  const auto pick = [&](const std::vector<std::string>& words) { return words[random() % words.size()]; };
  const auto phrase = [&] { return pick({"the ", "a "}) + pick({"cat", "dog", "owl"}); };
  GrammarTask task{
      .strings = {"cat the sees sees a"}, .ask = {"a owl  sees the owl", "sees a owl"}, .tokens = true};
  while (task.strings.size() < 60) task.strings.push_back(phrase() + pick({" sees ", " hears "}) + phrase());
  const Learned learned = learn_grammar(task);
  CHECK(learned.predictions[0].accepted > 0.9);
  CHECK(learned.predictions[1].accepted < 0.1);
  REQUIRE(learned.warnings.size() == 1);
  CHECK_THAT(learned.warnings[0].message, ContainsSubstring("'cat the sees sees a'"));
}

TEST_CASE("Batches of strings through a dense automaton agree with the parser, one string at a time") {
  Random random(5);
  const std::vector<std::string> strings = testing::RandomAutomaton({5, 3, 2}, random).sample(200, random);
  const Alphabet alphabet(strings, false);
  const Sample sample(alphabet, strings);
  for (const std::size_t states : {1, 5, 27}) {
    DenseAutomaton automaton(states, sample, random);
    std::ranges::fill(automaton.visits, 1e9F);  // so that the grammar keeps every arc
    Grammar same = automaton.to_grammar();
    same.tidy();
    const std::unique_ptr<Parser> parser = parser_for(same, alphabet.size());
    Uses uses(same.productions.size());
    double bits = 0;
    std::vector<double> counts(same.productions.size());
    for (const Example& example : sample.examples) {
      const double own = parser->parse(example.symbols, uses);
      REQUIRE(automaton.bits(example.symbols) == Approx(own).epsilon(1e-4));
      bits += example.count * own;
      uses.drain([&](std::uint32_t production, double used) { counts[production] += example.count * used; });
    }

    Trellis trellis;
    double batched_bits = 0;
    std::vector<float> slopes(automaton.weights.size());
    for (const StringBatch& batch : deal_batches(sample, 300)) {
      batched_bits += trellis.forward(automaton, batch);
      trellis.backward(automaton, batch);
      std::ranges::transform(slopes, trellis.slopes(automaton, batch), slopes.begin(), std::plus());
    }
    CHECK(batched_bits == Approx(bits).epsilon(1e-4));
    for (std::size_t index = 0; index < counts.size(); ++index) {
      const auto& [head, body, count] = same.productions[index];
      const std::size_t cell = body.empty() ? automaton.row(alphabet.size(), number_of(head))
                                            : automaton.row(body[0], number_of(head)) + number_of(body[1]);
      REQUIRE(automaton.weights[cell] * slopes[cell] == Approx(counts[index]).epsilon(1e-3));
    }
  }
}

TEST_CASE("A nondeterministic automaton is learned closely", "[slow]") {
  Random random(5);
  const testing::RandomAutomaton source({6, 4, 2}, random);
  double excess_bits = 0;
  double symbols = 0;
  for (const Prediction& each :
       learn_grammar({source.sample(2000, random), source.sample(2000, random)}).predictions) {
    excess_bits += std::log2(source.probability(each.item)) + each.bits.value_or(0);
    symbols += static_cast<double>(each.item.size() + 1);
  }
  CHECK(std::exp2(excess_bits / symbols) < 1.005);
}

TEST_CASE("The mixture is a distribution, whatever the threads and the order of the strings") {
  Random random(6);
  const testing::Language language = testing::classic_languages()[3];
  GrammarTask task{language.sample(40, 4, 1, random)};
  for (std::size_t length = 0; length <= 10; ++length)
    std::ranges::copy(language.all_strings(length), std::back_inserter(task.ask));
  const Learned first = learn_grammar(task);
  double sum = 0;
  for (const Prediction& prediction : first.predictions) sum += prediction.probability;
  CHECK((sum > 0.95 && sum <= 1));

  std::ranges::reverse(task.strings);
  with_threads(1, [&] { CHECK(learn_grammar(task).total_bits == first.total_bits); });
}

TEST_CASE("Odd samples get an answer or a clear error") {
  CHECK_THROWS_WITH(learn_grammar({}), ContainsSubstring("no strings"));
  CHECK_THROWS_WITH(learn_grammar({{std::string(longest_string + 1, 'a')}}), ContainsSubstring("at most"));
  CHECK(learn_grammar({{"", ""}, {""}}).predictions[0].probability > 0.8);
  CHECK(learn_grammar({{"xqzjk"}}).models[0].description == "incompressible");

  CHECK(learn_grammar({{"ab", "abab"}, {"ab"}}, 1, {.deadline = std::chrono::steady_clock::now()}).stop ==
        StopReason::Timeout);
}

}  // namespace
}  // namespace credence::grammar_test
