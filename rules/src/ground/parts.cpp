// Connected components by union-find, and the copying of one into a program.
#include "credence/rules/ground/parts.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <boost/property_map/property_map.hpp>

namespace credence::ground {

Parts::Parts(const Program& program, std::span<const Literal> questions, Poll poll)
    : program_(program), questions_(questions), poll_(poll), certainty_(program, questions, poll) {
  const std::vector<std::uint32_t>& relevant = certainty_.relevant();
  if (relevant.empty()) return;

  // Until the parts are known, `local_` holds places in `relevant`.
  local_.resize(program.events.size());
  for (std::uint32_t place = 0; place < relevant.size(); ++place) local_[relevant[place]] = place;
  std::vector<std::uint32_t> ranks(relevant.size());
  std::vector<std::uint32_t> parents(relevant.size());
  const auto as_map = [](std::vector<std::uint32_t>& items) {
    return boost::make_iterator_property_map(items.begin(),
                                             boost::typed_identity_property_map<std::uint32_t>());
  };
  boost::disjoint_sets sets(as_map(ranks), as_map(parents));
  for (std::uint32_t place = 0; place < relevant.size(); ++place) sets.make_set(place);
  for (std::uint32_t place = 0; place < relevant.size(); ++place) {
    const Event& event = program.events[relevant[place]];
    const auto join = [&](EventId other) { sets.union_set(place, local_[index_of(other)]); };
    if (event.kind == Event::Kind::Outcome) join(program.choices[event.first].first_outcome);
    for (const std::uint32_t parent : program.parents_of(event)) join(program.choices[parent].first_outcome);
    for (const Derivation& derivation : program.derivations_of(event)) {
      poll.step();
      if (certainty_.is_dead(event, derivation)) continue;
      for (const Literal literal : program.literals_of(derivation)) {
        if (!certainty_.is_decided(literal.event())) join(literal.event());
      }
    }
  }

  std::vector<std::uint32_t> parts(relevant.size());
  std::uint32_t count = 0;
  for (std::uint32_t place = 0; place < relevant.size(); ++place) {
    if (sets.find_set(place) == place) parts[place] = count++;
  }
  for (std::uint32_t place = 0; place < relevant.size(); ++place) parts[place] = parts[sets.find_set(place)];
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
    reserve(parts_.events_[index]);
    for (const std::uint32_t event : parts_.events_[index]) copy_event(EventId{event});
    copy_strengths();
    part_.question_places = parts_.question_places_[index];
    part_.observation_places = parts_.observation_places_[index];
    for (const std::uint32_t place : part_.question_places)
      part_.questions.push_back(local(parts_.questions_[place]));
    for (const std::uint32_t place : part_.observation_places)
      own_.observations.push_back(local(whole_.observations[place]));
  }

 private:
  [[nodiscard]] EventId local(EventId event) const { return EventId{parts_.local_[index_of(event)]}; }
  [[nodiscard]] Literal local(Literal literal) const {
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
};

Part Parts::operator[](std::size_t index) const {
  Part part;
  Builder(*this, part).build(index);
  return part;
}

}  // namespace credence::ground
