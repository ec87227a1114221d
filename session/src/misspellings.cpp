// Looks up each slip of one key, since a base may have too many names to compare with all.
#include "misspellings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <unordered_set>
#include <vector>

#include "credence/atomspace/stated_names.hpp"
#include "credence/atomspace/suggest.hpp"
#include "credence/io/printable.hpp"
#include "credence/report/text.hpp"

namespace credence {
namespace {

constexpr std::size_t longest_mended_name = 100;

std::vector<std::string> stated_neighbours(const AtomSpace& space, Type type, const std::string& name) {
  std::vector<std::string> found;
  const auto consider = [&](const std::string& other) {
    if (is_stated(space, type, other)) found.push_back(other);
  };
  std::string lower = name;
  std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
  consider(lower);
  for (std::size_t at = 0; at <= name.size(); ++at) {
    consider(std::string(name).erase(at, 1));
    if (at + 1 < name.size()) consider(std::string(name).replace(at, 2, {name[at + 1], name[at]}));
    for (char key = ' '; key <= '~'; ++key) {
      consider(std::string(name).insert(at, 1, key));
      consider(std::string(name).replace(at, 1, 1, key));
    }
  }
  return found;
}

std::string suggest_builtin_type(const AtomSpace& space, std::string_view name) {
  std::vector<std::string> known;
  for (std::size_t type = 1; type < index_of(Type::first_registered); ++type)
    known.emplace_back(space.type_name(static_cast<Type>(type)));
  return did_you_mean(name, known);
}

std::string note_on_node(const AtomSpace& space, AtomId node) {
  const Type type = space.type(node);
  const std::string name(space.name(node));
  const std::string shown = cut_to(printable(name), longest_mended_name);
  if (const std::optional<Type> other = stated_type(space, name)) {
    return fmt::format("; '{}' is stated as a {}, not as a {}", shown, space.type_name(*other),
                       space.type_name(type));
  }
  std::string hint;
  if (name.size() <= longest_mended_name) hint = did_you_mean(name, stated_neighbours(space, type, name));
  // The short form takes an unknown link type for a predicate.
  if (hint.empty() && type == Type::Predicate) hint = suggest_builtin_type(space, name);
  const bool may_be_variable =
      type == Type::Concept && !name.empty() && std::isupper(static_cast<unsigned char>(name[0])) != 0 &&
      std::ranges::all_of(name, [](unsigned char letter) { return std::isalnum(letter) != 0; });
  if (hint.empty() && may_be_variable) hint = "; as a variable, it is $" + shown;
  if (type == Type::Predicate && name == "-") hint = "; in ProbLog, a name with a hyphen needs single quotes";
  return fmt::format("; no statement mentions '{}'{}", shown, hint);
}

bool is_type_in_use(const AtomSpace& space, Type type) {
  const auto atoms = space.atoms_of_type(type);
  return type < Type::first_registered || std::any_of(atoms.begin(), atoms.end(), [&](AtomId atom) {
           return space.tier(atom) == Tier::Stated;
         });
}

}  // namespace

std::string misspelling_in(const AtomSpace& space, AtomId question) {
  std::vector<AtomId> waiting{question};
  std::unordered_set<AtomId> seen;
  while (!waiting.empty()) {
    const AtomId atom = waiting.back();
    waiting.pop_back();
    const Type type = space.type(atom);
    if (space.tier(atom) == Tier::Stated || type == Type::Variable || type == Type::TypeName ||
        !seen.insert(atom).second)
      continue;
    const std::string hint =
        type < Type::first_registered ? "" : suggest_builtin_type(space, space.type_name(type));
    if (!hint.empty() && !is_type_in_use(space, type))
      return fmt::format("; no statement has the type '{}'{}", space.type_name(type), hint);
    if (space.is_node(atom)) return note_on_node(space, atom);
    waiting.insert(waiting.end(), space.children(atom).rbegin(), space.children(atom).rend());
  }
  return "";
}

}  // namespace credence
