// Connected components by union-find, and the copying of one into a program.
#include "credence/rules/ground/parts.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <boost/property_map/property_map.hpp>
#include <numeric>
#include <unordered_map>

namespace credence::ground {

class Parts::Sets {
 public:
  explicit Sets(std::size_t size) : ranks_(size), parents_(size) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  void join(std::uint32_t first, std::uint32_t second) { sets_.union_set(first, second); }
  [[nodiscard]] std::vector<std::uint32_t> roots() {
    std::vector<std::uint32_t> found(parents_.size());
    for (std::uint32_t item = 0; item < found.size(); ++item) found[item] = sets_.find_set(item);
    return found;
  }

 private:
  template <class Item>
  using Map = boost::iterator_property_map<Item*, boost::typed_identity_property_map<std::uint32_t>>;

  std::vector<std::uint8_t> ranks_;
  std::vector<std::uint32_t> parents_;
  boost::disjoint_sets<Map<std::uint8_t>, Map<std::uint32_t>> sets_{ranks_.data(), parents_.data()};
};

bool Parts::is_fact(const Event& event) const {
  return event.kind == Event::Kind::Any &&
         std::ranges::all_of(program_.derivations_of(event),
                             [](const Derivation& derivation) { return derivation.literal_count == 0; });
}

template <class Visit>
void Parts::for_each_neighbour(const Event& event, const Visit& visit) const {
  if (event.kind == Event::Kind::Outcome) visit(program_.choices[event.first].first_outcome);
  for (const std::uint32_t parent : program_.parents_of(event)) visit(program_.choices[parent].first_outcome);
  for (const Derivation& derivation : program_.derivations_of(event)) {
    poll_.step();
    if (certainty_.is_dead(event, derivation)) continue;
    for (const Literal literal : program_.literals_of(derivation)) {
      if (!certainty_.is_decided(literal.event())) visit(literal.event());
    }
  }
}

/// A strand is a set of events that hang together without their facts; each fact goes with its last
/// reader. A slice is some strands of one part.
std::vector<std::uint32_t> Parts::assign_parts(std::size_t slice_size) {
  const std::vector<std::uint32_t>& relevant = certainty_.relevant();
  const bool may_cut = slice_size > 0 && relevant.size() >= 2 * slice_size && program_.observations.empty() &&
                       program_.tables.empty();
  std::vector<bool> is_shared(may_cut ? program_.events.size() : 0);
  for (std::size_t place = 0; may_cut && place < relevant.size(); ++place)
    is_shared[relevant[place]] = is_fact(program_.events[relevant[place]]);
  Sets sets(relevant.size());
  const auto for_each_pair = [&](bool with_fact, const auto& visit) {
    for (std::uint32_t place = 0; place < relevant.size(); ++place) {
      for_each_neighbour(program_.events[relevant[place]], [&](EventId other) {
        if ((may_cut && is_shared[index_of(other)]) == with_fact) visit(place, local_[index_of(other)]);
      });
    }
  };
  for_each_pair(false, [&](std::uint32_t reader, std::uint32_t other) { sets.join(reader, other); });
  std::vector<std::uint32_t> strands = sets.roots();
  if (may_cut) {
    for_each_pair(true, [&](std::uint32_t reader, std::uint32_t fact) {
      sets.join(reader, fact);
      strands[fact] = strands[reader];
    });
  }
  const std::vector<std::uint32_t> wholes = sets.roots();

  // Each of these is by root.
  std::vector<std::uint32_t> strand_sizes(relevant.size());
  std::vector<std::uint32_t> events_left(relevant.size());
  std::vector<std::uint32_t> part_of_strand(relevant.size());
  for (std::uint32_t place = 0; place < relevant.size(); ++place) {
    ++strand_sizes[strands[place]];
    ++events_left[wholes[place]];
  }
  const Lists strands_of(relevant.size(), [&](const auto& add) {
    for (std::uint32_t place = 0; place < relevant.size(); ++place) {
      if (strand_sizes[place] > 0) add(wholes[place], place);
    }
  });
  for (std::uint32_t whole = 0; whole < relevant.size(); ++whole) {
    const std::size_t first = slices_.size();
    std::size_t filled = 0;
    for (const std::uint32_t strand : strands_of[whole]) {
      if (slices_.size() == first || std::min<std::size_t>(filled, events_left[whole]) >= slice_size) {
        slices_.emplace_back();
        filled = 0;
      }
      part_of_strand[strand] = static_cast<std::uint32_t>(slices_.size() - 1);
      filled += strand_sizes[strand];
      events_left[whole] -= strand_sizes[strand];
    }
    std::ranges::fill(std::span(slices_).subspan(first), slices_.size() - first);
  }
  for (std::uint32_t& strand : strands) strand = part_of_strand[strand];
  return strands;
}

Parts::Parts(const Program& program, std::span<const Literal> questions, Poll poll, std::size_t slice_size)
    : program_(program), questions_(questions), poll_(poll), certainty_(program, questions, poll) {
  const std::vector<std::uint32_t>& relevant = certainty_.relevant();
  if (relevant.empty()) return;

  // Until the parts are known, `local_` holds places in `relevant`.
  local_.resize(program.events.size());
  for (std::uint32_t place = 0; place < relevant.size(); ++place) local_[relevant[place]] = place;
  const std::vector<std::uint32_t> parts = assign_parts(slice_size);
  const std::size_t count = slices_.size();
  const auto places_by_part = [&](std::span<const Literal> literals) {
    return Lists(count, [&](const auto& add) {
      for (std::uint32_t place = 0; place < literals.size(); ++place) {
        const EventId event = literals[place].event();
        if (!certainty_.is_decided(event)) add(parts[local_[index_of(event)]], place);
      }
    });
  };
  question_places_ = places_by_part(questions);
  observation_places_ = places_by_part(program.observations);
  events_ = Lists(count, [&](const auto& add) {
    for (std::uint32_t place = 0; place < relevant.size(); ++place) add(parts[place], relevant[place]);
  });
  for (std::uint32_t part = 0; part < count; ++part) {
    std::uint32_t next = 1;
    for (const std::uint32_t event : events_[part]) local_[event] = next++;
  }
}

class Parts::Builder {
 public:
  Builder(const Parts& parts, Part& part)
      : parts_(parts), whole_(parts.program_), part_(part), own_(part.program) {}

  void build(std::size_t index) {
    members_ = parts_.events_[index];
    part_.slices = parts_.slices_[index];
    reserve(members_);
    for (const std::uint32_t event : members_) copy_event(EventId{event});
    for (const EventId fact : borrowed_) copy_event(fact);
    copy_strengths();
    part_.question_places = parts_.question_places_[index];
    part_.observation_places = parts_.observation_places_[index];
    for (const std::uint32_t place : part_.question_places)
      part_.questions.push_back(local(parts_.questions_[place]));
    for (const std::uint32_t place : part_.observation_places)
      own_.observations.push_back(local(whole_.observations[place]));
  }

 private:
  [[nodiscard]] EventId local(EventId event) {
    const std::uint32_t own = parts_.local_[index_of(event)];
    if (part_.slices == 1 || (own <= members_.size() && members_[own - 1] == index_of(event)))
      return EventId{own};
    const auto [copy, is_new] =
        copies_.try_emplace(event, static_cast<EventId>(members_.size() + borrowed_.size() + 1));
    if (is_new) borrowed_.push_back(event);
    return copy->second;
  }
  [[nodiscard]] Literal local(Literal literal) {
    return Literal(local(literal.event()), literal.is_negated());
  }

  void reserve(std::span<const std::uint32_t> events) {
    std::size_t derivations = 0;
    std::size_t literals = 0;
    for (const std::uint32_t event : events) {
      for (const Derivation& derivation : whole_.derivations_of(whole_.events[event])) {
        ++derivations;
        literals += derivation.literal_count;
      }
    }
    own_.events.reserve(events.size() + 1);
    own_.derivations.reserve(derivations);
    own_.literals.reserve(literals);
    part_.strength_places.reserve(events.size() + 1);
    part_.strength_places.push_back(StrengthId::sure);
  }

  void need(StrengthId strength) {
    if (strength != StrengthId::sure && strength != part_.strength_places.back())
      part_.strength_places.push_back(strength);
  }

  void copy_event(EventId id) {
    const Event& event = whole_[id];
    if (event.kind == Event::Kind::Outcome) {
      const Choice& choice = whole_.choices[event.first];
      if (choice.first_outcome == id) copy_choice(choice);
      if (choice.table == Choice::no_table) need(whole_.strength_of(id));
      own_.events.push_back({event.key, static_cast<std::uint32_t>(own_.choices.size() - 1), 0, event.kind});
      return;
    }
    Event copy{event.key, static_cast<std::uint32_t>(own_.derivations.size()), 0, event.kind};
    for (const Derivation& derivation : whole_.derivations_of(event)) {
      poll_.step();
      if (parts_.certainty_.is_dead(event, derivation)) continue;
      const bool is_sure = event.kind == Event::Kind::Any && whole_.chance_of(derivation) >= 1;
      Derivation kept{static_cast<std::uint32_t>(own_.literals.size()), 0,
                      is_sure ? StrengthId::sure : derivation.strength};
      for (const Literal literal : whole_.literals_of(derivation)) {
        if (parts_.certainty_.is_decided(literal.event())) continue;
        own_.literals.push_back(local(literal));
        ++kept.literal_count;
      }
      need(kept.strength);
      own_.derivations.push_back(kept);
      ++copy.count;
    }
    if (copy.count == 1) copy.kind = Event::Kind::Any;  // a base rate alone is a coin
    own_.events.push_back(copy);
  }

  void copy_choice(Choice choice) {
    choice.first_outcome = local(choice.first_outcome);
    if (choice.table != Choice::no_table) {
      Table& table = own_.tables.emplace_back(whole_.tables[choice.table]);
      for (std::uint32_t& parent : table.parents)
        parent = own_[local(whole_.choices[parent].first_outcome)].first;
      choice.table = static_cast<std::uint32_t>(own_.tables.size() - 1);
      choice.first_strength = StrengthId::sure;
    }
    own_.choices.push_back(choice);
  }

  /// They stay in order, so those of a choice stay consecutive.
  void copy_strengths() {
    std::vector<StrengthId>& places = part_.strength_places;
    if (!std::ranges::is_sorted(places)) std::ranges::sort(places);
    places.erase(std::unique(places.begin(), places.end()), places.end());
    own_.strengths.reserve(places.size());
    for (const StrengthId place : std::span(places).subspan(1)) {
      Strength& strength = own_.strengths.emplace_back(whole_[place]);
      if (strength.shape == 0) continue;
      own_.shapes.push_back(whole_.shapes[strength.shape]);
      strength.shape = static_cast<std::uint32_t>(own_.shapes.size() - 1);
    }
    const auto renumber = [&](StrengthId& strength) {
      if (strength != StrengthId::sure)
        strength = static_cast<StrengthId>(std::ranges::lower_bound(places, strength) - places.begin());
    };
    for (Derivation& derivation : own_.derivations) renumber(derivation.strength);
    for (Choice& choice : own_.choices) renumber(choice.first_strength);
  }

  const Parts& parts_;
  const Program& whole_;
  Part& part_;
  Program& own_;
  Poll poll_ = parts_.poll_;
  std::span<const std::uint32_t> members_;
  std::vector<EventId> borrowed_;  ///< the facts that belong to other slices
  std::unordered_map<EventId, EventId> copies_;
};

Part Parts::operator[](std::size_t index) const {
  Part part;
  Builder(*this, part).build(index);
  return part;
}

}  // namespace credence::ground
