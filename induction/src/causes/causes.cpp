// An explanation costs the bits of its causes, and then those of the observations given the causes.
#include "credence/induction/causes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "causes/accounts.hpp"
#include "credence/atomspace/atomese.hpp"
#include "credence/induction/code_length.hpp"

namespace credence {
namespace causes {
namespace {

/// For a fact with neither evidence nor a base rate.
constexpr double unknown_rate = 0.01;
/// What is left for causes that the base does not know, as a share of the likeliest one that it does.
constexpr double least_unexplained = 0.001;
constexpr std::size_t most_accounts = 500;
constexpr std::size_t most_explanations = 1000;

class Explainer {
 public:
  Explainer(AtomSpace& space, std::span<const AtomId> observations,
            const std::function<std::string(AtomId)>& spell)
      : space_(space), spell_(spell) {
    for (const AtomId observation : observations) {
      if (space.has_variables(observation)) refuse(observation, "holds a variable");
      const AtomId denied = denied_by(observation);
      (denied == AtomId::none ? present_ : absent_)
          .insert(denied == AtomId::none ? cause_of(observation) : cause_of(denied));
    }
    for (const Cause& each : absent_) {
      if (present_.contains(each)) refuse(each.atom, "is also denied");
    }
    if (present_.empty()) throw Error(Error::Kind::Input, "there is no observation to explain");
  }

  Learned explain(const RunControl& control) {
    Learned learned{.outcomes = Learned::Outcomes::Rivals};
    for (const Cause& observation : present_) {
      if (const std::optional<StopReason> stop = control.should_stop()) return {.stop = *stop};
      account_for(observation.atom, learned.warnings);
    }
    for (const Cause& observation : absent_) signs_.push_back({accounts(observation.atom), {}});
    for (auto& [causes, data_bits] : explanations_) data_bits = signs_bits(causes);

    std::vector<double> bits;
    for (const auto& [causes, data_bits] : explanations_) bits.push_back(model_bits(causes) + data_bits);
    const std::vector<double> posterior = posterior_of(bits);
    std::map<Cause, double> shares;
    for (const auto& [causes, data_bits] : explanations_) {
      std::vector<std::string> names;
      for (const Cause& cause : causes) {
        names.push_back(spell_(cause.atom));
        shares[cause] += posterior[learned.models.size()];
      }
      std::ranges::sort(names);
      const std::string description = fmt::to_string(fmt::join(names, " and "));
      learned.models.push_back({causes.empty() ? "unexplained" : description, model_bits(causes), data_bits});
    }
    learned.models = rank_models(std::move(learned.models));
    for (const auto& [cause, share] : shares) {
      learned.predictions.push_back({spell_(cause.atom), std::min(share, 1.0)});
      // A cause that has evidence of its own would count it twice.
      if (space_.has_variables(cause.atom) || space_.has_evidence(cause.atom)) continue;
      learned.atoms.push_back({to_atomese(space_, cause.atom), {std::min(share, 1.0), least_count_}});
    }
    std::ranges::sort(learned.predictions, {}, [](const Prediction& each) {
      return std::pair(-each.probability, std::string_view(each.item));
    });
    return learned;
  }

 private:
  /// Ordered by content, so that no sum depends on the order of ids.
  struct Cause {
    std::uint64_t hash;
    AtomId atom;

    friend std::strong_ordering operator<=>(const Cause& one, const Cause& other) {
      return std::pair(one.hash, one.atom) <=> std::pair(other.hash, other.atom);
    }
    friend bool operator==(const Cause&, const Cause&) = default;
  };
  using Causes = std::set<Cause>;
  /// The data bits of each set of causes.
  using Explanations = std::map<Causes, double>;

  struct Sign {
    Explanations ways;
    std::optional<double> unexplained_bits;  ///< none for a sign that is absent
  };

  [[noreturn]] void refuse(AtomId observation, std::string_view fault) const {
    throw Error(Error::Kind::Input, fmt::format("the observation {} {}", spell_(observation), fault));
  }

  [[nodiscard]] Cause cause_of(AtomId atom) const { return {space_.hash(atom), atom}; }

  [[nodiscard]] AtomId denied_by(AtomId atom) const {
    return space_.type(atom) == Type::Not && space_.children(atom).size() == 1 ? space_.children(atom)[0]
                                                                               : AtomId::none;
  }

  [[nodiscard]] std::optional<double> strength_of(AtomId atom) const {
    if (atom == AtomId::none || !space_.has_evidence(atom)) return {};
    return space_.evidence(atom).strength;
  }

  [[nodiscard]] double prior_of(AtomId fact) const {
    if (absent_.contains(cause_of(fact))) return 0;
    if (present_.contains(cause_of(fact))) return 1;
    if (const std::optional<double> own = strength_of(fact)) return *own;
    if (const AtomId denied = denied_by(fact); denied != AtomId::none) return 1 - prior_of(denied);
    return strength_of(property_of(space_, fact)).value_or(unknown_rate);
  }

  [[nodiscard]] double model_bits(const Causes& causes) const {
    double bits = 0;
    for (const Cause& cause : causes) bits -= std::log2(prior_of(cause.atom));
    return bits;
  }

  static void add(Explanations& all, Causes causes, double data_bits) {
    double& bits = all.emplace(std::move(causes), data_bits).first->second;
    bits = std::min(bits, data_bits);
  }

  void keep_best(Explanations& all, std::size_t most) const {
    std::vector<std::pair<double, Explanations::iterator>> ranked;
    for (auto each = all.begin(); each != all.end(); ++each)
      ranked.emplace_back(model_bits(each->first) + each->second, each);
    std::ranges::stable_sort(ranked, {}, [](const auto& each) { return each.first; });
    for (std::size_t rank = 0; rank < ranked.size(); ++rank) {
      if (rank >= most || ranked[rank].first == impossible_bits) all.erase(ranked[rank].second);
    }
  }

  /// For each set of conditions, its strongest rule. Observations do not explain one another.
  Explanations accounts(AtomId observation) {
    Explanations found;
    for (const Account& account : accounts_for(space_, observation)) {
      Causes causes;
      for (const AtomId condition : account.conditions) {
        if (!present_.contains(cause_of(condition))) causes.insert(cause_of(condition));
      }
      if (causes.empty()) continue;
      add(found, std::move(causes), -std::log2(account.rule.strength));
      least_count_ = std::min(least_count_, account.rule.count);
    }
    keep_best(found, most_accounts);
    return found;
  }

  /// What the observation's base rate leaves once the known causes have had their share.
  [[nodiscard]] double unexplained_bits(AtomId observation, const Explanations& known) const {
    double explained = 0;
    double likeliest = 0;
    for (const auto& [causes, data_bits] : known) {
      const double share = std::exp2(-model_bits(causes) - data_bits);
      explained += share;
      likeliest = std::max(likeliest, share);
    }
    // A strength of 1 restates the observation, and is no base rate.
    const double rate =
        strength_of(space_.is_node(observation) ? observation : property_of(space_, observation)).value_or(0);
    return -std::log2(std::max(rate < 1 ? rate - explained : 0,
                               known.empty() ? unknown_rate : least_unexplained * likeliest));
  }

  void account_for(AtomId observation, std::vector<Warning>& warnings) {
    Explanations ways = accounts(observation);
    if (ways.empty()) warnings.push_back({fmt::format("no rule accounts for {}", spell_(observation))});
    const double otherwise = unexplained_bits(observation, ways);
    signs_.push_back({ways, otherwise});
    ways[{}] = otherwise;
    Explanations longer;
    for (const auto& [before, bits_before] : explanations_) {
      for (const auto& [conditions, bits] : ways) {
        Causes causes = before;
        causes.insert(conditions.begin(), conditions.end());
        add(longer, std::move(causes), bits_before + bits);
      }
    }
    keep_best(longer, most_explanations);
    explanations_ = std::move(longer);
  }

  /// The rules that the causes set off work or fail independently.
  [[nodiscard]] double signs_bits(const Causes& causes) const {
    double bits = 0;
    for (const auto& [ways, otherwise] : signs_) {
      double all_fail = 1;
      for (const auto& [conditions, way_bits] : ways) {
        if (std::ranges::includes(causes, conditions)) all_fail *= 1 - std::exp2(-way_bits);
      }
      bits += !otherwise ? -std::log2(all_fail) : all_fail < 1 ? -std::log2(1 - all_fail) : *otherwise;
    }
    return bits;
  }

  AtomSpace& space_;
  const std::function<std::string(AtomId)>& spell_;
  Causes present_;
  Causes absent_;
  std::vector<Sign> signs_;
  Explanations explanations_{{Causes{}, 0.0}};
  double least_count_ = certain;  ///< among the rules used
};

}  // namespace
}  // namespace causes

Learned learn_causes(AtomSpace& space, std::span<const AtomId> observations,
                     const std::function<std::string(AtomId)>& spell, const RunControl& control) {
  return causes::Explainer(space, observations, spell).explain(control);
}

}  // namespace credence
