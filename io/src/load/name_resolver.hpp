// Lets a question name an id by a prefix, by its last part or by its label.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "credence/io/syntax.hpp"
#include "load/name_index.hpp"
#include "parsing/parsing.hpp"

namespace credence {

class NameResolver {
 public:
  /// How a question was written.
  struct Typed {
    std::string_view text;
    Syntax syntax;
    const std::string& origin;
  };

  explicit NameResolver(AtomSpace& space) : space_(space) {}

  /// The question with ids in place of the names that stand for them. Throws a usage error, which lists the
  /// candidates, for a name that stands for several.
  [[nodiscard]] AtomId resolve(AtomId question, const Typed& typed);

  /// Returns whether any is new.
  bool declare(const Prefixes& prefixes);
  [[nodiscard]] const Prefixes& prefixes() const { return prefixes_; }

 private:
  /// `holder` is the fact or link that has the atom as a member or an argument.
  AtomId rewrite(AtomId atom, AtomId holder, const Typed& typed);
  [[nodiscard]] std::vector<AtomId> ids_by_prefix(Type type, std::string_view name) const;
  /// Whether the stated Concept is no more than the label or the last part of something, as far as `holder`
  /// goes.
  [[nodiscard]] bool is_mere_literal(AtomId node, AtomId holder) const;

  AtomSpace& space_;
  Prefixes prefixes_;
  NameIndex index_{space_};
};

/// As a stored base keeps them among its settings: each on a line, with a blank before its IRI.
[[nodiscard]] std::string to_setting(const Prefixes& prefixes);
[[nodiscard]] Prefixes prefixes_in(const StoredSettings& settings);

}  // namespace credence
