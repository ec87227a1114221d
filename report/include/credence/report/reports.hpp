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
  std::string brief;     ///< the short form, such as `likes(ann, bob)`
  std::string labelled;  ///< the same for people, with labels in place of ids
};

/// One statement, and where it stands.
struct Citation {
  Belief value;
  std::string source;
  std::string file;
  std::uint32_t line = 0;
  std::string time;  ///< in ISO 8601, if it has one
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
  std::size_t more_citations = 0;  ///< left out of an explanation
};

/// The graph behind some answers, as far as it matters most. Each atom stands in it once, and loops are
/// possible.
struct Explanation {
  struct Step {
    /// What a step does to its atom, and so what its `value` is.
    enum class Effect : std::uint8_t {
      Estimates,  ///< one of PLN's: what it says by itself
      Proves,     ///< the probability that it applies, and so for the two below
      Prevents,
      Shifts,  ///< it adds to the log-odds of a base rate, or takes from them
    };

    /// What one clause of a learned theory does to a prediction.
    struct Part {
      std::size_t premise;  ///< the clause, as a place in `entries`
      double log_odds;      ///< that it adds
      double without;       ///< the strength that the prediction would have without it
    };

    std::string rule;
    Belief value;
    double share = 0;       ///< of the merge; among proofs, its part of the sum of the listed values
    bool pooled = false;    ///< another view of the same number, whose evidence joined the atom's own
    std::string set_aside;  ///< why it does not count; empty if it does
    std::vector<std::size_t> premises;     ///< of a step that counts, as places in `entries`
    std::vector<Wording> unused_premises;  ///< of one that does not
    Effect effect = Effect::Estimates;
    std::vector<std::size_t> negated;  ///< those of `premises` that must fail
    std::size_t more_premises = 0;     ///< left out
    std::optional<double> best_proof;  ///< of the likeliest proof that ends here, if its coins just multiply
    bool is_approximate = false;       ///< `value` was sampled
    std::vector<Part> parts;
  };

  struct Entry {
    Fact fact;
    std::optional<Belief> value;  ///< as chained, before PLN's sampling and before any observation
    std::vector<Step> steps;      ///< those that count first, by falling share or best proof
    std::size_t more_steps = 0;   ///< left out, of those that count
    std::size_t more_set_aside = 0;
    bool is_approximate = false;  ///< `value` was sampled

    /// Whether it has steps, and there was room for none.
    [[nodiscard]] bool is_cut() const { return steps.empty() && more_steps > 0; }
  };

  /// A fact or a rule, and the answer's strength if its own were 1 or 0.
  struct Influence {
    Fact fact;
    double strength = 0;
    double if_true = 0;
    double if_false = 0;
    /// The strength is not the one that was stated, but comes from it, as that of one alternative does.
    bool is_derived = false;
  };

  /// An observation, and the answer's strength given only the others.
  struct Shift {
    std::optional<Wording> atom;  ///< none for the constraints, which together are one observation
    bool holds = true;
    std::vector<Citation> citations;
    double without = 0;
  };

  /// What an answer from the worlds depends on, each list with the greatest effect first.
  struct Ranking {
    std::vector<Influence> influences;
    std::vector<Shift> observations;
    bool has_more_influences = false;
    bool has_more_observations = false;
  };

  /// What stands behind an answer of the hidden factors.
  struct Kinship {
    struct Likeness {
      Wording term;  ///< a class of the answer
      Wording other;
      double correlation = 0;
    };

    std::size_t classes = 0;  ///< with the next, the size of the set that was fitted
    std::size_t told_links = 0;
    std::vector<Fact> links;      ///< those that bear most on the answer, the most first
    std::vector<Likeness> alike;  ///< by class, the most alike first
  };

  struct Root {
    std::size_t entry = 0;
    Answer answer;
    std::optional<Ranking> ranking;  ///< only the first few answers from the worlds have one
    std::optional<Kinship> kinship;  ///< and the first few from hidden factors have this
  };

  /// The most probable world in which the observations hold.
  struct Account {
    struct Member {
      Fact fact;
      bool holds = true;
    };

    std::vector<Member> members;   ///< the least expected first
    std::size_t more_members = 0;  ///< left out
    std::optional<double>
        probability;  ///< given the observations; none where it is only the best that a search met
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
  std::size_t unranked = 0;  ///< answers from the worlds that have no ranking
  std::optional<Account> account;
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
