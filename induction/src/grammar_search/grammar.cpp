// Runs the searches, weighs what they find, and scores new strings by the mixture.
#include "credence/induction/grammar.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <set>

#include "automaton/scorer.hpp"
#include "credence/atomspace/hash.hpp"
#include "credence/atomspace/parallel.hpp"
#include "credence/io/atomese.hpp"
#include "grammar/searches.hpp"
#include "tuning.hpp"

namespace credence {
namespace grammar {
namespace {

/// Of what a search proposes, the few that do best on a part of the sample are refined on all of it.
std::vector<Fit> refine(std::vector<Grammar> proposals, const Sample& sample, const Sample& part,
                        Budget& budget) {
  proposals.resize(std::min(proposals.size(), tuning::most_screened));
  std::vector<Fit> fits;
  for (Grammar& proposal : proposals) {
    if (fits.empty() || !budget.exhausted()) fits.push_back(fit(std::move(proposal), part, 2, budget));
  }
  std::ranges::stable_sort(fits, {}, &Fit::bits);
  std::vector<Fit> refined;
  for (Fit& each : fits) {
    if (refined.size() == tuning::most_refined || (!refined.empty() && budget.exhausted())) break;
    refined.push_back(simplify(std::move(each.grammar), sample, budget));
  }
  return refined;
}

/// Each search has a budget and a stream of random numbers of its own, so threads change nothing.
std::vector<Fit> run_search(std::size_t search, const Sample& sample, std::uint64_t seed,
                            const RunControl& control) {
  const Sample part = sample.thinned(tuning::screening_volume);
  Random random(mix_hash(seed, search));
  Budget refining(tuning::refining_work, control);
  if (search == 0) {
    auto [automaton, neighbours] = train_dense_automata(sample, random, {tuning::dense_work, control});
    Budget simplifying(tuning::dense_simplifying_work, control);
    Fit simplest = simplify(std::move(automaton), sample, simplifying);
    simplest.neighbours = std::move(neighbours);
    return {simplest};
  }
  Budget budget(search == 1 ? tuning::context_free_work : tuning::table_work, control);
  return refine(search == 1 ? generalise_strings(sample, budget) : climb_tables(part, random, budget), sample,
                part, refining);
}

/// Distinct, and best first. A large sample is searched in part, and only the results are fitted to all of
/// it.
std::vector<Fit> find_grammars(const Sample& sample, std::uint64_t seed, const RunControl& control) {
  constexpr std::size_t searches = 3;
  const Sample searched = sample.thinned(tuning::searched_volume);
  std::vector<std::vector<Fit>> found(searches);
  std::mutex reporting;
  std::uint64_t done = 0;
  parallel_each(searches, 1, [&](std::size_t search) {
    found[search] = run_search(search, searched, seed, control);
    for (Fit& each : found[search]) {
      Budget unlimited(std::numeric_limits<double>::infinity(), control);
      if (searched.size == sample.size) continue;
      Fit whole = fit(std::move(each.grammar), sample, 2, unlimited);
      whole.neighbours = std::move(each.neighbours);
      each = std::move(whole);
    }
    const std::scoped_lock lock(reporting);
    control.report({"searching for grammars", ++done, searches});
  });
  std::vector<Fit> fits;
  for (std::vector<Fit>& some : found) std::ranges::move(some, std::back_inserter(fits));
  std::ranges::stable_sort(fits, {}, &Fit::bits);
  std::set<Symbols> shapes;
  std::vector<Fit> distinct;
  for (Fit& each : fits) {
    each.grammar.renumber();
    each.model_bits += tuning::grammar_bits;
    if (!each.grammar.productions.empty() && shapes.insert(each.grammar.shape()).second)
      distinct.push_back(std::move(each));
  }
  return distinct;
}

/// Scores strings by all the grammars at once, and by the incompressible model.
class Mixture {
 public:
  Mixture(const Alphabet& alphabet, const Sample& sample, std::span<const Fit> fits,
          const Model& incompressible)
      : alphabet_(alphabet), sample_(sample) {
    std::vector<double> bits{incompressible.bits()};
    for (const Fit& each : fits) bits.push_back(each.bits());
    total_bits_ = either_bits(bits);
    raw_weight_bits_ = incompressible.bits() - total_bits_;
    for (const Fit& each : fits) {
      if (each.bits() <= total_bits_ + tuning::hopeless_bits)
        members_.push_back({each.bits() - total_bits_, {each, sample}});
    }
  }

  [[nodiscard]] double total_bits() const { return total_bits_; }

  Prediction predict(const std::string& text) {
    const Symbols string = alphabet_.encode(text);
    const double spelling = spelling_bits(text);
    double bits = raw_weight_bits_ + sample_.raw_bits(string.size()) + spelling;
    double accepted = spelling == 0 ? std::exp2(-raw_weight_bits_) : 0;
    for (auto& [weight_bits, scorer] : members_) {
      const Scorer::Score score = scorer.score(string);
      if (score.derived) accepted += std::exp2(-weight_bits);
      bits = either_bits(bits, weight_bits + score.bits + spelling);
    }
    return {text, std::max(std::exp2(-bits), std::numeric_limits<double>::min()), bits,
            std::min(accepted, 1.0)};
  }

 private:
  struct Member {
    double weight_bits;
    Scorer scorer;
  };

  /// Symbols that the examples never use are sent byte by byte.
  [[nodiscard]] double spelling_bits(std::string_view text) const {
    double bits = 0;
    for (const std::string_view name : alphabet_.split(text)) {
      if (alphabet_.symbol(name) == alphabet_.size())
        bits += integer_bits(name.size()) + 8 * static_cast<double>(name.size());
    }
    return bits;
  }

  const Alphabet& alphabet_;
  const Sample& sample_;
  std::vector<Member> members_;
  double total_bits_;
  double raw_weight_bits_;
};

void check_lengths(const Alphabet& alphabet, std::span<const std::string> strings) {
  for (const std::string& text : strings) {
    if (text.size() > longest_string && alphabet.split(text).size() > longest_string) {
      throw Error(Error::Kind::Limit, fmt::format("a string may have at most {} symbols", longest_string));
    }
  }
}

Warning noise_warning(const Fit& best, const Sample& sample, const Alphabet& alphabet,
                      const GrammarTask& task) {
  const Symbols& shortest = sample.examples[best.escaped[0]].symbols;
  const auto text = std::ranges::find(task.strings, shortest,
                                      [&](const std::string& each) { return alphabet.encode(each); });
  return {fmt::format("the best grammar treats {} of the different strings as noise, such as {}",
                      best.escaped.size(), "'" + *text + "'")};
}

}  // namespace
}  // namespace grammar

Learned learn_grammar(const GrammarTask& task, std::uint64_t seed, const RunControl& control) {
  using namespace grammar;
  if (task.strings.empty()) throw Error(Error::Kind::Input, "there are no strings to learn a grammar from");
  const Alphabet alphabet(task.strings, task.tokens);
  check_lengths(alphabet, task.strings);
  check_lengths(alphabet, task.ask);
  const Sample sample(alphabet, task.strings);
  const std::vector<Fit> fits = find_grammars(sample, seed, control);

  Learned learned{.stop = control.should_stop().value_or(StopReason::Complete)};
  Model incompressible{"incompressible", tuning::incompressible_bits};
  for (const auto& [symbols, count] : sample.examples)
    incompressible.data_bits += count * sample.raw_bits(symbols.size());
  for (const Fit& each : fits)
    learned.models.push_back({each.grammar.describe(alphabet), each.model_bits, each.data_bits});
  learned.models = rank_models(std::move(learned.models), incompressible);
  if (!fits.empty() && fits[0].bits() < incompressible.bits() && !fits[0].escaped.empty()) {
    learned.warnings.push_back(noise_warning(fits[0], sample, alphabet, task));
  }

  Mixture mixture(alphabet, sample, fits, incompressible);
  learned.total_bits = mixture.total_bits();
  for (const std::string& text : task.ask) {
    const Prediction& prediction = learned.predictions.emplace_back(mixture.predict(text));
    learned.atoms.push_back({fmt::format("(Member {} {})", concept_text(text), concept_text(task.name)),
                             {prediction.accepted.value_or(0), sample.size}});
  }
  return learned;
}

}  // namespace credence
