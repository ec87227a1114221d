// Takes a stated atom apart into its body, heads and chances, and puts it together again.
#include "strengths/learnables.hpp"

#include <algorithm>
#include <numeric>

#include "credence/rules/logic/arithmetic.hpp"
#include "credence/rules/logic/reader.hpp"
#include "observations.hpp"
#include "tuning.hpp"

namespace credence::fitting {
namespace {

constexpr std::string_view annotated_type = "Annotated";
constexpr std::string_view alternatives_type = "AnnotatedDisjunction";

class LearnableReader {
 public:
  LearnableReader(const logic::Values& values, AtomId stated)
      : values_(values),
        space_(values.space()),
        learnable_{.stated = stated, .parameter = {.key = space_.hash(stated)}} {}

  std::optional<Learnable> read(TruthValue value) && {
    const std::span<const AtomId> parts = space_.children(learnable_.stated);
    const bool is_clause = space_.type(learnable_.stated) == Type::CausalRule && parts.size() == 2;
    const AtomId head = is_clause ? parts[1] : learnable_.stated;
    if (is_clause) learnable_.body = parts[0];
    if (is_clause && is_link(space_, head, alternatives_type)) {
      if (!std::ranges::all_of(space_.children(head), [&](AtomId part) { return is_annotated(part); }))
        return std::nullopt;
      for (const AtomId alternative : space_.children(head)) add_annotated(alternative);
    } else if (is_clause && is_annotated(head)) {
      add_annotated(head);
    } else if (is_prior(value) && space_.type(head) != Type::Equivalence) {
      add_with_prior(head, value);
    }
    if (learnable_.parameter.prior.empty()) return std::nullopt;
    // `t(_)::a ==> b.` is read as a clause that concludes the rate, which it stands for.
    const AtomId first = learnable_.heads.front().atom;
    if (is_clause && learnable_.heads.size() == 1 && space_.children(learnable_.body).empty() &&
        (space_.is_node(first) || logic::is_rule(space_, first))) {
      if (!learnable_.variables.empty() || space_.type(first) == Type::Equivalence)
        throw Error(
            Error::Kind::Input,
            "an Equivalence cannot be fitted, nor a rate for each value of a variable; write it with :-");
      learnable_.body = AtomId::none;
    }
    add_rest();
    return std::move(learnable_);
  }

 private:
  [[nodiscard]] bool is_annotated(AtomId atom) const {
    return is_link(space_, atom, annotated_type) && space_.children(atom).size() == 2;
  }

  void add_annotated(AtomId annotated) {
    const AtomId chance = space_.children(annotated)[0];
    const AtomId head = space_.children(annotated)[1];
    if (logic::is_to_be_fitted(values_, logic::Term::constant(chance)))
      return add_marked(head, space_.children(space_.children(chance)[1]));
    if (!space_.has_variables(chance)) {
      const TruthValue value = logic::value_of_chance(values_, chance);
      if (is_prior(value)) return add_with_prior(head, value);
      learnable_.parameter.mass -= value.strength;
    }
    learnable_.heads.push_back({head, chance});
  }

  void add_marked(AtomId head, std::span<const AtomId> arguments) {
    const std::optional<logic::Number> start = values_.number(arguments[0]);
    // A start of 0 or 1 could never be left.
    add_outcome(head, tuning::open_prior,
                start ? std::clamp(logic::as_double(*start), tuning::first_rest, 1 - tuning::first_rest) : 0);
    learnable_.is_marked = true;
    for (const AtomId argument : arguments.subspan(1)) add_variables_of(argument);
  }

  void add_variables_of(AtomId atom) {
    if (space_.type(atom) == Type::Variable && std::ranges::count(learnable_.variables, atom) == 0)
      learnable_.variables.push_back(atom);
    for (const AtomId part : space_.children(atom)) add_variables_of(part);
  }

  void add_with_prior(AtomId head, TruthValue prior) {
    add_outcome(head, prior.strength * prior.count, prior.strength);
  }

  void add_outcome(AtomId head, double prior, double start) {
    learnable_.heads.push_back({head});
    learnable_.parameter.prior.push_back(prior);
    learnable_.parameter.start.push_back(start);
  }

  void add_rest() {
    Parameter& parameter = learnable_.parameter;
    const auto is_computed = [&](const Learnable::Head& head) {
      return head.fixed_chance != AtomId::none && space_.has_variables(head.fixed_chance);
    };
    if (std::ranges::any_of(learnable_.heads, is_computed))
      throw Error(Error::Kind::Input,
                  "an alternative cannot be fitted beside one whose probability is computed");
    if (parameter.mass < tuning::negligible_rest)
      throw Error(Error::Kind::Input,
                  "the other alternatives leave nothing for the one that is to be fitted");

    const double taken = std::reduce(parameter.start.begin(), parameter.start.end());
    const double left = std::max(0.0, parameter.mass - taken);
    if (learnable_.is_marked && parameter.prior.size() == 1) {
      parameter.prior.push_back(tuning::open_prior);
      parameter.start.push_back(taken > 0 ? std::max(left, tuning::first_rest * taken) : 0);
      return;
    }
    // Stated priors leave the rest its share of their count.
    const double count =
        learnable_.is_marked ? 0 : std::reduce(parameter.prior.begin(), parameter.prior.end()) / taken;
    parameter.prior.push_back(std::max(left * count, tuning::prior_of_rest));
    parameter.start.push_back(std::max(learnable_.is_marked ? 0 : left, tuning::first_rest));
  }

  const logic::Values& values_;
  const AtomSpace& space_;
  Learnable learnable_;
};

AtomId substituted(const logic::Values& values, AtomId atom, std::span<const AtomId> variables,
                   std::span<const AtomId> arguments) {
  const AtomSpace& space = values.space();
  if (const auto found = std::ranges::find(variables, atom); found != variables.end())
    return arguments[found - variables.begin()];
  if (space.is_node(atom) || !space.has_variables(atom)) return atom;
  std::vector<AtomId> parts;
  for (const AtomId part : space.children(atom))
    parts.push_back(substituted(values, part, variables, arguments));
  return values.link(space.type(atom), parts);
}

}  // namespace

std::optional<Learnable> read_learnable(const logic::Values& values, AtomId stated, TruthValue value) {
  return LearnableReader(values, stated).read(value);
}

AtomId clause_with(const logic::Values& values, const Learnable& learnable, std::span<const AtomId> chances) {
  AtomSpace& space = values.space();
  std::vector<AtomId> heads;
  auto next = chances.begin();
  for (const auto [atom, fixed_chance] : learnable.heads) {
    const AtomId chance = fixed_chance != AtomId::none ? fixed_chance : *next++;
    heads.push_back(values.link(space.add_type(annotated_type), std::array{chance, atom}));
  }
  return clause_of(values, learnable,
                   heads.size() == 1 ? heads[0] : values.link(space.add_type(alternatives_type), heads));
}

AtomId clause_of(const logic::Values& values, const Learnable& learnable, AtomId head) {
  return learnable.is_clause() ? values.link(Type::CausalRule, std::array{learnable.body, head}) : head;
}

Learnable instance_of(const logic::Values& values, Learnable learnable, std::span<const AtomId> arguments) {
  if (arguments.empty()) return learnable;
  learnable.body = substituted(values, learnable.body, learnable.variables, arguments);
  for (Learnable::Head& head : learnable.heads)
    head.atom = substituted(values, head.atom, learnable.variables, arguments);
  learnable.variables.clear();
  return learnable;
}

}  // namespace credence::fitting
