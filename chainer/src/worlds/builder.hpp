// Adds events and strengths to a ground program.
#pragma once

#include <boost/container/small_vector.hpp>
#include <span>

#include "credence/chainer/worlds.hpp"

namespace credence::assembly {

using ground::EventId;
using ground::Literal;
using ground::StrengthId;

/// A derivation before it has a place.
struct Conjunction {
  boost::container::small_vector<Literal, 4> literals;
  StrengthId strength = StrengthId::sure;
};

using Conjunctions = std::vector<Conjunction>;

class Builder {
 public:
  explicit Builder(Worlds& worlds) : worlds_(worlds), program_(worlds.program) {
    worlds.origin_of_strength.resize(program_.strengths.size());
  }

  [[nodiscard]] ground::Program& program() const { return program_; }
  [[nodiscard]] Worlds& worlds() const { return worlds_; }

  /// It has no derivation until it is defined.
  EventId add_event(std::uint64_t key, AtomId atom = AtomId::none);
  void define(EventId event, std::span<const Conjunction> derivations,
              ground::Event::Kind kind = ground::Event::Kind::Any);
  /// The literal that holds where any of them does. It adds an event only if it must.
  Literal any(std::uint64_t key, std::span<const Conjunction> derivations);
  Literal all(Literal first, Literal second) { return any(0, std::array{Conjunction{{first, second}}}); }
  Literal either(Literal first, Literal second) {
    return any(0, std::array{Conjunction{{first}}, Conjunction{{second}}});
  }

  StrengthId add_strength(TruthValue value, std::uint64_t key, AtomId origin = AtomId::none,
                          Histogram shape = {});
  /// Returns its first outcome. The strengths from `first` on are those of the outcomes.
  EventId add_choice(std::uint64_t key, std::size_t size, StrengthId first,
                     std::uint32_t table = ground::Choice::no_table);

 private:
  Worlds& worlds_;
  ground::Program& program_;
};

[[nodiscard]] inline Literal outcome(EventId first, std::size_t place) {
  return Literal(static_cast<EventId>(index_of(first) + place));
}

}  // namespace credence::assembly
