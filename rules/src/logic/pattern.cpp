// A lookup starts at the known part that the fewest links hold, and climbs the incoming lists to the root.
#include "credence/rules/logic/pattern.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>

#include "credence/atomspace/parallel.hpp"
#include "logic/term_reader.hpp"

namespace credence::logic {
namespace {

/// In an unordered link, puts first the members that fail soonest: constants, then links, then variables.
void put_selective_first(const AtomSpace& space, Term& term) {
  for (Term& part : term.parts) put_selective_first(space, part);
  if (term.parts.empty() || !space.is_unordered(term.type)) return;
  std::ranges::stable_sort(
      term.parts, {}, [](const Term& part) { return std::pair(!part.is_constant(), part.is_variable()); });
}

class CandidateWalk {
 public:
  CandidateWalk(const AtomSpace& space, const Lookup& lookup, const std::function<void(AtomId)>& visit)
      : space_(space), lookup_(lookup), visit_(visit) {}

  void run() {
    const Term& root = lookup_.term;
    if (const AtomId atom = value_of(root); atom != AtomId::none) return offer(atom);
    if (root.is_variable()) {
      for (std::uint32_t id = 1; id < space_.id_limit(); ++id) {
        if (space_.type(AtomId{id}) != Type::none) offer(AtomId{id});
      }
      return;
    }
    boost::container::small_vector<AtomId, 4> parts;
    for (const Term& part : root.parts) parts.push_back(value_of(part));
    if (!lookup_.is_open && std::ranges::count(parts, AtomId::none) == 0) {
      const AtomId link = space_.find_link(root.type, {parts.data(), parts.size()});
      if (link != AtomId::none) offer(link);
      return;
    }
    find_anchors(root, {});
    if (!anchors_.empty()) {
      const Anchor& anchor = least_held();
      return climb(anchor.atom, {anchor.path.data(), anchor.path.size()});
    }
    for (const AtomId link : space_.atoms_of_type(root.type)) {
      if (fits(root, link)) offer(link);
    }
  }

 private:
  /// A place in a link of the term.
  struct Place {
    const Term* link;
    std::size_t part;
  };
  using Path = boost::container::small_vector<Place, 2>;
  struct Anchor {
    AtomId atom;
    Path path;  ///< from the root down
  };

  [[nodiscard]] AtomId value_of(const Term& term) const {
    if (term.is_constant()) return term.atom();
    return term.is_variable() && term.id < lookup_.registers.size() ? lookup_.registers[term.id]
                                                                    : AtomId::none;
  }

  [[nodiscard]] bool fits(const Term& link, AtomId atom) const {
    if (space_.type(atom) != link.type || space_.is_node(atom)) return false;
    const std::size_t arity = space_.children(atom).size();
    return lookup_.is_open && &link == &lookup_.term ? arity >= link.parts.size()
                                                     : arity == link.parts.size();
  }

  /// For an ordered link that fits.
  [[nodiscard]] bool holds_anchors(const Term& link, AtomId atom) const {
    return std::ranges::equal(link.parts, space_.children(atom).first(link.parts.size()),
                              [&](const Term& part, AtomId child) {
                                const AtomId wanted = value_of(part);
                                return wanted == AtomId::none || wanted == child;
                              });
  }

  void offer(AtomId atom) const {
    if (space_.tier(atom) <= lookup_.deepest) visit_(atom);
  }

  void find_anchors(const Term& link, Path path) {
    path.push_back({&link, 0});
    for (const Term& part : link.parts) {
      if (const AtomId atom = value_of(part); atom != AtomId::none) anchors_.push_back({atom, path});
      if (!part.parts.empty()) find_anchors(part, path);
      ++path.back().part;
    }
  }

  /// Calls `visit` while it agrees, for the links that may hold the atom in that place.
  template <class Visit>
  bool each_holder(AtomId atom, Place place, const Visit& visit) const {
    const bool is_unordered = space_.is_unordered(place.link->type);
    for (const Side side : {Side::First, Side::Later}) {
      if (!is_unordered && (place.part == 0) != (side == Side::First)) continue;
      for (const Tier tier : {Tier::Stated, Tier::Derived}) {
        if (tier <= lookup_.deepest && !std::ranges::all_of(space_.incoming(atom, side, tier), visit))
          return false;
      }
    }
    return true;
  }

  /// The lists keep no lengths, so they race, which costs a few times the shortest. Later anchors go first,
  /// since an argument is rarely held by as many links as its predicate.
  [[nodiscard]] const Anchor& least_held() const {
    for (std::size_t limit = 16; anchors_.size() > 1; limit *= 4) {
      for (auto anchor = anchors_.rbegin(); anchor != anchors_.rend(); ++anchor) {
        std::size_t length = 0;
        if (each_holder(anchor->atom, anchor->path.back(), [&](AtomId /*link*/) { return ++length < limit; }))
          return *anchor;
      }
    }
    return anchors_.front();
  }

  void climb(AtomId atom, std::span<const Place> path) const {
    const Place place = path.back();
    const bool is_unordered = space_.is_unordered(place.link->type);
    each_holder(atom, place, [&](AtomId link) {
      if (fits(*place.link, link) &&
          (is_unordered || (space_.children(link)[place.part] == atom && holds_anchors(*place.link, link))))
        path.size() == 1 ? visit_(link) : climb(link, path.first(path.size() - 1));
      return true;
    });
  }

  const AtomSpace& space_;
  const Lookup& lookup_;
  const std::function<void(AtomId)>& visit_;
  boost::container::small_vector<Anchor, 2> anchors_;
};

}  // namespace

Pattern read_pattern(const Values& values, AtomId atom) {
  TermReader reader(values, TermReader::Spelling::AsWritten);
  Pattern pattern{reader.data(atom)};
  put_selective_first(values.space(), pattern.term);
  for (const PatternVariable& variable : reader.variables()) pattern.variables.push_back(variable.atom);
  return pattern;
}

void visit_candidates(const AtomSpace& space, const Lookup& lookup,
                      const std::function<void(AtomId)>& visit) {
  CandidateWalk(space, lookup, visit).run();
}

std::vector<AtomId> candidates(const AtomSpace& space, const Lookup& lookup,
                               const std::function<bool(AtomId)>& keeps) {
  std::vector<std::pair<std::uint64_t, AtomId>> keyed;
  const auto add = [&](AtomId atom) {
    if (keeps(atom)) keyed.emplace_back(space.hash(atom), atom);
  };
  visit_candidates(space, lookup, std::cref(add));
  if (keyed.size() > 1) parallel_sort(keyed);
  std::vector<AtomId> atoms;
  atoms.reserve(keyed.size());
  for (const auto& [hash, atom] : keyed) {
    if (atoms.empty() || atoms.back() != atom) atoms.push_back(atom);
  }
  return atoms;
}

}  // namespace credence::logic
