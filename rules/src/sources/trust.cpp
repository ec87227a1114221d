// Reads the atoms of trust into a model for each relation, and turns statements into its votes.
#include "credence/rules/sources/trust.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <unordered_set>

#include "credence/atomspace/content_order.hpp"

namespace credence::sources {
namespace {

/// Keeps the products and ratios of very old votes finite.
constexpr double least_freshness = 1e-100;

/// Sources may disagree however sure each is said to be, so no figure and no answer reaches 0 or 1.
double short_of_certain(double probability) {
  constexpr double margin = 1e-12;
  return std::clamp(probability, margin, 1 - margin);
}

std::vector<AtomId> stated_links(const AtomSpace& space, std::string_view type_name) {
  std::vector<AtomId> links;
  if (const std::optional<Type> type = space.find_type(type_name)) {
    std::ranges::copy_if(space.atoms_of_type(*type), std::back_inserter(links),
                         [&](AtomId atom) { return space.has_evidence(atom) && !space.has_variables(atom); });
  }
  std::ranges::sort(links, [&](AtomId first, AtomId second) { return reads_before(space, first, second); });
  return links;
}

}  // namespace

std::vector<std::string_view> names_of(const Source& source) {
  const std::string_view name = source.name;
  std::vector<std::string_view> names;
  for (std::size_t at = name.size(); (name.starts_with('/') || name.starts_with(".../")) && at-- > 1;) {
    if (name[at - 1] == '/') names.push_back(name.substr(at));
  }
  names.push_back(name);
  return names;
}

std::vector<AgedStatement> aged_statements(const AtomSpace& space, AtomId atom) {
  std::vector<AgedStatement> aged;
  for (const Statement& statement : space.statements(atom)) aged.push_back({statement});
  const auto can_age = [](const Statement& one) {
    return one.time != Time::none && one.value.known() && one.value.count != certain;
  };
  if (std::ranges::none_of(aged, can_age)) return aged;

  const auto key_of = [](const Statement& one) {
    return std::tuple(one.source, one.line, one.time, one.value.strength);
  };
  std::map<decltype(key_of({})), double> stated_counts;
  space.visit_statements(atom,
                         [&](AtomId /*atom*/, const Statement& stated, std::span<const float> /*bins*/) {
                           double& count = stated_counts[key_of(stated)];
                           count = std::max(count, stated.value.count);
                         });
  for (AgedStatement& one : aged) {
    if (can_age(one))
      one.freshness = std::max(one.value.count / stated_counts.at(key_of(one)), least_freshness);
  }
  return aged;
}

void add_votes(std::vector<Vote>& votes, Vote stated, bool is_functional, bool counts_silence) {
  if (!is_functional) stated.value = Holds;
  if (stated.weight > 0) votes.push_back(stated);
  if (stated.weight < 1 && !is_functional && !counts_silence)
    votes.push_back({stated.source, Fails, 1 - stated.weight, stated.freshness});
}

struct Trust::Stated {
  std::map<std::string_view, AtomId> reliabilities;
  AtomId newcomer = AtomId::none;
  double dependence = 0;
  std::vector<AtomId> prevalences;
  std::map<std::string_view, std::vector<AtomId>> cells;  ///< by source
};

Trust::Trust(const logic::Values& values) : values_(values), space_(values.space()) {
  for (const auto& [signature, stated] : read_atoms()) {
    const Relation& relation = relations_.emplace(signature, relation_of(stated)).first->second;
    if (relation.rated == 0 && !stated.reliabilities.empty())
      unmatched_.push_back(stated.reliabilities.begin()->second);
  }
}

std::map<logic::Signature, Trust::Stated> Trust::read_atoms() const {
  std::map<logic::Signature, Stated> all;
  const auto signature_at = [&](AtomId link, std::size_t size, std::size_t place) {
    const std::span<const AtomId> parts = space_.children(link);
    return parts.size() == size ? logic::signature_indicated_by(values_, logic::Term::constant(parts[place]))
                                : std::nullopt;
  };
  for (const AtomId link : stated_links(space_, reliability_type)) {
    if (const auto signature = signature_at(link, 1, 0)) all[*signature].newcomer = link;
    if (const auto signature = signature_at(link, 2, 1))
      all[*signature].reliabilities[space_.name(space_.children(link)[0])] = link;
  }
  for (const AtomId link : stated_links(space_, prevalence_type)) {
    if (const auto signature = signature_at(link, 2, 0); signature && all.contains(*signature))
      all[*signature].prevalences.push_back(link);
  }
  for (const AtomId link : stated_links(space_, confusion_type)) {
    if (const auto signature = signature_at(link, 4, 1); signature && all.contains(*signature))
      all[*signature].cells[space_.name(space_.children(link)[0])].push_back(link);
  }
  for (const AtomId link : stated_links(space_, dependence_type)) {
    if (const auto signature = signature_at(link, 1, 0); signature && all.contains(*signature))
      all[*signature].dependence = space_.evidence(link).strength;
  }
  return all;
}

Trust::Relation Trust::relation_of(const Stated& stated) const {
  Relation relation;
  ConfusionModel& model = relation.model;
  model.dependence = stated.dependence;
  const auto value_at = [&](AtomId link, std::size_t place) {
    return values_.canonical(space_.children(link)[place]);
  };
  const auto is_plain_value = [&](AtomId link) {
    return std::ranges::count(plain_value_names, space_.name(value_at(link, 1))) > 0;
  };
  // The values of a plain relation have fixed numbers, and one of them gives the other's prevalence.
  if (!stated.prevalences.empty() && std::ranges::all_of(stated.prevalences, is_plain_value)) {
    for (const std::string_view name : plain_value_names)
      relation.values.try_emplace(values_.name(name), relation.values.size());
    model.prevalence.assign(2, short_of_certain(1 - space_.evidence(stated.prevalences[0]).strength));
  }
  for (const AtomId link : stated.prevalences) {
    const std::uint32_t value =
        relation.values.try_emplace(value_at(link, 1), relation.values.size()).first->second;
    model.prevalence.resize(relation.values.size());
    model.prevalence[value] = short_of_certain(space_.evidence(link).strength);
  }

  const std::size_t size = model.prevalence.size();
  bool counts_silence = false;
  const auto add_rated = [&](AtomId rating) -> Voter& {
    relation.ratings.push_back(rating);
    const TruthValue value = space_.evidence(rating);
    return model.voters.emplace_back(Voter{{short_of_certain(value.strength), value.count}, {}});
  };
  const auto add_voter = [&](std::string_view name) {
    Voter& voter = add_rated(stated.reliabilities.at(name));
    const auto cells = stated.cells.find(name);
    if (cells == stated.cells.end() || !model.is_tabled() || size < 2) return;
    voter.log_table.assign(size * size,
                           std::log((1 - voter.reliability.strength) / static_cast<double>(size - 1)));
    for (std::size_t value = 0; value < size; ++value)
      voter.log_table[value * size + value] = std::log(voter.reliability.strength);
    for (const AtomId cell : cells->second) {
      const auto truth = relation.values.find(value_at(cell, 2));
      const auto said = relation.values.find(value_at(cell, 3));
      const bool is_silence =
          size == 2 && said == relation.values.end() && space_.name(value_at(cell, 3)) == silence_name;
      if (truth == relation.values.end() || (said == relation.values.end() && !is_silence)) continue;
      counts_silence = counts_silence || is_silence;
      voter.log_table[truth->second * size + (is_silence ? std::uint32_t{Fails} : said->second)] =
          std::log(short_of_certain(space_.evidence(cell).strength));
    }
  };

  // Only the sources that the base has are voters, so one that is gone is not taken to be silent.
  std::map<std::string_view, std::uint32_t> numbers;
  std::vector<SourceId> unrated;
  for (const SourceId source : space_.sources()) {
    const std::vector<std::string_view> names = names_of(space_.source_info(source));
    const auto name = std::find_if(names.rbegin(), names.rend(),
                                   [&](std::string_view one) { return stated.reliabilities.contains(one); });
    if (name == names.rend()) {
      unrated.push_back(source);
      continue;
    }
    const auto [number, is_new] = numbers.try_emplace(*name, model.voters.size());
    if (is_new) add_voter(*name);
    relation.voters[source] = number->second;
  }
  relation.rated = model.voters.size();
  for (const SourceId source : stated.newcomer != AtomId::none ? unrated : std::vector<SourceId>()) {
    relation.voters[source] = static_cast<std::uint32_t>(model.voters.size());
    add_rated(stated.newcomer);
  }
  if (counts_silence) model.count_silence();
  return relation;
}

std::vector<logic::Signature> Trust::relations() const {
  std::vector<logic::Signature> signatures;
  for (const auto& [signature, relation] : relations_) signatures.push_back(signature);
  std::ranges::sort(signatures, {},
                    [&](const logic::Signature& one) { return std::pair(space_.hash(one.head), one.arity); });
  return signatures;
}

std::vector<AtomId> Trust::ratings_of(std::span<const AtomId> facts) const {
  const Relation& relation = relations_.at(logic::signature_of(space_, facts.front()));
  std::vector<AtomId> ratings;
  std::unordered_set<AtomId> listed;
  for (const AtomId fact : facts) {
    for (const Statement& statement : space_.statements(fact)) {
      const auto voter = relation.voters.find(statement.source);
      if (voter != relation.voters.end() && listed.insert(relation.ratings[voter->second]).second)
        ratings.push_back(relation.ratings[voter->second]);
    }
  }
  return ratings;
}

std::optional<std::vector<TruthValue>> Trust::weigh(std::span<const AtomId> facts, bool is_functional) const {
  const logic::Signature signature = logic::signature_of(space_, facts.front());
  const auto found = relations_.find(signature);
  if (found == relations_.end()) return std::nullopt;
  const auto& [model, known_values, voters, ratings, rated] = found->second;

  std::vector<Vote> votes;
  std::vector<std::uint32_t> values;
  auto next_value = static_cast<std::uint32_t>(known_values.size());
  for (const AtomId& fact : facts) {
    std::uint32_t value = Holds;
    if (is_functional) {
      const auto known =
          known_values.find(values_.canonical(logic::columns_of(space_, signature, fact).back()));
      value = known != known_values.end() ? known->second : next_value++;
    }
    values.push_back(value);
    for (const AgedStatement& statement : aged_statements(space_, fact)) {
      const auto voter = voters.find(statement.source);
      const bool is_rated = voter != voters.end() && voter->second < rated;
      if (voter == voters.end() || (!is_rated && statement.value.count == certain)) return std::nullopt;
      add_votes(votes, {voter->second, value, statement.value.strength, statement.freshness}, is_functional,
                !model.log_silence.empty());
    }
  }
  share_votes(votes);
  std::vector<Candidate> candidates;
  model.weigh(votes, candidates);

  // To first order, each vote adds the variance of its source's log-odds.
  const double latest = freshness_of(votes);
  double variance = 0;
  for (const Vote& vote : votes) {
    const auto [reliability, count] = model.voters[vote.source].reliability;
    variance += std::pow(vote.count() / latest, 2) / (count * reliability * (1 - reliability));
  }
  std::vector<TruthValue> weighed;
  for (const std::uint32_t value : values) {
    const auto candidate = std::ranges::find(candidates, value, &Candidate::value);
    if (candidate == candidates.end() || votes.empty()) {
      weighed.push_back(space_.evidence(facts[weighed.size()]));
      continue;
    }
    const double strength = short_of_certain(candidate->probability);
    weighed.push_back({strength, latest * std::max(1.0, 1 / (strength * (1 - strength) * variance))});
  }
  return weighed;
}

}  // namespace credence::sources
