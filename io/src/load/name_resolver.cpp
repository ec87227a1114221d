// Tries the prefixes first, and then one index of last parts and labels.
#include "load/name_resolver.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "credence/atomspace/stated_names.hpp"
#include "text/unicode.hpp"
#include "text/vocabulary.hpp"

namespace credence {
namespace {

[[noreturn]] void refuse_ambiguous_name(const AtomSpace& space, std::string_view name,
                                        std::span<const AtomId> ids, const std::string& origin) {
  constexpr std::size_t most_listed = 10;
  std::vector<std::string> names;
  for (const AtomId id : ids) names.push_back(printable(space.name(id)));
  std::ranges::sort(names);
  if (names.size() > most_listed) {
    names.resize(most_listed);
    names.push_back(fmt::format("and {} more", ids.size() - most_listed));
  }
  throw Error(Error::Kind::Usage,
              fmt::format("{} is ambiguous; write one of these in its place:\n  {}", quoted_for_message(name),
                          fmt::join(names, "\n  ")),
              {origin});
}

/// The predicate of a fact, or `none` for any other link.
AtomId predicate_of_fact(const AtomSpace& space, AtomId atom) {
  return space.type(atom) == Type::Evaluation ? space.children(atom).front() : AtomId::none;
}

}  // namespace

AtomId NameResolver::resolve(AtomId question, const Typed& typed) {
  return rewrite(question, AtomId::none, typed);
}

bool NameResolver::declare(const Prefixes& prefixes) {
  const std::size_t before = prefixes_.size();
  prefixes_.insert(prefixes.begin(), prefixes.end());
  return prefixes_.size() != before;
}

AtomId NameResolver::rewrite(AtomId atom, AtomId holder, const Typed& typed) {
  const Type type = space_.type(atom);
  if (!space_.is_node(atom)) {
    if (is_stated(space_, atom) && space_.has_statements(atom)) return atom;
    std::vector<AtomId> parts(space_.children(atom).begin(), space_.children(atom).end());
    if (type == Type::Evaluation) {
      // The arguments are judged by the relation, so that is resolved first.
      parts[0] = rewrite(parts[0], AtomId::none, typed);
      parts[1] = rewrite(parts[1], space_.add_link(type, parts, Tier::Derived), typed);
    } else {
      for (AtomId& part : parts) part = rewrite(part, type == Type::List ? holder : atom, typed);
    }
    return std::ranges::equal(parts, space_.children(atom)) ? atom
                                                            : space_.add_link(type, parts, Tier::Derived);
  }
  std::string_view name = space_.name(atom);
  // The short form takes a bare Q42 for a variable, unless the base has that name.
  const bool is_bare = type == Type::Variable && typed.syntax == Syntax::ShortForm && name.size() > 2 &&
                       is_digit(name.back()) && is_letter(name[1]) &&
                       typed.text.find(name) == std::string_view::npos;
  if (!is_bare && type != Type::Concept && type != Type::Predicate) return atom;
  // Atomese spells out each node, so there a name that the base states is meant as it is.
  if (!is_bare && is_stated(space_, atom) &&
      (typed.syntax == Syntax::Atomese || type != Type::Concept || !is_mere_literal(atom, holder)))
    return atom;
  if (is_bare) name.remove_prefix(1);
  std::vector<AtomId> ids = ids_by_prefix(type, name);
  if (ids.empty())
    ids = index_.find(is_bare ? Type::Concept : type, name.substr(name.starts_with(':') ? 1 : 0));
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  if (ids.size() > 1) refuse_ambiguous_name(space_, name, ids, typed.origin);
  return ids.empty() ? atom : ids.front();
}

std::vector<AtomId> NameResolver::ids_by_prefix(Type type, std::string_view name) const {
  std::vector<AtomId> ids;
  const auto consider = [&](std::string_view iri) {
    if (const AtomId id = space_.find_node(type, iri); is_stated(space_, id)) ids.push_back(id);
  };
  if (name.starts_with('<') && name.ends_with('>')) consider(name.substr(1, name.size() - 2));
  const std::size_t colon = name.find(':');
  if (colon == std::string_view::npos) return ids;
  const std::string prefix(name.substr(0, colon));
  const std::string_view local = name.substr(colon + 1);
  for (auto known = prefixes_.lower_bound({prefix, ""}); known != prefixes_.end() && known->first == prefix;
       ++known)
    consider(fmt::format("{}{}", known->second, local));
  if (ids.empty()) consider(with_usual_namespace(name));
  // So the OBO Foundry spells GO:0008150 in OWL.
  if (ids.empty()) consider(fmt::format("http://purl.obolibrary.org/obo/{}_{}", prefix, local));
  return ids;
}

bool NameResolver::is_mere_literal(AtomId node, AtomId holder) const {
  if (space_.has_evidence(node) || !space_.incoming(node, Side::First, Tier::Stated).empty()) return false;
  const AtomId relation = holder == AtomId::none ? AtomId::none : predicate_of_fact(space_, holder);
  // An operator, such as `=`, compares the text itself.
  const std::string_view verb = relation == AtomId::none ? "" : space_.name(relation);
  if (!verb.empty() && verb.find_first_not_of("=\\<>@") == std::string_view::npos) return false;
  bool names_something = !Labels(space_).ids_of(node).empty();
  for (const AtomId link : space_.incoming(node, Side::Later, Tier::Stated)) {
    if (space_.type(link) != Type::List) return false;
    for (const AtomId fact : space_.incoming(link, Side::Later, Tier::Stated)) {
      if (relation != AtomId::none && predicate_of_fact(space_, fact) == relation) return false;
    }
    names_something =
        names_something || last_part_of(space_.name(space_.children(link)[0])) == space_.name(node);
  }
  if (!names_something || !space_.has_rows()) return names_something;
  space_.intern_rows();
  return is_mere_literal(node, holder);
}

std::string to_setting(const Prefixes& prefixes) {
  std::string text;
  for (const auto& [prefix, iri] : prefixes) text += fmt::format("{} {}\n", prefix, iri);
  return text;
}

Prefixes prefixes_in(const StoredSettings& settings) {
  Prefixes prefixes;
  const auto found = settings.find(prefix_setting);
  for (std::string_view rest = found == settings.end() ? std::string_view() : found->second; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (const std::size_t blank = line.find(' '); blank != std::string_view::npos)
      prefixes.emplace(line.substr(0, blank), line.substr(blank + 1));
  }
  return prefixes;
}

}  // namespace credence
