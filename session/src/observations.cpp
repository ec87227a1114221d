// A file of observations is loaded into a space of its own, so that its rows never become evidence.
#include "observations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <unordered_set>

#include "credence/atomspace/copy_atom.hpp"
#include "credence/io/brief.hpp"
#include "misspellings.hpp"

namespace credence {
namespace {

constexpr std::string_view given_origin = "<given>";
constexpr std::size_t observations_named = 20;

bool is_negation(const AtomSpace& space, AtomId atom) {
  return space.children(atom).size() == 1 &&
         (space.type(atom) == Type::Not || space.type_name(space.type(atom)) == "Absent");
}

void add_observation(Given& given, const AtomSpace& space, AtomId atom, bool holds, Position place) {
  if (space.has_variables(atom) || space.type(atom) == Type::CausalRule) {
    throw Error(Error::Kind::Input,
                "an observation is a fact without variables, or its negation, not " + to_brief(space, atom),
                std::move(place));
  }
  for (; is_negation(space, atom); holds = !holds) atom = space.children(atom)[0];
  given.observations.push_back({.atom = atom, .holds = holds});
  given.places.push_back(std::move(place));
}

/// A program spells what was seen as the clause `\+a.` or `evidence(a, false).` too.
std::pair<AtomId, bool> seen_in_clause(const AtomSpace& space, AtomId atom) {
  const std::span<const AtomId> sides = space.children(atom);
  if (space.type(atom) != Type::CausalRule || sides.size() != 2 || !space.children(sides[0]).empty())
    return {atom, true};
  const std::span<const AtomId> parts = space.children(sides[1]);
  if (space.type_name(space.type(sides[1])) == "Observation" && parts.size() == 2 &&
      (space.name(parts[1]) == "true" || space.name(parts[1]) == "false"))
    return {parts[0], space.name(parts[1]) == "true"};
  return {is_negation(space, sides[1]) ? sides[1] : atom, true};
}

/// An atom seldom holds a full stop, so a file that is there needs no known extension.
bool names_a_file(const std::string& text) {
  std::error_code ignored;
  return format_of(text) ||
         (text.find_first_of("./") != std::string::npos && std::filesystem::is_regular_file(text, ignored));
}

void read_given_file(Given& given, const std::string& path, AtomSpace& space, const ReadOptions& options) {
  AtomSpace apart;
  const LoadReport report =
      Reader(apart).load_file(path, {.relation_types = options.relation_types, .table = options.table});
  if (report.stated.empty()) throw Error(Error::Kind::Input, "it holds no observation", {path});
  std::unordered_set<AtomId> seen;
  for (const AtomId atom : report.stated) {
    if (!seen.insert(atom).second) continue;
    for (const Statement& statement : apart.statements(atom)) {
      Position place{path, apart.position(statement).line};
      const double strength = statement.value.strength;
      if (strength != 0 && strength != 1) {
        throw Error(Error::Kind::Input,
                    fmt::format("an observation holds or fails, but {} has the strength {:.3g}; to add it as "
                                "uncertain evidence, load the file",
                                to_brief(apart, atom), strength),
                    place);
      }
      const auto [fact, holds] = seen_in_clause(apart, atom);
      add_observation(given, space, copy_atom(apart, fact, space), holds == (strength == 1),
                      std::move(place));
    }
  }
}

}  // namespace

Given read_given(std::span<const std::string> texts, AtomSpace& space, Reader& reader,
                 const ReadOptions& options) {
  Given given;
  const std::string origin(given_origin);
  for (const std::string& text : texts) {
    if (names_a_file(text)) {
      read_given_file(given, text, space, options);
      continue;
    }
    const std::vector<AtomId> atoms = reader.parse_questions(text, origin, Reader::Values::Refuse);
    if (atoms.empty())
      throw Error(Error::Kind::Usage, "there is no observation; give one such as wet(lawn)", {origin});
    for (const AtomId atom : atoms) add_observation(given, space, atom, true, {origin});
  }
  return given;
}

ObservationCheck::ObservationCheck(const AtomSpace& space, std::span<const Observation> observations,
                                   const Given& given)
    : space_(space), observations_(observations), given_(given), statements_(observations.size()) {
  for (std::size_t place = 0; place < observations.size(); ++place) {
    const Observation& observation = observations[place];
    if (observation.statement != AtomId::none) {
      const std::vector<Statement> statements = space.statements(observation.statement);
      if (!statements.empty()) statements_[place] = statements.front();
    }
    if (!observation.is_unknown) continue;
    const std::string slip = misspelling_in(space, observation.atom);
    throw Error(
        Error::Kind::Input,
        fmt::format("{} is observed, but nothing states or concludes it{}", to_brief(space, observation.atom),
                    slip.ends_with('?') ? slip : slip + "; to add it as a new fact, use --assume"),
        place_of(place));
  }
}

void ObservationCheck::refuse(std::span<const std::uint32_t> impossible) const {
  if (impossible.empty()) return;
  if (impossible.size() == 1) {
    const bool is_constraint = observations_[impossible[0]].atom == AtomId::none;
    throw Error(Error::Kind::Input,
                is_constraint ? "the constraints hold in no world"
                              : fmt::format("the observation {} holds in no world", text_of(impossible[0])),
                place_of(impossible[0]));
  }
  std::string message = "these observations cannot hold together:";
  for (const std::uint32_t observation : impossible.first(std::min(impossible.size(), observations_named)))
    message += "\n  " + describe(place_of(observation), text_of(observation));
  if (impossible.size() > observations_named)
    message += fmt::format("\n  and {} more", impossible.size() - observations_named);
  throw Error(Error::Kind::Input, message);
}

Position ObservationCheck::place_of(std::size_t observation) const {
  if (const std::optional<Statement>& statement = statements_[observation]) {
    const Position position = space_.position(*statement);
    return {shown_source(position.file), position.line};
  }
  const Observation& wanted = observations_[observation];
  const auto found = std::ranges::find_if(given_.observations, [&](const Observation& each) {
    return each.atom == wanted.atom && each.holds == wanted.holds;
  });
  return found == given_.observations.end() ? Position{} : given_.places[found - given_.observations.begin()];
}

std::string ObservationCheck::text_of(std::size_t observation) const {
  const Observation& seen = observations_[observation];
  if (seen.atom == AtomId::none) return "the constraints";
  return seen.holds ? to_brief(space_, seen.atom) : fmt::format("Not({})", to_brief(space_, seen.atom));
}

}  // namespace credence
