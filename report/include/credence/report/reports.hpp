// What `explain`, `check` and `sources` give back. All are plain values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "credence/report/answers.hpp"

namespace credence {

/// An atom in two spellings.
struct Wording {
  std::string atomese;
  std::string brief;  ///< for people, such as `likes(ann, bob)`
};

/// One statement, and where it stands.
struct Citation {
  Belief value;
  std::string source;
  std::string file;
  std::uint32_t line = 0;
};

struct SourceInfo {
  std::string name;
  std::string carrier;  ///< what was loaded: `name` itself, or an export or a table that cites it
  std::size_t statements = 0;
};

/// An atom with the statements that were made of it.
struct Fact {
  Wording atom;
  std::optional<Belief> asserted;
  std::vector<Citation> citations;
};

/// The graph behind some answers. Each atom stands in it once, and loops are possible.
struct Explanation {
  struct Step {
    std::string rule;
    Belief value;           ///< what it says by itself
    double share = 0;       ///< of the merge
    bool pooled = false;    ///< another view of the same number, whose evidence joined the atom's own
    std::string set_aside;  ///< why it does not count; empty if it does
    std::vector<std::size_t> premises;     ///< of a step that counts, as places in `entries`
    std::vector<Wording> unused_premises;  ///< of one that does not
  };

  struct Entry {
    Fact fact;
    std::optional<Belief> value;  ///< as chained, before sampling
    std::vector<Step> steps;      ///< those that count first, by falling share
  };

  struct Root {
    std::size_t entry = 0;
    Answer answer;
  };

  /// A rule that would conclude a question, and what it lacks.
  struct NearMiss {
    std::string rule;
    std::optional<Fact> statement;  ///< the user's rule, if it is one
    std::vector<Fact> present;
    std::vector<Wording> missing;
    std::vector<Wording> unknown_rates;
  };

  struct WhyNot {
    std::size_t query = 0;
    Wording question;
    std::string reason;
    std::vector<NearMiss> near_misses;  ///< closest first
  };

  std::vector<Entry> entries;
  std::vector<Root> roots;
  std::vector<WhyNot> unanswered;
  Summary summary;
};

struct CheckReport {
  struct Conflict {
    std::vector<Fact> statements;  ///< they cannot hold together
    Interval feasible;             ///< what the others leave for the first
  };

  struct Surprise {
    Fact fact;
    Belief estimate;         ///< what the rest of the base says
    double probability = 1;  ///< of evidence at least this far from the estimate
    bool exception = false;  ///< so improbable that it stands unrevised
  };

  std::vector<Conflict> conflicts;
  std::vector<Surprise> surprises;  ///< least probable first
  Summary summary;
};

}  // namespace credence
