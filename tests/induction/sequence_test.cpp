// The sequence learner against the laws of probability, a naive context-tree mixture and Solomonoff's bound.
#include "credence/induction/sequence.hpp"

#include <array>
#include <cmath>
#include <numbers>

#include "catch.hpp"
#include "languages.hpp"
#include "sequence/families.hpp"

namespace credence::sequence_test {
namespace {

using testing::Random;
using testing::random_string;

double total_bits(const std::string& text) { return learn_sequence({text}).total_bits.value_or(-1); }

double chance_of(const Learned& learned, const std::string& item) {
  return std::ranges::find(learned.predictions, item, &Prediction::item)->probability;
}

std::string repeated(const std::string& period, std::size_t length) {
  std::string text;
  while (text.size() < length) text += period[text.size() % period.size()];
  return text;
}

/// The probability of the bits that follow `context`, over all trees that grow from it, by the definition.
double naive_trees(const std::string& padded, const std::string& context) {
  constexpr std::size_t deepest = 32;
  std::array<double, 2> seen{};
  double leaf = 1;
  for (std::size_t place = deepest; place < padded.size(); ++place) {
    if (!std::string_view(padded).substr(0, place).ends_with(context)) continue;
    const double total = seen[0] + seen[1];
    leaf *= (seen[padded[place] - '0']++ + 0.5) / (total + 1);
  }
  if (leaf == 1 || context.size() == deepest) return leaf;
  const double split = naive_trees(padded, '0' + context) * naive_trees(padded, '1' + context);
  return context.empty() ? split : (leaf + split) / 2;
}

TEST_CASE("Random symbols go to the incompressible model for a few bits") {
  Random random(1);
  for (const std::size_t length : {100, 100'000}) {
    const Learned learned = learn_sequence({random_string("01", length, random)});
    CHECK(learned.models[0].description == "incompressible");
    CHECK(learned.total_bits <= static_cast<double>(length) + 2);
    CHECK_THAT(chance_of(learned, "1"), WithinAbs(0.5, 0.05));
  }
}

TEST_CASE("A periodic sequence costs little more than its period, however long it is") {
  Random random(2);
  for (const std::size_t period : {5, 40, 700}) {
    const std::string text = repeated(random_string("01", period, random), 50'001);
    const Learned learned = learn_sequence({text.substr(0, 50'000)});
    CHECK_THAT(learned.models[0].description, ContainsSubstring("period " + std::to_string(period) + ":"));
    CHECK(learned.total_bits < static_cast<double>(period) + 2 * std::log2(period) + 4);
    CHECK(learned.predictions[0].item == text.substr(50'000));
    CHECK(learned.predictions[1].probability > 0);
  }
}

TEST_CASE("A period is still found through noise") {
  Random random(3);
  std::string text = repeated("0010111011010", 2000);
  for (int error = 0; error < 100; ++error) text[random() % text.size()] ^= 1;
  CHECK(learn_sequence({text}).models[0].description == "periodic with noise, period 13");
}

TEST_CASE("Arithmetic patterns are continued") {
  const std::vector<std::pair<std::string, std::string>> cases{{"acegikm", "o"},
                                                               {"3692581", "4"},
                                                               {"2 4 6 8", "10"},
                                                               {"1 10 100", "1000"},
                                                               {"3 6 12 24 ", "48"},
                                                               {"81;54;36;24", "16"},
                                                               {"9 5 1 -3 -7", "-11"},
                                                               {"1 3 7 15 31 63", "127"},
                                                               {"1, 1, 2, 3, 5, 8, 13", "21"},
                                                               {"1\r\n4\r\n9\r\n16\r\n25\r\n", "36"}};
  for (const auto& [text, next] : cases) {
    const Learned learned = learn_sequence({text});
    CHECK_THAT(learned.models[0].description, ContainsSubstring("arithmetic"));
    CHECK(learned.predictions[0].item == next);
  }
  CHECK(total_bits("9223372036854775806 9223372036854775807 -9223372036854775808 5") > 50);
}

TEST_CASE("Numbers and the steps between them may repeat, like any symbols") {
  CHECK(learn_sequence({"12 700 3 12 700 3 12"}).predictions[0].item == "700");
  CHECK(learn_sequence({"100 101 106 107 112 113 118 119"}).predictions[0].item == "124");
  Random random(8);
  std::string dice;
  for (int roll = 0; roll < 600; ++roll) dice += std::to_string(10 * (1 + random() % 6)) + ' ';
  CHECK_THAT(chance_of(learn_sequence({dice}), "30"), WithinAbs(1.0 / 6, 0.05));
  CHECK(total_bits(dice) < 600 * std::log2(6) + 100);
}

TEST_CASE("The prediction of a number is the ratio of two code lengths") {
  for (const std::string text : {"2 4 6 8 ", "5 9 5 9 5 ", "3 1 4 1 5 9 2 6 "}) {
    const Learned learned = learn_sequence({.text = text, .candidates = {"77"}});
    double sum = 0;
    for (const Prediction& prediction : learned.predictions) sum += prediction.probability;
    CHECK(sum <= 1);
    for (const std::string& item : {learned.predictions[0].item, std::string("77")}) {
      // A number that has occurred could also be spelled out again, which the total leaves out.
      CHECK(chance_of(learned, item) ==
            Approx(std::exp2(total_bits(text) - total_bits(text + item))).epsilon(0.1));
    }
  }
}

TEST_CASE("Numbers that are too varied for symbols are read as text, with a warning") {
  Random random(9);
  std::string text;
  for (int term = 0; term < 400; ++term) text += std::to_string(random() % 1'000'000) + ' ';
  const Learned learned = learn_sequence({text});
  CHECK(learned.warnings.size() == 1);
  CHECK(learned.total_bits == learn_sequence({.text = text, .bytes = true}).total_bits);
}

TEST_CASE("Each prediction is the ratio of two code lengths, and together they sum to 1") {
  Random random(4);
  const std::string words = repeated("the cat sat on the mat; the rat sat on the hat; ", 200);
  for (const std::string& text :
       {random_string("0001", 300, random), repeated("011", 20), random_string("aab", 500, random),
        words + random_string("the cat", 100, random) + words}) {
    const Learned learned = learn_sequence({text});
    double sum = 0;
    for (const Prediction& prediction : learned.predictions) sum += prediction.probability;
    CHECK(sum == Approx(1));
    for (const Prediction& prediction : std::span(learned.predictions).first(2)) {
      CHECK(prediction.probability ==
            Approx(std::exp2(total_bits(text) - total_bits(text + prediction.item))));
    }
    CHECK(learned.predictions.back().probability > 0);
  }
}

TEST_CASE("The context trees agree with their definition") {
  Random random(5);
  for (int trial = 0; trial < 10; ++trial) {
    const std::string text = random_string(trial % 2 == 0 ? "01" : "0111", 1 + random() % 60, random);
    std::vector<std::uint8_t> bits;
    for (const char digit : text) bits.push_back(digit == '1' ? 1 : 0);
    CHECK(sequence::context_trees({bits, 2}, {})[0].model.data_bits ==
          Approx(-std::log2(naive_trees(std::string(32, '0') + text, ""))));
  }
}

TEST_CASE("Text is coded by its contexts, of any length") {
  Random random(6);
  std::vector<std::string> words(64);
  for (std::string& word : words)
    word = random_string("abcdefghijklmnopqrstuvwxyz", 3 + random() % 12, random) + ' ';
  std::string text;
  for (int count = 0; count < 5000; ++count) text += words[random() % words.size()];
  // A word is worth 6 bits, and spelling the vocabulary about 1 more for each use.
  CHECK(total_bits(text) / 5000 < 7.7);
  CHECK(total_bits(text + text) < 1.25 * total_bits(text));
}

TEST_CASE("The summed squared error stays under Solomonoff's bound", "[slow]") {
  constexpr std::size_t length = 100;
  constexpr int runs = 4;
  Random random(7);
  const auto mean_error = [&](const std::function<double(const std::string&)>& source) {
    double error = 0;
    for (int run = 0; run < runs; ++run) {
      for (std::string text; text.size() < length;
           text += testing::uniform(random) < source(text) ? '1' : '0') {
        error += std::pow((text.empty() ? 0.5 : chance_of(learn_sequence({text}), "1")) - source(text), 2);
      }
    }
    return error / runs;
  };
  // A source of b bits has the bound b ln √2. A real parameter adds half of log2 of the length, plus 1.
  const double bound_per_bit = std::numbers::ln2 / 2;
  const double parameter = std::log2(length) / 2 + 1;
  CHECK(mean_error([](const std::string&) { return 0.5; }) < 2 * bound_per_bit);
  CHECK(mean_error([](const std::string&) { return 0.875; }) < (3 + parameter) * bound_per_bit);
  CHECK(mean_error([](const std::string& text) { return "01101"[text.size() % 5] - '0'; }) <
        (3 + std::log2(30) + 5) * bound_per_bit);
  CHECK(mean_error([](const std::string& text) { return text.ends_with('1') ? 0.2 : 0.7; }) <
        (5 + 2 * parameter) * bound_per_bit);
}

TEST_CASE("A sequence reads the same however it was typed") {
  CHECK(total_bits("\xEF\xBB\xBF"
                   "0 1 1 0\r\n1,1\r\n") == total_bits("011011"));
  CHECK(total_bits("1101 1101 11") == total_bits("1101110111"));
  CHECK(total_bits("2, 4,\n6") == total_bits("2 4 6"));
  CHECK(total_bits("abcabc\r\n") == total_bits("abcabc"));
  CHECK_THROWS_WITH(learn_sequence({"\n"}), ContainsSubstring("empty"));
}

TEST_CASE("A stopped sequence learner says so") {
  const Learned learned =
      learn_sequence({repeated("abc", 20'000)}, {.deadline = std::chrono::steady_clock::now()});
  CHECK(learned.stop == StopReason::Timeout);
  CHECK(learned.predictions[0].item == "c");
}

}  // namespace
}  // namespace credence::sequence_test
