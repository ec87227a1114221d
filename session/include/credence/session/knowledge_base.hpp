// The one object that embedders use. The command line uses nothing that they cannot.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "credence/atomspace/census.hpp"
#include "credence/atomspace/run_control.hpp"
#include "credence/fitting/sources.hpp"
#include "credence/fitting/strengths.hpp"
#include "credence/induction/concept.hpp"
#include "credence/induction/grammar.hpp"
#include "credence/induction/losses.hpp"
#include "credence/induction/sequence.hpp"
#include "credence/io/format.hpp"
#include "credence/io/table_column.hpp"
#include "credence/io/table_meaning.hpp"
#include "credence/report/answers.hpp"
#include "credence/report/reports.hpp"
#include "credence/rules/rule.hpp"
#include "credence/session/options.hpp"
#include "credence/theory/rule_learning.hpp"

namespace credence {

struct Loaded {
  std::size_t statements = 0;
  std::vector<Warning> warnings;
  std::optional<StopReason> stopped;       ///< set where the load was stopped, and so nothing of it was kept
  std::set<std::string> mapped_relations;  ///< the names in `relations` that some row has matched so far
};

/// Whose word a text is.
struct Origin {
  std::string source = "told";  ///< identical statements from one source count once
  std::uint32_t line = 1;       ///< where the text starts, for one that continues a stream
  std::string time;             ///< of the statements that give none: a date, a time or "now"
};

/// Questions in Atomese: those of `texts`, then those of `files`. With neither, the loaded files' own.
struct Questions {
  std::vector<std::string> texts;
  std::vector<std::string> files;
};

/// A relation that a table states, such as age/2.
struct TableRelation {
  std::string type;             ///< of its atoms
  std::string predicate;        ///< of an Evaluation
  std::vector<bool> holds_key;  ///< for each argument, whether every fact has the key there
};

/// `options`, with the `k`, default confidence and relations that a .kb or .pb file was stored with.
[[nodiscard]] BaseOptions as_stored_in(const std::string& path, const BaseOptions& options = {});

/// What the options say of the rows of tables.
[[nodiscard]] TableMeaning table_meaning_of(const BaseOptions& options);

/// Evidence, rules, and what follows from them.
///
/// Any threads may call any members at once, and each run sees the evidence of one moment. A change waits
/// for the runs that are chaining, but not for those that are sampling. A call that throws an Error has
/// changed nothing. Results own their data.
class KnowledgeBase {
 public:
  explicit KnowledgeBase(const BaseOptions& options = {});
  /// Opens or creates a .kb file, and keeps other writers out of it. From then on each change is on disk
  /// when its call returns. A file that exists keeps its own `k`, default confidence and relations.
  [[nodiscard]] static KnowledgeBase open(const std::string& path, const BaseOptions& options = {});
  KnowledgeBase(KnowledgeBase&& other) noexcept;
  KnowledgeBase& operator=(KnowledgeBase&& other) noexcept;
  ~KnowledgeBase();

  [[nodiscard]] BaseOptions options() const;
  /// They hold for what is read from now on. Throws a usage error if `k` differs.
  void set_options(const BaseOptions& options);

  // Evidence

  /// Loads a file, or standard input for "-", in place of what it said before.
  Loaded load(const std::string& path, const RunControl& control = {});
  /// The same for a table whose rows have this meaning, whatever the base's options say of tables.
  Loaded load_table(const std::string& path, const TableMeaning& meaning, const RunControl& control = {});
  /// The same for the bytes of a file, such as those that `save` gives, under the name `source`.
  Loaded load_bytes(std::string_view bytes, Format format, const std::string& source);
  /// Asserts each expression of Atomese, each clause of ProbLog, or one atom in the short form.
  Loaded tell(std::string_view atomese, const Origin& origin = {});
  Loaded tell(std::string_view atom, Belief belief, const Origin& origin = {});
  /// Asserts each row of a table in memory, as `load` does those of a file, but beside what `source` said
  /// before. The line of a row is its number, from 1.
  Loaded tell_table(const std::vector<TableColumn>& columns, const std::string& source = "table",
                    const RunControl& control = {});
  Loaded tell_table(const std::vector<TableColumn>& columns, const TableMeaning& meaning,
                    const std::string& source, const RunControl& control = {});
  /// Takes back all that a source or a file said, and returns how many atoms that touched.
  /// Throws a usage error if there is no such source.
  std::size_t retract(const std::string& source);
  /// The same for all that any source said of each atom in a text, or of each stated fact that matches it.
  std::size_t retract_atoms(std::string_view atomese);
  [[nodiscard]] std::vector<SourceInfo> sources() const;
  /// Whether some evidence came by loading this file, now or in an earlier session.
  [[nodiscard]] bool has_loaded(const std::string& path) const;

  // Rules

  /// The rule takes part in both chainers and the sampler from the next run on.
  void add_rule(Rule rule);
  [[nodiscard]] std::vector<Rule> rules() const;

  // Inference. Each is a function of the evidence, the rules and the options alone.

  /// Chains forward and samples. The answers are the atoms that are new or changed.
  Answers infer(const Options& options = {}, const RunControl& control = {});
  /// Chains backward, and samples only what bears on the questions.
  Answers ask(std::string_view questions, const Options& options = {}, const RunControl& control = {});
  Answers ask(const Questions& questions, const Options& options = {}, const RunControl& control = {});
  Explanation explain(std::string_view questions, const Options& options = {},
                      const RunControl& control = {});
  Explanation explain(const Questions& questions, const Options& options = {},
                      const RunControl& control = {});
  CheckReport check(const Options& options = {}, const RunControl& control = {});

  /// As `infer`, but it goes on from the last `sweep` with the same options: only atoms whose support has
  /// changed are sampled again. Such calls take turns.
  Answers sweep(const Options& options = {}, const RunControl& control = {});

  /// Throws what a run with these options would throw at its start.
  void validate(const Options& options);

  // Learning

  /// Finds the theory that compresses the stated facts best. To put it to use, `adopt` it.
  [[nodiscard]] LearnedRules learn_rules(const Options& options = {}, const RunControl& control = {}) const;
  /// Fits the strengths that are marked `t(_)` or have a confidence below 1. To put them to use, `adopt`
  /// them.
  [[nodiscard]] LearnedStrengths learn_strengths(const StrengthTask& task = {}, const Options& options = {},
                                                 const RunControl& control = {}) const;
  /// Fits how far to trust each source, from where they agree. The option `given` supplies gold labels.
  [[nodiscard]] LearnedSources learn_sources(const Options& options = {},
                                             const RunControl& control = {}) const;

  // Learners from examples. They obey the options `seed`, `timeout` and `threads`, and change no evidence.

  [[nodiscard]] Learned learn_concept(const ConceptTask& task, const Options& options = {},
                                      const RunControl& control = {});
  /// Ranks the explanations that the rules offer for the observations, which are atoms without variables.
  [[nodiscard]] Learned learn_causes(const Questions& observations, const Options& options = {},
                                     const RunControl& control = {});
  [[nodiscard]] static Learned learn_sequence(const SequenceTask& task, const Options& options = {},
                                              const RunControl& control = {});
  [[nodiscard]] static Learned learn_grammar(const GrammarTask& task, const Options& options = {},
                                             const RunControl& control = {});
  /// Asserts a learner's atoms, in place of what `source` said before.
  Loaded adopt(const Learned& learned, const std::string& source = "learned");
  Loaded adopt(const LearnedRules& learned, const std::string& source = "theory");
  /// Retracts the rules that were fitted, and asserts them with their new strengths.
  Loaded adopt(const LearnedStrengths& learned, const std::string& source = "strengths");
  Loaded adopt(const LearnedSources& learned, const std::string& source = "trust");

  // Dealing work out to many machines. The name `key` stands for any key of a table that is to be split.

  /// Every relation that has facts, for a base that holds rows with `key` in place of their own keys.
  [[nodiscard]] std::vector<TableRelation> table_relations(std::string_view key) const;
  /// The base holds the shared knowledge, and a fact about `key` in each relation of the table. Throws an
  /// Error that names what crosses keys, unless the answers of the parts are together those of the whole.
  void check_split(const Questions& questions, std::string_view key, const Options& options = {});
  /// The relations for which `learn_rules` would learn, each with its share of the option `effort`.
  [[nodiscard]] std::map<std::string, double> effort_by_relation(const Options& options = {}) const;

  // The base as a whole

  [[nodiscard]] Census stats() const;
  /// The types in use and those that inference knows; and the stated nodes' names that begin with `start`.
  [[nodiscard]] std::vector<std::string> type_names() const;
  [[nodiscard]] std::vector<std::string> node_names(std::string_view start) const;

  /// Makes these the conclusions that `save` writes and an open file holds, until the evidence changes.
  /// Before that, they are those of the loaded files. It does nothing if they rest on other evidence, on
  /// assumptions, or on observations that were `given`.
  void keep(const Answers& conclusions);

  /// Writes all evidence, with its sources, and the conclusions that are kept. The file appears whole or not
  /// at all. By default its extension picks the format. `warn` hears first what the format cannot hold.
  using Warn = std::function<void(const Warning&)>;
  void save(const std::string& path, std::optional<Format> format = {}, const Warn& warn = {});
  /// The same, piece by piece and in order. `path` is where the pieces will lie, if that is known.
  void save(const std::function<void(std::string_view)>& sink, Format format, const Warn& warn = {},
            const std::string& path = {});

 private:
  friend class BackgroundSweep;
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace credence
