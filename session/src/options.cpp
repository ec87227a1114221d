// The table of settings, and how each kind of value is read, checked and shown.
#include "credence/session/options.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "credence/atomspace/error.hpp"
#include "credence/atomspace/suggest.hpp"
#include "run_settings.hpp"

namespace credence {
namespace {

using Words = Setting::Words;

[[noreturn]] void refuse(const Setting& setting, const std::string& wanted, std::string_view given) {
  throw Error(Error::Kind::Usage, fmt::format("{} must be {}, not '{}'{}", setting.name, wanted, given,
                                              did_you_mean(given, setting.choices)));
}

template <class Number>
concept Numeric = std::is_same_v<Number, double> || std::is_same_v<Number, std::uint64_t>;

template <Numeric Number>
std::string wanted(const Setting::Range& range) {
  std::string text = fmt::format("{} {} {}", std::is_integral_v<Number> ? "a whole number" : "a number",
                                 range.above_least ? "above" : "from", range.least);
  if (std::isfinite(range.most)) text += fmt::format(" up to {}", range.most);
  return text;
}

// Reading

template <Numeric Number>
void parse(const Setting& setting, std::string_view text, Number& value) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end()) refuse(setting, wanted<Number>(setting.range), text);
}

template <Numeric Number>
void parse(const Setting& setting, std::string_view text, std::optional<Number>& value) {
  parse(setting, text, value.emplace());
}

void parse(const Setting& setting, std::string_view text, bool& value) {
  if (text != "on" && text != "off") refuse(setting, "on or off", text);
  value = text == "on";
}

void parse(const Setting& /*setting*/, std::string_view text, std::string& value) { value = text; }

void parse(const Setting& setting, std::string_view text, Words& words) {
  if (!setting.placeholder.ends_with(",...")) return words.push_back(std::string(text));
  for (std::size_t start = 0; (start = text.find_first_not_of(", ", start)) != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(", ", start);
    words.emplace_back(text.substr(start, end - start));
    start = end;
  }
}

// Showing

template <Numeric Number>
std::string show(Number value) {
  return fmt::to_string(value);
}

template <Numeric Number>
std::string show(const std::optional<Number>& value) {
  return value ? show(*value) : "";
}

std::string show(bool value) { return value ? "on" : "off"; }
std::string show(const std::string& value) { return value; }
std::string show(const Words& words) { return fmt::format("{}", fmt::join(words, ", ")); }

// Checking

template <Numeric Number>
void check(const Setting& setting, Number value) {
  const auto number = static_cast<double>(value);
  const auto& [least, most, above_least] = setting.range;
  if (!std::isfinite(number) || number < least || number > most || (above_least && number == least)) {
    refuse(setting, wanted<Number>(setting.range), show(value));
  }
}

template <Numeric Number>
void check(const Setting& setting, const std::optional<Number>& value) {
  if (value) check(setting, *value);
}

void check(const Setting& setting, const std::string& value) {
  const bool is_unset = value.empty() && setting.get({}).empty();
  if (!setting.choices.empty() && !is_unset && std::ranges::count(setting.choices, value) == 0) {
    refuse(setting, fmt::format("one of {}", fmt::join(setting.choices, ", ")), value);
  }
}

void check(const Setting& /*setting*/, bool /*value*/) {}
void check(const Setting& /*setting*/, const Words& /*words*/) {}

}  // namespace

std::span<const Setting> all_settings() {
  using enum Setting::Stage;
  constexpr double billion = 1e9;
  static const Words input_formats{"pl",    "scm", "metta", "tsv", "csv", "nt", "ttl",
                                   "jsonl", "bif", "obo",   "rdf", "pb",  "kb"};
  static const Words header_words{"auto", "yes", "no"};
  static const Words entailments{"owl", "none"};
  // clang-format off
  static const Setting table[] = {
      {"k", "K", Loading, &Settings::k,
       "The count at which confidence is 1/2; OpenCog's files use 800", {0, billion, true}},
      {"default-confidence", "C", Loading, &Settings::default_confidence,
       "The confidence of facts that state none", {0, 1, true}},
      {"input-format", "NAME", Loading, &Settings::input_format,
       "Read files as pl, scm, metta, tsv, csv, nt, ttl, rdf, obo, jsonl or bif",
       {}, input_formats},
      {"relation", "NAME=TYPE", Loading, &Settings::relations,
       "Read a relation of tables and RDF as a link type, such as isa=Inheritance"},
      {"fact", "PATTERN", Loading, &Settings::facts,
       "What each row of a table says, such as 'binds(gene, protein)' or '$2($1, $3)'"},
      {"key", "COLUMN", Loading, &Settings::keys,
       "Each other cell of a table is the fact column(key, cell); '$0' numbers the rows"},
      {"strength", "COLUMN", Loading, &Settings::strength,
       "The column that gives each row's strength"},
      {"time", "COLUMN", Loading, &Settings::time,
       "The column that gives each row's time"},
      {"header", "WORD", Loading, &Settings::header,
       "Under --fact, whether the first row is a header: yes, no or auto", {}, header_words},
      {"missing", "CELL", Loading, &Settings::missing,
       "Under --fact and --key, what counts as empty; by default NA, NULL and the like"},
      {"entailment", "NAME", Loading, &Settings::entailment,
       "Whether axioms of RDFS and OWL bring their rules: owl or none", {}, entailments},

      {"assume", "EXPRESSION", Chaining, &Settings::assume,
       "What if: evidence for this run only"},
      {"given", "ATOM|FILE", Chaining, &Settings::given,
       "Known to hold or fail: an atom, its Not, or a file of them"},
      {"half-life", "SPAN", Chaining, &Settings::half_life,
       "Evidence with a time loses half its count in each span, such as 365d"},
      {"at", "TIME", Chaining, &Settings::at,
       "Answer as of this time, or now; by default, that of the latest evidence"},
      {"rules", "NAME,...", Chaining, &Settings::rules,
       "Use only these rules and sets; `credence rules` lists them"},
      {"depth", "N", Chaining, &Settings::depth,
       "At most N rule applications in a row", {0, billion}},
      {"min-confidence", "C", Chaining, &Settings::min_confidence,
       "A weaker conclusion is unknown", {0, 1}},
      {"max-atoms", "N", Chaining, &Settings::max_atoms,
       "Stop after N conclusions; by default, as many as fit the memory", {1}},
      {"timeout", "SECONDS", Chaining, &Settings::timeout,
       "Stop inference after this long, with the results so far", {0, billion, true}},
      {"threads", "N", Loading, &Settings::threads,
       "Use at most N threads; by default, one per core", {1, 65536}},

      {"method", "NAME", Sampling, &Settings::method,
       "For facts and rules: exact, sample, or auto for exact where it fits", {}, method_names()},
      {"sweeps", "N", Sampling, &Settings::sweeps,
       "Exactly N sweeps, or 0 for none; by default, until the error is small", {0, billion / 10}},
      {"seed", "N", Sampling, &Settings::seed,
       "Seeds the random draws"},
      {"bins", "K", Sampling, &Settings::bins,
       "The bins of a histogram", {2, 1024}},
      {"dynamics", "NAME", Sampling, &Settings::dynamics,
       "How a sweep moves values: gibbs, revision, dual or plain", {}, dynamics_names()},
      {"fold-every", "N", Sampling, &Settings::fold_every,
       "Fold draws into beliefs every N sweeps; by default, once at the end", {1, billion}},
      {"fold-weight", "W", Sampling, &Settings::fold_weight,
       "The new draws' share in a fold; by default, all sweeps count alike", {0, 1, true}},
      {"decay", "D", Sampling, &Settings::decay,
       "Under revision and dual, the share of its count a value loses per sweep", {0, 1}},
      {"focus", "PATTERN", Sampling, &Settings::focus,
       "Sample only the matching atoms and their close neighbourhood"},

      {"limit", "N", Listing, &Settings::limit,
       "Keep only the first N results (of each query)", {1}},
      {"min-strength", "S", Listing, &Settings::min_strength,
       "List only answers at least so strong", {0, 1}},
      {"report", "FILE.html", Listing, &Settings::report,
       "Also write the results, their reasons and the conflicts as one page"},
      {"all", "", Inferring, &Settings::all,
       "List every atom that has a value, not only the new and changed ones"},
      {"new", "", Asking, &Settings::only_new,
       "Leave out asserted atoms"},

      {"iterations", "N", Fitting, &Settings::iterations,
       "At most N steps of a fit; by default, enough for most to converge", {1, billion}},
      {"closed", "PREDICATE", Fitting, &Settings::closed,
       "A fact of it that is not stated or observed is false, and not unknown"},

      {"effort", "E", LearningRules, &Settings::effort,
       "Multiplies the work that the search may do", {0, 1000, true}},
      {"head", "RELATION", LearningRules, &Settings::heads,
       "Learn clauses only for this predicate or link type"},
      {"test", "FILE", LearningRules, &Settings::test,
       "Report how well the theory ranks these held-out facts"},
      {"candidates", "FILE", LearningRules, &Settings::candidates,
       "Also try these rules of your own; those that pay for themselves stay"},
      {"exclude", "RELATION", LearningRules, &Settings::exclude,
       "Keep this predicate or link type out of the bodies of clauses"},
      {"score", "FILE", LearningRules, &Settings::score,
       "Learn nothing, and test the theory in this file"},
      {"completeness", "C", LearningRules, &Settings::completeness,
       "The share of the true facts that the base states, if you know it", {0, 1, true}},
  };
  // clang-format on
  return table;
}

void Setting::set(Settings& settings, std::string_view text) const {
  std::visit(
      [&](auto member) {
        auto value = settings.*member;
        parse(*this, text, value);
        check(*this, value);
        settings.*member = std::move(value);
      },
      field);
}

void Setting::reset(Settings& settings) const {
  std::visit([&](auto member) { settings.*member = Settings{}.*member; }, field);
}

std::string Setting::get(const Settings& settings) const {
  return std::visit([&](auto member) { return show(settings.*member); }, field);
}

const Setting& find_setting(std::string_view name) {
  Words names;
  for (const Setting& setting : all_settings()) {
    if (setting.name == name) return setting;
    names.emplace_back(setting.name);
  }
  throw Error(Error::Kind::Usage, fmt::format("there is no setting '{}'{}", name, did_you_mean(name, names)));
}

void validate(const Settings& settings) {
  for (const Setting& setting : all_settings()) {
    std::visit([&](auto member) { check(setting, settings.*member); }, setting.field);
  }
}

}  // namespace credence
