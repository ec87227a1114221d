// Sums of hashes, since derivations and the members of a loop come in no fixed order.
#include "signatures.hpp"

#include <algorithm>
#include <numeric>

#include "credence/atomspace/hash.hpp"

namespace credence::worlds {
namespace {

std::uint64_t sign_strength(const ground::Program& program, const ground::Strength& strength) {
  std::uint64_t hash = mix_numbers(strength.key, strength.value.strength, strength.value.count);
  for (const float mass : program.shapes[strength.shape]) hash = mix_numbers(hash, mass);
  return hash;
}

std::uint64_t sign_choice(const ground::Program& program, const ground::Choice& choice) {
  std::uint64_t hash = program[choice.first_outcome].key;
  if (choice.table == ground::Choice::no_table) {
    for (const auto& strength :
         std::span(program.strengths).subspan(index_of(choice.first_strength), choice.size))
      hash = mix_hash(hash, sign_strength(program, strength));
    return hash;
  }
  const ground::Table& table = program.tables[choice.table];
  for (const std::uint32_t parent : table.parents)
    hash = mix_hash(hash, program[program.choices[parent].first_outcome].key);
  for (const double cell : table.rows) hash = mix_numbers(hash, cell);
  return hash;
}

}  // namespace

std::uint64_t name_of(const ground::Program& program, ground::Literal literal) {
  return mix_hash(program[literal.event()].key, literal.is_negated() ? 2 : 1);
}

std::uint64_t name_of(const ground::Program& program, const ground::Derivation& derivation) {
  std::uint64_t literals = 0;
  for (const ground::Literal literal : program.literals_of(derivation)) literals += name_of(program, literal);
  return mix_hash(program[derivation.strength].key, literals);
}

std::vector<std::uint64_t> sign_components(const ground::Schedule& schedule, const Settings& settings) {
  const ground::Program& program = schedule.program();
  const Components& components = schedule.components();
  const SampleSettings& sampling = settings.sampling;
  const std::uint64_t start =
      mix_numbers(sampling.seed, settings.approach, sampling.sweeps.value_or(0), sampling.bins,
                  sampling.fold_every, sampling.fold_weight.value_or(0));
  std::vector<std::uint64_t> choices;
  for (const ground::Choice& choice : program.choices) choices.push_back(sign_choice(program, choice));

  std::vector<std::uint64_t> signatures(components.size());
  for (std::uint32_t component = 0; component < components.size(); ++component) {
    std::uint64_t sum = start;
    for (const std::uint32_t member : components.members(component)) {
      const ground::Event& event = program.events[member];
      std::uint64_t content = event.kind == ground::Event::Kind::Outcome ? choices[event.first] : 0;
      for (const ground::Derivation& derivation : program.derivations_of(event))
        content +=
            mix_hash(name_of(program, derivation), sign_strength(program, program[derivation.strength]));
      for (const std::uint32_t premise : schedule.premises(member))
        content += signatures[components.of(premise)];
      sum += mix_hash(mix_numbers(event.key, event.kind), content);
    }
    signatures[component] = sum;
  }
  // Observations and tables tie every question of a part to the whole of it.
  if (program.observations.empty() && program.tables.empty()) return signatures;
  std::uint64_t whole = std::reduce(signatures.begin(), signatures.end());
  for (const ground::Literal observation : program.observations) whole += name_of(program, observation);
  std::ranges::fill(signatures, whole);
  return signatures;
}

bool Memory::recall(std::uint64_t name, std::uint64_t signature, std::size_t question,
                    Results& results) const {
  const auto found = entries_.find(name);
  if (found == entries_.end() || found->second.signature != signature) return false;
  const Entry& entry = found->second;
  results.estimates[question] = entry.estimate;
  if (!entry.histograms.empty())
    std::ranges::copy(entry.histograms, results.add_histograms(question, entry.interval).begin());
  return true;
}

void Memory::keep(std::uint64_t name, std::uint64_t signature, std::size_t question, const Results& results) {
  Entry& entry = entries_[name] = {signature, results.estimates[question]};
  if (!results.has_histograms(question)) return;
  entry.interval = results.interval(question);
  entry.histograms.assign(results.histograms(question).begin(), results.histograms(question).end());
}

}  // namespace credence::worlds
