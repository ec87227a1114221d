// Gold is what is observed, and what a source says that is certain throughout, unless another such source
// disagrees.
#include "sources/ballots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "credence/atomspace/content_order.hpp"
#include "credence/atomspace/hash.hpp"
#include "credence/atomspace/variables.hpp"
#include "credence/rules/ground/poll.hpp"
#include "credence/rules/logic/reader.hpp"
#include "observations.hpp"

namespace credence::fitting {
namespace {

/// A statement, or an observation.
struct Claim {
  std::uint64_t item = 0;     ///< a hash of its columns
  std::uint64_t subject = 0;  ///< and of all but the last
  AtomId last = AtomId::none;
  std::optional<std::uint32_t> source;
  TruthValue value;
  double freshness = 1;
};

class Gatherer {
 public:
  Gatherer(const logic::Values& values, const RunControl& control)
      : values_(values), space_(values.space()), poll_(control) {}

  AllBallots run(const FitSettings& settings) && {
    std::vector<AtomId> rules;
    const std::map<SourceId, std::uint32_t> numbers = name_sources();
    for (const AtomId atom : stated_atoms(space_, poll_)) {
      poll_.step();
      if (!space_.has_evidence(atom)) continue;
      if (logic::is_rule(space_, atom)) {
        rules.push_back(atom);
        continue;
      }
      for (const sources::AgedStatement& statement : sources::aged_statements(space_, atom)) {
        if (statement.value.known())
          add_claim(atom, numbers.at(statement.source), statement.value, statement.freshness);
      }
    }
    sort_by_content(space_, rules);
    for (const AtomId rule : rules) {
      const std::optional<Seen> seen =
          is_evidence_clause(space_, rule) ? observation_in(space_, rule) : std::nullopt;
      if (seen) add_claim(seen->atom, std::nullopt, {seen->holds ? 1.0 : 0.0, certain});
    }
    for (const Observation& given : settings.given.observations)
      add_claim(given.atom, std::nullopt, {given.holds ? 1.0 : 0.0, certain});

    logic::RuleSet rule_set(values_);
    logic::read_rules(rule_set, rules, *settings.rules, [](AtomId /*rule*/, const std::string& /*why*/) {});
    for (auto& [signature, claims] : claims_) {
      const std::optional<logic::RelationId> relation = rule_set.find(signature);
      add_relation(signature, relation && rule_set[*relation].is_functional, claims);
    }
    std::ranges::sort(all_.relations, {}, [&](const Ballots& one) {
      return std::pair(space_.name(one.signature.head), one.signature.arity);
    });
    std::ranges::sort(all_.warnings, {}, &Warning::message);
    return std::move(all_);
  }

 private:
  /// Each gets the shortest of its names that no other source has.
  std::map<SourceId, std::uint32_t> name_sources() {
    std::map<std::string_view, std::set<std::string_view>> bearers;
    for (const SourceId source : space_.sources()) {
      for (const std::string_view name : sources::names_of(space_.source_info(source)))
        bearers[name].insert(space_.source_info(source).name);
    }
    std::map<SourceId, std::uint32_t> numbers;
    for (const SourceId source : space_.sources()) {
      const std::vector<std::string_view> names = sources::names_of(space_.source_info(source));
      const auto name = std::find_if(names.begin(), names.end() - 1,
                                     [&](std::string_view one) { return bearers[one].size() == 1; });
      if (all_.names.empty() || all_.names.back() != *name) all_.names.emplace_back(*name);
      numbers.emplace(source, all_.names.size() - 1);
    }
    return numbers;
  }

  void add_claim(AtomId atom, std::optional<std::uint32_t> source, TruthValue value, double freshness = 1) {
    const logic::Signature signature = logic::signature_of(space_, atom);
    if (signature.form != logic::Signature::Form::Predicate || has_free_variables(space_, atom)) return;
    Claim claim{.source = source, .value = value, .freshness = freshness};
    for (const AtomId column : logic::columns_of(space_, signature, atom)) {
      claim.last = values_.canonical(column);
      claim.item = mix_hash(claim.subject = claim.item, space_.hash(claim.last));
    }
    claims_[signature].push_back(claim);
  }

  /// Calls `visit` with the claims about each item.
  template <class Visit>
  static void for_each_item(std::span<const Claim> claims, const Visit& visit) {
    for (auto first = claims.begin(), last = first; first != claims.end(); first = last) {
      last = std::find_if(first, claims.end(), [&](const Claim& other) { return other.item != first->item; });
      visit(std::span(first, last));
    }
  }

  /// The value that a certain claim gives its item, if it gives one.
  [[nodiscard]] static std::optional<std::uint32_t> decided_by(const Claim& claim,
                                                               std::optional<std::uint32_t> value) {
    if (claim.value.strength == 1) return value.value_or(sources::Holds);
    return claim.value.strength == 0 && !value ? std::optional<std::uint32_t>(sources::Fails) : std::nullopt;
  }

  void add_relation(const logic::Signature& signature, bool is_functional, std::vector<Claim>& claims) {
    Ballots ballots{signature, is_functional ? Ballots::Kind::Functional : Ballots::Kind::Plain};
    for (Claim& claim : claims) {
      if (is_functional) claim.item = claim.subject;
      if (is_functional) ballots.values.push_back(claim.last);
    }
    const auto order = [&](const Claim& one) {
      return std::tuple(one.item, one.source, space_.hash(one.last), one.value.strength);
    };
    parallel_sort(claims, [&](const Claim& one, const Claim& other) { return order(one) < order(other); });
    sort_by_content(space_, ballots.values);
    std::ranges::sort(ballots.values,
                      [&](AtomId one, AtomId other) { return reads_before(space_, one, other); });
    std::unordered_map<AtomId, std::uint32_t> numbers;
    for (const AtomId value : ballots.values) numbers.try_emplace(value, numbers.size());
    const auto value_of = [&](const Claim& claim) {
      return is_functional ? std::optional(numbers.at(claim.last)) : std::nullopt;
    };
    for (const std::string_view name : sources::plain_value_names) {
      if (!is_functional) ballots.values.push_back(values_.name(name));
    }

    const std::map<std::uint32_t, std::uint32_t> voters = choose_voters(claims, value_of);
    for (const auto& [source, voter] : voters) ballots.sources.push_back(source);
    const auto is_vote = [&](const Claim& claim) { return claim.source && voters.contains(*claim.source); };
    const auto denials = std::ranges::count_if(claims, [&](const Claim& claim) {
      return is_vote(claim) && (is_functional ? claim.value.strength == 0 : claim.value.strength <= 0.5);
    });
    if (!is_functional && denials == 0) ballots.kind = Ballots::Kind::Lists;

    bool has_overlap = false;
    std::vector<Vote> votes;
    for_each_item(claims, [&](std::span<const Claim> about) {
      poll_.step();
      std::optional<std::uint32_t> gold;
      votes.clear();
      for (const Claim& claim : about) {
        if (is_vote(claim)) {
          sources::add_votes(
              votes,
              {voters.at(*claim.source), value_of(claim).value_or(0), claim.value.strength, claim.freshness},
              is_functional, ballots.kind == Ballots::Kind::Lists);
        } else if (!gold) {
          gold = decided_by(claim, value_of(claim));
        }
      }
      if (votes.empty()) return;
      sources::share_votes(votes);
      has_overlap = has_overlap || gold || votes.front().source != votes.back().source;
      ballots.votes.insert(ballots.votes.end(), votes.begin(), votes.end());
      ballots.ends.push_back(ballots.votes.size());
      ballots.gold.push_back(gold);
    });
    if (!has_overlap || ballots.values.size() < 2) return;
    if (is_functional && denials > 0)
      warn(signature,
           fmt::format(
               "{} statements deny a value, which does not say what the true one is; they count for nothing",
               denials));
    if (ballots.kind == Ballots::Kind::Lists && looks_functional(claims))
      warn(signature,
           fmt::format(
               "no source gives a subject two values; if it can have only one, add `:- functional({}).`",
               describe(space_, signature)));
    all_.relations.push_back(std::move(ballots));
  }

  /// The sources that are not gold, each with its number.
  template <class ValueOf>
  [[nodiscard]] static std::map<std::uint32_t, std::uint32_t> choose_voters(std::span<const Claim> claims,
                                                                            const ValueOf& value_of) {
    std::map<std::uint32_t, std::uint32_t> voters;
    for (const Claim& claim : claims) {
      if (claim.source && (claim.value.count != certain || !ground::Strength{claim.value}.is_crisp()))
        voters.try_emplace(*claim.source);
    }
    bool is_gold_torn = false;
    for_each_item(claims, [&](std::span<const Claim> about) {
      std::optional<std::uint32_t> gold;
      for (const Claim& claim : about) {
        const std::optional<std::uint32_t> decided = claim.source && voters.contains(*claim.source)
                                                         ? std::nullopt
                                                         : decided_by(claim, value_of(claim));
        is_gold_torn = is_gold_torn || (gold && decided && gold != decided);
        if (decided) gold = decided;
      }
    });
    if (is_gold_torn || voters.empty()) {
      for (const Claim& claim : claims) {
        if (claim.source) voters.try_emplace(*claim.source);
      }
    }
    for (std::uint32_t next = 0; auto& [source, number] : voters) number = next++;
    return voters;
  }

  /// Whether subjects have several values, but never by one source.
  [[nodiscard]] static bool looks_functional(std::span<const Claim> claims) {
    std::map<std::pair<std::uint64_t, std::optional<std::uint32_t>>, std::uint64_t> by_source;
    std::map<std::uint64_t, std::uint64_t> by_subject;
    bool has_rivals = false;
    for (const Claim& claim : claims) {
      if (by_source.try_emplace({claim.subject, claim.source}, claim.item).first->second != claim.item)
        return false;
      has_rivals =
          by_subject.try_emplace(claim.subject, claim.item).first->second != claim.item || has_rivals;
    }
    return has_rivals;
  }

  void warn(const logic::Signature& signature, const std::string& message) {
    all_.warnings.push_back({fmt::format("in {}, {}", describe(space_, signature), message)});
  }

  const logic::Values& values_;
  const AtomSpace& space_;
  ground::Poll poll_;
  std::map<logic::Signature, std::vector<Claim>> claims_;
  AllBallots all_;
};

}  // namespace

AllBallots gather_ballots(const logic::Values& values, const FitSettings& settings,
                          const RunControl& control) {
  return Gatherer(values, control).run(settings);
}

}  // namespace credence::fitting
