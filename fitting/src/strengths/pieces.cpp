// Two rounds of `ground::Parts`: one of the whole program, and one of each distinct way in which a part was
// seen.
#include "strengths/pieces.hpp"

#include <algorithm>
#include <bit>
#include <boost/container_hash/hash.hpp>
#include <map>
#include <unordered_map>

#include "credence/rules/ground/parts.hpp"
#include "credence/rules/ground/schedule.hpp"

namespace credence::fitting {
namespace {

using ground::Literal;
using Words = std::vector<std::uint64_t>;

std::uint64_t word_of(Literal literal) {
  return 2 * index_of(literal.event()) + (literal.is_negated() ? 1 : 0);
}

/// All of a program that its probabilities depend on.
Words content_of(const ground::Program& program) {
  Words words;
  const auto add = [&](auto... numbers) { (words.push_back(static_cast<std::uint64_t>(numbers)), ...); };
  add(program.events.size(), program.derivations.size(), program.strengths.size(), program.choices.size(),
      program.observations.size());
  for (const ground::Event& event : program.events) add(event.kind, event.first, event.count);
  for (const ground::Derivation& one : program.derivations) add(one.literal_count, one.strength);
  for (const ground::Strength& one : program.strengths)
    add(one.key, std::bit_cast<std::uint64_t>(one.value.strength));
  for (const ground::Choice& one : program.choices)
    add(one.first_outcome, one.size, one.first_strength, one.table);
  for (const Literal literal : program.observations) add(word_of(literal));
  for (const Literal literal : program.literals) add(word_of(literal));
  for (const ground::Table& table : program.tables) {
    for (const std::uint32_t parent : table.parents) add(parent);
    for (const double chance : table.rows) add(std::bit_cast<std::uint64_t>(chance));
  }
  return words;
}

/// Numbers distinct keys in the order in which they come.
class Numbering {
 public:
  /// The number, and whether it is new.
  std::pair<std::size_t, bool> of(Words key) {
    const auto [entry, is_new] = numbers_.try_emplace(std::move(key), numbers_.size());
    return {entry->second, is_new};
  }

 private:
  std::unordered_map<Words, std::size_t, boost::hash<Words>> numbers_;
};

/// The one event for all violations would join all that they read. Each becomes an observation of its own.
std::vector<Literal> separate_violations(ground::Program& program) {
  std::vector<Literal> constraints;
  for (const Literal observation : std::exchange(program.observations, {})) {
    const ground::Event violation = program[observation.event()];
    if (!observation.is_negated() || violation.kind != ground::Event::Kind::Any) {
      constraints.push_back(observation);
      continue;
    }
    for (std::uint32_t place = 0; place < violation.count; ++place) {
      constraints.emplace_back(static_cast<ground::EventId>(program.events.size()), true);
      program.events.push_back({violation.key + place + 1, violation.first + place, 1});
    }
  }
  return constraints;
}

/// Puts the observed values where they are read. A loop must still support a member that holds, so that stays
/// within it; and past negation through a loop, to fail is not the same as to be false.
void substitute_observations(ground::Program& program, const ground::Schedule& schedule) {
  for (std::uint32_t component = 0; component < schedule.components().size(); ++component) {
    if (schedule.components().is_loop(component) && schedule.has_negative_loop(component)) return;
  }
  std::vector<std::optional<bool>> values(program.events.size());
  for (const Literal seen : program.observations) values[index_of(seen.event())] = !seen.is_negated();
  for (std::uint32_t head = 0; head < program.events.size(); ++head) {
    for (const ground::Derivation& derivation : program.derivations_of(program.events[head])) {
      for (Literal& literal :
           std::span(program.literals).subspan(derivation.first_literal, derivation.literal_count)) {
        const std::optional<bool> holds = values[index_of(literal.event())];
        if (!holds || (*holds && schedule.component_of(literal.event()) == schedule.components().of(head)))
          continue;
        literal = *holds != literal.is_negated() ? ground::always : ground::never;
      }
    }
  }
}

class Cutter {
 public:
  Cutter(ground::Program& program, std::span<const GroundExample> examples, ground::Poll poll) : poll_(poll) {
    roots_ = separate_violations(program);
    constraint_count_ = roots_.size();
    root_of_event_.resize(program.events.size());
    for (const GroundExample& example : examples) {
      for (const auto [literal, seen] : example) {
        std::optional<std::uint32_t>& root = root_of_event_[index_of(literal.event())];
        if (root) continue;
        root = static_cast<std::uint32_t>(roots_.size());
        roots_.emplace_back(literal.event());
      }
    }
    const ground::Parts parts(program, roots_, poll_);
    for (const Literal constraint : std::span(roots_).first(constraint_count_)) {
      if (parts.certainty().fails(constraint))
        throw Error(Error::Kind::Input, "the constraints hold in no world");
    }
    find_shapes(parts);
    for (const GroundExample& example : examples) add(example, parts.certainty());
  }

  Pieces run() && {
    for (const Case& one : cases_) cut(one);
    std::erase_if(result_.pieces, [](const Piece& piece) { return piece.weight == 0; });
    return std::move(result_);
  }

 private:
  /// Where an observed event lies.
  struct Place {
    std::uint32_t part = 0;
    ground::EventId event{};
  };

  /// One way in which parts of one shape were seen, with the observations of each time.
  struct Case {
    std::size_t shape = 0;
    double weight = 0;
    std::vector<Literal> literals;
    std::vector<const Seen*> seen;  ///< by time, then literal
  };

  /// A shape is a part with its constraints as its observations.
  void find_shapes(const ground::Parts& parts) {
    Numbering numbering;
    places_.resize(roots_.size());
    for (std::uint32_t index = 0; index < parts.size(); ++index) {
      poll_.step();
      ground::Part part = parts[index];
      for (std::size_t question = 0; question < part.questions.size(); ++question) {
        const std::uint32_t root = part.question_places[question];
        places_[root] = {index, part.questions[question].event()};
        if (root < constraint_count_) part.program.observations.push_back(part.questions[question]);
      }
      const auto [shape, is_new] = numbering.of(content_of(part.program));
      shape_of_part_.push_back(shape);
      if (is_new) shapes_.push_back(std::move(part.program));
    }
  }

  void add(const GroundExample& example, const ground::Certainty& certainty) {
    struct Local {
      std::uint32_t part;
      Literal literal;
      const Seen* seen;
    };
    std::vector<Local> locals;
    for (const auto [literal, seen] : example) {
      if (certainty.fails(literal)) result_.unexplained.push_back(seen);
      if (certainty.is_decided(literal.event())) continue;
      const Place place = places_[*root_of_event_[index_of(literal.event())]];
      locals.push_back({place.part, Literal(place.event, literal.is_negated()), seen});
    }
    const auto order = [](const Local& local) { return std::pair(local.part, local.literal); };
    std::ranges::stable_sort(locals, {}, order);
    for (auto first = locals.begin(); first != locals.end();) {
      poll_.step();
      const std::size_t shape = shape_of_part_[first->part];
      const auto last =
          std::find_if(first, locals.end(), [&](const Local& other) { return other.part != first->part; });
      std::vector<Literal> literals;
      for (auto local = first; local != last; ++local) {
        if (!literals.empty() && literals.back() == !local->literal)
          throw Error(Error::Kind::Input, "this example says both that a fact holds and that it fails",
                      local->seen->position());
        literals.push_back(local->literal);
      }
      Case& seen_so = case_of(shape, std::move(literals));
      double weight = 1;
      for (auto local = first; local != last; ++local) weight = std::min(weight, local->seen->weight);
      seen_so.weight += weight;
      for (; first != last; ++first) seen_so.seen.push_back(first->seen);
      if (!shapes_[shape].observations.empty()) case_of(shape, {}).weight -= weight;
    }
  }

  Case& case_of(std::size_t shape, std::vector<Literal> literals) {
    Words key{shape};
    for (const Literal literal : literals) key.push_back(word_of(literal));
    const auto [number, is_new] = case_numbers_.of(std::move(key));
    if (is_new) cases_.push_back({shape, 0, std::move(literals)});
    return cases_[number];
  }

  void cut(const Case& one) {
    const ground::Program& shape = shapes_[one.shape];
    ground::Program program = shape;
    program.observations.insert(program.observations.begin(), one.literals.begin(), one.literals.end());
    substitute_observations(program, schedules_.try_emplace(one.shape, shape, poll_).first->second);
    const ground::Parts parts(program, {}, poll_);
    for (std::size_t place = 0; place < program.observations.size(); ++place) {
      if (!parts.certainty().fails(program.observations[place])) continue;
      if (place >= one.literals.size())
        throw Error(Error::Kind::Input, "the observations break a constraint that is certain",
                    one.seen.empty() ? Position{} : one.seen[0]->position());
      for (std::size_t at = place; at < one.seen.size(); at += one.literals.size())
        result_.unexplained.push_back(one.seen[at]);
    }
    for (std::size_t index = 0; index < parts.size(); ++index) {
      poll_.step();
      ground::Part part = parts[index];
      if (std::ranges::none_of(part.program.strengths, &ground::Strength::varies)) continue;
      const auto [number, is_new] = piece_numbers_.of(content_of(part.program));
      const std::uint32_t first = part.observation_places.front();
      if (is_new)
        result_.pieces.push_back(
            {std::move(part.program), 0, first < one.literals.size() ? one.seen[first] : nullptr});
      result_.pieces[number].weight += weight_of(one, part.observation_places);
    }
  }

  /// Each time that a case was seen, a piece of it is as fresh as the stalest of its observations. Under
  /// constraints all pieces share the weight of the case, as the probability that divides them does.
  [[nodiscard]] double weight_of(const Case& one, std::span<const std::uint32_t> places) const {
    if (!shapes_[one.shape].observations.empty()) return one.weight;
    double sum = 0;
    for (std::size_t first = 0; first < one.seen.size(); first += one.literals.size()) {
      double least = 1;
      for (const std::uint32_t place : places) least = std::min(least, one.seen[first + place]->weight);
      sum += least;
    }
    return sum;
  }

  ground::Poll poll_;
  std::vector<Literal> roots_;  ///< the constraints, then each observed event
  std::size_t constraint_count_ = 0;
  std::vector<std::optional<std::uint32_t>> root_of_event_;
  std::vector<Place> places_;  ///< by root
  std::vector<ground::Program> shapes_;
  std::vector<std::size_t> shape_of_part_;
  std::map<std::size_t, ground::Schedule> schedules_;  ///< by shape
  Numbering case_numbers_;
  std::vector<Case> cases_;
  Numbering piece_numbers_;
  Pieces result_;
};

}  // namespace

Pieces cut_into_pieces(ground::Program program, std::span<const GroundExample> examples, ground::Poll poll) {
  return Cutter(program, examples, poll).run();
}

}  // namespace credence::fitting
