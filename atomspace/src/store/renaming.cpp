// Finds rules that differ only in the names of their variables, by colour refinement.
//
// Variables cannot simply be numbered as they appear, since the order of an unordered link's members depends
// on their names. So each is coloured by the places where it stands, again and again until colours settle.
// Where two still look alike, one is singled out. Once all differ, the colours serve as canonical names.
#include <algorithm>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/atomspace/flat_map.hpp"
#include "credence/atomspace/hash.hpp"
#include "store/parts.hpp"

namespace credence {
namespace {

/// Past this many steps, ties are broken as they come. That can miss a match, but never makes a false one.
constexpr std::size_t step_budget = 200'000;

class Colouring {
 public:
  Colouring(const AtomSpace& space, const TypeRegistry& types, AtomId rule) : space_(space), types_(types) {
    add(rule);
  }

  std::uint64_t canonical_hash() {
    std::size_t colours = 1;
    for (std::size_t steps = 0; colours < variables_.size() && steps < step_budget;
         steps += members_.size()) {
      hash_upwards();
      colour_downwards();
      const std::size_t before = std::exchange(colours, sort_by_colour());
      if (colours == before) {
        single_out(1);
        ++colours;
      }
    }
    sort_by_colour();
    single_out(variables_.size());
    return hash_upwards();
  }

 private:
  /// One distinct atom of the rule. Parts come after their members.
  struct Part {
    AtomId atom;
    std::uint64_t hash;  ///< for a variable, its colour
    std::size_t first = 0;
    std::size_t size = 0;
    std::uint64_t places = 0;
  };

  std::size_t add(AtomId atom) {
    if (const auto found = index_.find(atom); found != index_.end()) return found->second;
    Part part{atom, space_.hash(atom)};
    if (space_.type(atom) == Type::Variable) {
      part.hash = 0;
      variables_.push_back(parts_.size());
    } else if (space_.has_variables(atom)) {
      std::vector<std::size_t> members;
      for (const AtomId child : space_.children(atom)) members.push_back(add(child));
      part.first = members_.size();
      part.size = members.size();
      members_.insert(members_.end(), members.begin(), members.end());
    }
    parts_.push_back(part);
    return index_[atom] = parts_.size() - 1;
  }

  [[nodiscard]] std::uint64_t place_of(const Part& link, std::size_t member) const {
    return types_[space_.type(link.atom)].unordered ? 1 : member + 1;
  }

  std::uint64_t hash_upwards() {
    for (Part& part : parts_) {
      part.places = 0;
      if (part.size == 0) continue;
      std::uint64_t sum = 0;
      for (std::size_t at = 0; at < part.size; ++at) {
        sum += mix_hash(place_of(part, at), parts_[members_[part.first + at]].hash);
      }
      part.hash = mix_hash(types_[space_.type(part.atom)].hash, sum);
    }
    return parts_.back().hash;
  }

  void colour_downwards() {
    for (auto part = parts_.rbegin(); part != parts_.rend(); ++part) {
      for (std::size_t at = 0; at < part->size; ++at) {
        parts_[members_[part->first + at]].places +=
            mix_hash(mix_hash(part->places, part->hash), place_of(*part, at));
      }
    }
    for (const std::size_t variable : variables_) {
      parts_[variable].hash = mix_hash(parts_[variable].hash, parts_[variable].places);
    }
  }

  /// Returns the number of colours.
  std::size_t sort_by_colour() {
    std::sort(variables_.begin(), variables_.end(), [&](std::size_t left, std::size_t right) {
      return std::pair(parts_[left].hash, left) < std::pair(parts_[right].hash, right);
    });
    std::size_t colours = 0;
    for (std::size_t at = 0; at < variables_.size(); ++at) colours += ties_with_next(at) ? 0 : 1;
    return colours;
  }

  [[nodiscard]] bool ties_with_next(std::size_t at) const {
    return at + 1 < variables_.size() && parts_[variables_[at]].hash == parts_[variables_[at + 1]].hash;
  }

  /// Gives up to `count` tied variables colours of their own.
  void single_out(std::size_t count) {
    for (std::size_t at = 0; at < variables_.size() && count > 0; ++at) {
      if (!ties_with_next(at)) continue;
      std::uint64_t& colour = parts_[variables_[at]].hash;
      colour = mix_hash(colour, count--);
    }
  }

  const AtomSpace& space_;
  const TypeRegistry& types_;
  std::vector<Part> parts_;
  std::vector<std::size_t> members_;
  std::vector<std::size_t> variables_;
  FlatMap<AtomId, std::size_t> index_;
};

bool is_rule(const AtomSpace& space, AtomId atom) {
  return is_rule_type(space.type(atom)) && space.has_variables(atom);
}

}  // namespace

AtomId AtomSpace::adopt_rule(AtomId rule) {
  if (!is_rule(*this, rule)) return rule;
  const std::uint64_t key = Colouring(*this, parts_->types, rule).canonical_hash();
  const std::lock_guard guard(parts_->rules_mutex);
  AtomId& chosen = parts_->rules[key];
  if (chosen == AtomId::none || !has_statements(chosen)) chosen = rule;
  return chosen;
}

AtomId AtomSpace::find_rule(AtomId rule) const {
  if (!is_rule(*this, rule)) return rule;
  const std::uint64_t key = Colouring(*this, parts_->types, rule).canonical_hash();
  const std::lock_guard guard(parts_->rules_mutex);
  const auto found = parts_->rules.find(key);
  return found != parts_->rules.end() && has_statements(found->second) ? found->second : rule;
}

}  // namespace credence
