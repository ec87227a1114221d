#include "definitions/connectives.hpp"

#include <algorithm>
#include <map>

#include "credence/rules/feasibility.hpp"
#include "definitions/boolean_formula.hpp"

namespace credence {
namespace {

/// Reads atoms into one Boolean formula, in which an atom that repeats is one leaf.
class FormulaReader {
 public:
  FormulaReader(const AtomSpace& space, DefinitionContext& context) : space_(space), context_(context) {}

  /// A literal that is unknown reads as false, so the formula is a lower bound unless there are no
  /// `unknowns()`.
  Formula read(AtomId atom, bool is_negated = false) {
    const Type type = space_.type(atom);
    if (!is_connective(space_, atom) || (type != Type::Not && space_.has_evidence(atom)))
      return leaf(atom, is_negated);
    if (type == Type::Not) return read(space_.children(atom)[0], !is_negated);
    Formula whole{(type == Type::And) != is_negated ? Formula::Kind::And : Formula::Kind::Or};
    whole.members.reserve(space_.children(atom).size());
    // Every member is read, and so asked for, even once the formula is decided.
    for (bool is_open = true; const AtomId member : space_.children(atom)) {
      Formula part = read(member, is_negated);
      is_open = is_open && whole.add(std::move(part));
    }
    return whole;
  }

  [[nodiscard]] std::size_t unknowns() const { return unknowns_; }

  std::optional<Expression> probability(const Formula& formula) {
    if (RelatingLinks* links = context_.relating_links(); links != nullptr && leaves_.size() > 1)
      relate_leaves(*links);
    return probability_of(formula, leaves_);
  }

 private:
  Formula leaf(AtomId atom, bool is_negated) {
    const NodeId node = context_.obtain(atom);
    if (node == NodeId::none) {
      ++unknowns_;
      return Formula::truth(false);
    }
    const auto place = static_cast<std::uint32_t>(leaves_.size());
    const std::uint32_t leaf = leaf_of_.try_emplace(atom, place).first->second;
    if (leaf == place) {
      leaves_.push_back({premise(node)});
      atoms_.push_back(atom);
    }
    return {Formula::Kind::Leaf, leaf, is_negated};
  }

  void relate_leaves(RelatingLinks& relating) {
    for (std::uint32_t first = 0; first < atoms_.size(); ++first) {
      std::map<std::uint64_t, std::pair<AtomId, std::uint32_t>> links;
      for (const AtomId link : relating.from(atoms_[first])) {
        const auto second = leaf_of_.find(space_.children(link)[1]);
        if (second != leaf_of_.end()) links.try_emplace(space_.hash(link), link, second->second);
      }
      for (const auto& [hash, found] : links) relate(first, found.second, found.first);
    }
  }

  void relate(std::uint32_t first, std::uint32_t second, AtomId link) {
    const NodeId node = context_.obtain(link);
    std::vector<Leaf::Relation>& relations = leaves_[first].relations;
    if (node == NodeId::none || first == second ||
        std::ranges::count(relations, second, &Leaf::Relation::other) > 0)
      return;
    const Expression& a = leaves_[first].value;
    const Expression& b = leaves_[second].value;
    const Expression either = combine(Operator::Sum, {a, b});
    const Expression told =
        is_conditional(space_.type(link))
            ? combine(Operator::Product, {a, premise(node)})
            : combine(Operator::Ratio, {combine(Operator::Product, {either, premise(node)}),
                                        combine(Operator::Sum, {constant(1), premise(node)})});
    const Expression least = combine(Operator::Difference, {either, constant(1)});
    const Expression both = combine(Operator::Minimum, {combine(Operator::Maximum, {told, least}), a, b});
    relations.push_back({second, both});
    leaves_[second].relations.push_back({first, both});
  }

  const AtomSpace& space_;
  DefinitionContext& context_;
  Leaves leaves_;
  std::vector<AtomId> atoms_;  ///< by leaf
  std::map<AtomId, std::uint32_t> leaf_of_;
  std::size_t unknowns_ = 0;
};

}  // namespace

std::optional<Defined> define_connective(const AtomSpace& space, DefinitionContext& context, AtomId atom) {
  FormulaReader reader(space, context);
  const Formula formula = reader.read(atom);
  const bool is_whole = reader.unknowns() == 0;
  std::optional<Expression> expression =
      is_whole || !formula.is(false) ? reader.probability(formula) : std::nullopt;
  if (!expression) return std::nullopt;
  return Defined{
      .rule = is_whole ? scalar::id_of<scalar::Connectives>() : scalar::id_of<scalar::OrIntroduction>(),
      .expression = *std::move(expression),
      .is_final = is_whole};
}

}  // namespace credence
