#include "definitions/logic.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <memory_resource>

#include "credence/rules/feasibility.hpp"
#include "definitions/boolean_formula.hpp"
#include "definitions/open_formula.hpp"

namespace credence {
namespace {

/// Reads atoms into one Boolean formula, in which an atom that repeats is one leaf.
class FormulaReader {
 public:
  FormulaReader(const AtomSpace& space, Workshop& workshop) : space_(space), workshop_(workshop) {}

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

  /// Under a quantifier, an implication is the material one.
  Formula read_instance(AtomId atom) {
    if (!is_implication(space_, atom)) return read(atom);
    return gather(Formula::Kind::Or, {read(space_.children(atom)[0], true), read(space_.children(atom)[1])});
  }

  static Formula gather(Formula::Kind kind, std::vector<Formula> members) {
    Formula whole{kind};
    for (Formula& member : members) {
      if (!whole.add(std::move(member))) break;
    }
    return whole;
  }

  [[nodiscard]] std::size_t unknowns() const { return unknowns_; }

  Expression probability(const Formula& formula) {
    if (RelatingLinks* links = workshop_.relating_links(); links != nullptr && leaves_.size() > 1)
      relate_leaves(*links);
    return probability_of(formula, leaves_);
  }

 private:
  /// What a link would have to join to relate two atoms, and the individual that they must both be about.
  using Topic = std::pair<AtomId, AtomId>;

  /// The predicate or class that an atom applies, or else the atom itself.
  [[nodiscard]] Topic topic_within(AtomId atom) const {
    const std::span<const AtomId> parts = space_.children(atom);
    const Type type = space_.type(atom);
    if (parts.size() == 2 && type == Type::Evaluation) return {parts[0], parts[1]};
    if (parts.size() == 2 && (type == Type::Member || type == Type::Inheritance)) return {parts[1], parts[0]};
    return {atom, AtomId::none};
  }

  Formula leaf(AtomId atom, bool is_negated) {
    if (is_comparison(space_, atom))
      return Formula::truth((space_.children(atom)[0] == space_.children(atom)[1]) != is_negated);
    const NodeId node = workshop_.obtain(atom);
    if (node == NodeId::none) {
      ++unknowns_;
      return Formula::truth(false);
    }
    const auto place = static_cast<std::uint32_t>(leaves_.size());
    const std::uint32_t leaf = leaf_of_.try_emplace({atom, AtomId::none}, place).first->second;
    if (leaf == place) {
      leaves_.push_back({premise(node)});
      atoms_.push_back(atom);
    }
    return {Formula::Kind::Leaf, leaf, is_negated};
  }

  void relate_leaves(RelatingLinks& relating) {
    std::pmr::vector<AtomId> individuals(atoms_.size(), AtomId::none, &arena_);
    for (std::uint32_t leaf = 0; leaf < atoms_.size(); ++leaf) {
      const Topic topic = topic_within(atoms_[leaf]);
      leaf_of_.try_emplace(topic, leaf);
      if (topic.second != AtomId::none) individuals.push_back(topic.second);
    }
    std::ranges::sort(individuals);
    for (std::uint32_t first = 0; first < atoms_.size(); ++first) {
      std::map<std::uint64_t, std::pair<AtomId, std::uint32_t>> links;
      for (const auto& [term, individual] :
           {Topic{atoms_[first], AtomId::none}, topic_within(atoms_[first])}) {
        const auto [same, end] = std::equal_range(individuals.begin(), individuals.end(), individual);
        if (end - same < 2) continue;
        for (const AtomId link : relating.from(term)) {
          const auto second = leaf_of_.find({space_.children(link)[1], individual});
          if (second != leaf_of_.end()) links.try_emplace(space_.hash(link), link, second->second);
        }
      }
      for (const auto& [hash, found] : links) relate(first, found.second, found.first);
    }
  }

  void relate(std::uint32_t first, std::uint32_t second, AtomId link) {
    const NodeId node = workshop_.obtain(link);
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
  Workshop& workshop_;
  Leaves leaves_;
  std::array<std::byte, 512>
      buffer_;  ///< enough for a conjunctive question, which may have millions of instances
  std::pmr::monotonic_buffer_resource arena_{buffer_.data(), buffer_.size()};
  std::pmr::vector<AtomId> atoms_{&arena_};  ///< by leaf
  std::pmr::map<Topic, std::uint32_t> leaf_of_{&arena_};
  std::size_t unknowns_ = 0;
};

}  // namespace

std::optional<Defined> define_connective(const AtomSpace& space, Workshop& workshop, AtomId atom) {
  FormulaReader reader(space, workshop);
  const Formula formula = reader.read(atom);
  if (reader.unknowns() == 0)
    return Defined{scalar::id_of<scalar::Connectives>(), reader.probability(formula)};
  if (formula.is(false)) return std::nullopt;
  return Defined{.rule = scalar::id_of<scalar::OrIntroduction>(),
                 .expression = reader.probability(formula),
                 .is_final = false};
}

std::optional<Defined> define_quantifier(const AtomSpace& space, Workshop& workshop, Type quantifier,
                                         std::span<const AtomId> instances) {
  const bool is_universal = quantifier == Type::ForAll;
  FormulaReader reader(space, workshop);
  std::vector<Formula> members;
  for (const AtomId instance : instances) {
    const std::size_t unknowns = reader.unknowns();
    Formula member = reader.read_instance(instance);
    if (is_universal ? reader.unknowns() == unknowns : !member.is(false))
      members.push_back(std::move(member));
  }
  if (members.empty()) return std::nullopt;
  Defined defined{.rule = scalar::id_of<scalar::Quantifiers>(), .is_final = false};
  // One witness proves an Exists, but a ForAll is only as well tested as its instances are many.
  if (is_universal) defined.worth = static_cast<double>(members.size());
  defined.expression = reader.probability(
      FormulaReader::gather(is_universal ? Formula::Kind::And : Formula::Kind::Or, std::move(members)));
  return defined;
}

}  // namespace credence
