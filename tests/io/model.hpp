// The slow, obvious twin of the store: atoms are their own text, and statements lie in a set.
#pragma once

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>
#include <tuple>
#include <vector>

#include "base.hpp"
#include "catch.hpp"

namespace credence::testing {

class Model {
 public:
  struct Atom {
    AtomId id;
    std::string text;
  };

  /// Adds a random atom to the space and to the model. Few names make many repeats.
  Atom add_atom(AtomSpace& space, std::mt19937& random, int depth = 2) {
    if (depth == 0 || random() % 4 == 0) {
      const std::string name = std::to_string(random() % 40);
      return note(space.add_node(Type::Concept, name), "(Concept \"" + name + "\")");
    }
    const bool unordered = random() % 2 == 0;
    std::vector<AtomId> children;
    std::vector<std::string> texts;
    for (std::size_t arity = random() % 5; arity > 0; --arity) {
      const Atom child = add_atom(space, random, depth - 1);
      children.push_back(child.id);
      texts.push_back(" " + child.text);
    }
    if (unordered) std::sort(texts.begin(), texts.end());
    const AtomId link = space.add_link(unordered ? Type::Set : Type::List, children);
    for (const AtomId child : children) incoming_[child].insert(link);
    return note(link, fmt::format("({}{})", unordered ? "Set" : "List", fmt::join(texts, "")));
  }

  void add_statement(AtomSpace& space, std::mt19937& random) {
    const AtomId atom = add_atom(space, random).id;
    const std::string source = "source " + std::to_string(random() % 4);
    const TruthValue value{static_cast<double>(random() % 3) / 2, static_cast<double>(1 + random() % 3)};
    space.add_statement(atom, {value, space.source(source)});
    said_[atom].emplace(source, value.strength, value.count);
  }

  void retract(const std::string& source) {
    for (auto& [atom, statements] : said_)
      std::erase_if(statements, [&](const auto& said) { return std::get<0>(said) == source; });
  }

  void merge(const Model& other) {
    atoms_.insert(other.atoms_.begin(), other.atoms_.end());
    for (const auto& [atom, links] : other.incoming_) incoming_[atom].insert(links.begin(), links.end());
    for (const auto& [atom, said] : other.said_) said_[atom].insert(said.begin(), said.end());
  }

  void check(const AtomSpace& space) {
    std::set<std::string> texts;
    std::size_t wrong = 0;
    for (const auto& [atom, text] : atoms_) {
      texts.insert(text);
      std::multiset<AtomId> links;
      for (const Tier tier : {Tier::Stated, Tier::Derived}) {
        std::set<AtomId> of_tier;
        for (const Side side : {Side::First, Side::Later}) {
          for (const AtomId link : space.incoming(atom, side, tier)) of_tier.insert(link);
        }
        links.insert(of_tier.begin(), of_tier.end());
      }
      if (to_atomese(space, atom) != text ||
          !std::equal(links.begin(), links.end(), incoming_[atom].begin(), incoming_[atom].end()) ||
          !has_right_evidence(space, atom)) {
        UNSCOPED_INFO(text);
        ++wrong;
      }
    }
    CHECK(wrong == 0);
    CHECK(texts.size() == atoms_.size());
    CHECK(space.size() == atoms_.size());
    std::size_t by_type = 0;
    for (const Type type : {Type::Concept, Type::List, Type::Set}) {
      for (const AtomId atom : space.atoms_of_type(type)) by_type += space.type(atom) == type ? 1 : 0;
    }
    CHECK(by_type == atoms_.size());
  }

 private:
  Atom note(AtomId atom, const std::string& text) {
    atoms_.emplace(atom, text);
    return {atom, text};
  }

  bool has_right_evidence(const AtomSpace& space, AtomId atom) {
    double total = 0;
    double positive = 0;
    for (const auto& [source, strength, count] : said_[atom]) {
      total += count;
      positive += strength * count;
    }
    const TruthValue value = space.evidence(atom);
    return value.count == total && std::abs(value.strength * total - positive) < 1e-9 &&
           space.has_evidence(atom) == (total > 0);
  }

  std::set<std::pair<AtomId, std::string>> atoms_;
  std::map<AtomId, std::set<AtomId>> incoming_;
  std::map<AtomId, std::set<std::tuple<std::string, double, double>>> said_;
};

}  // namespace credence::testing
