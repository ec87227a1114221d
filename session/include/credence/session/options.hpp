// Every setting, as plain values, and the one table that gives each its flag, range and help.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace credence {

/// How statements are read. `k` holds for the life of a knowledge base.
struct BaseOptions {
  double k = 1;
  double default_confidence = 0.9;
  std::string input_format;
  std::vector<std::string> relations;

  // What the rows of tables say; see TableMeaning.
  std::vector<std::string> facts;
  std::vector<std::string> keys;
  std::string strength;
  std::string time;
  std::string header = "auto";
  std::vector<std::string> missing;

  std::string entailment = "owl";
};

/// How one run derives, samples and reports. The table in options.cpp describes each.
struct Options {
  std::vector<std::string> assume;
  std::vector<std::string> rules;
  std::optional<std::uint64_t> depth;
  double min_confidence = 0.001;
  std::optional<std::uint64_t> max_atoms;
  std::optional<double> timeout;
  std::optional<std::uint64_t> threads;

  std::optional<std::uint64_t> sweeps;
  std::uint64_t seed = 1;
  std::uint64_t bins = 16;
  std::string dynamics = "gibbs";
  std::optional<std::uint64_t> fold_every;
  std::optional<double> fold_weight;
  double decay = 0;
  std::vector<std::string> focus;
  /// Keeps so many draws of each chain for every answer, for `raw_draws`. No output holds them, so it has no
  /// flag.
  std::uint64_t draws = 0;

  std::optional<std::uint64_t> limit;
  bool all = false;
  bool only_new = false;
  std::string report;

  double effort = 1;
  std::vector<std::string> heads;
  std::vector<std::string> test;
  std::vector<std::string> candidates;
  std::vector<std::string> exclude;
  std::vector<std::string> score;
  std::optional<double> completeness;

  std::vector<std::string> given;
  std::string method = "auto";

  std::string half_life;
  std::string at;
  double min_strength = 0;
  std::optional<std::uint64_t> iterations;
  std::vector<std::string> closed;

  friend bool operator==(const Options&, const Options&) = default;
};

/// All that a command line or a shell can set.
struct Settings : BaseOptions, Options {};

/// One row of the table.
struct Setting {
  /// The part of a run that reads it, so that a command offers only what it obeys.
  enum class Stage : std::uint8_t {
    Loading,
    Chaining,
    Sampling,
    Listing,
    Inferring,
    Asking,
    LearningRules,
    Fitting
  };

  struct Range {
    double least = 0;
    double most = std::numeric_limits<double>::infinity();
    bool above_least = false;  ///< `least` itself is out of range
  };

  using Words = std::vector<std::string>;
  using Field = std::variant<bool Settings::*, double Settings::*, std::optional<double> Settings::*,
                             std::uint64_t Settings::*, std::optional<std::uint64_t> Settings::*,
                             std::string Settings::*, Words Settings::*>;

  std::string_view name;
  std::string_view placeholder;  ///< empty for a switch; "X,..." where commas part a list
  Stage stage;
  Field field;
  std::string_view help;
  Range range;
  std::span<const std::string> choices;

  /// Parses and checks `text`, or throws a usage error. A list grows by it.
  void set(Settings& settings, std::string_view text) const;
  void reset(Settings& settings) const;
  /// Empty where it is not set.
  [[nodiscard]] std::string get(const Settings& settings) const;
  [[nodiscard]] bool is_list() const { return std::holds_alternative<Words Settings::*>(field); }
};

[[nodiscard]] std::span<const Setting> all_settings();

/// Throws a usage error, with a suggestion, where there is none of that name.
[[nodiscard]] const Setting& find_setting(std::string_view name);

/// Throws a usage error that names the first setting which is out of range.
void validate(const Settings& settings);

}  // namespace credence
