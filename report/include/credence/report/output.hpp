// Turns results into text, for people or for programs. Any threads may write at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "credence/atomspace/census.hpp"
#include "credence/fitting/sources.hpp"
#include "credence/fitting/strengths.hpp"
#include "credence/induction/learned.hpp"
#include "credence/report/answers.hpp"
#include "credence/report/reports.hpp"
#include "credence/rules/rule.hpp"
#include "credence/theory/rule_learning.hpp"

namespace credence {

/// `Table` is the one for people; for an explanation it is an indented tree.
enum class OutputFormat : std::uint8_t { Table, Jsonl, Tsv, Scm, Json, Dot, Csv };

[[nodiscard]] std::string_view name_of(OutputFormat format);

/// Throws a usage error, with a suggestion, unless `name` is among `offered`.
[[nodiscard]] OutputFormat output_format_named(std::string_view name, std::span<const OutputFormat> offered);

/// The same by the extension of a file. Without one, or for ".txt", it is the first that is offered.
[[nodiscard]] OutputFormat output_format_of(const std::string& file, std::span<const OutputFormat> offered);

/// The formats that each result can be written in.
inline constexpr OutputFormat answer_formats[] = {OutputFormat::Table, OutputFormat::Jsonl, OutputFormat::Tsv,
                                                  OutputFormat::Scm, OutputFormat::Csv};
inline constexpr OutputFormat report_formats[] = {OutputFormat::Table, OutputFormat::Jsonl, OutputFormat::Tsv,
                                                  OutputFormat::Csv};
inline constexpr OutputFormat explanation_formats[] = {OutputFormat::Table, OutputFormat::Json,
                                                       OutputFormat::Jsonl, OutputFormat::Dot};
inline constexpr OutputFormat all_formats[] = {OutputFormat::Table, OutputFormat::Jsonl, OutputFormat::Tsv,
                                               OutputFormat::Scm,   OutputFormat::Json,  OutputFormat::Dot,
                                               OutputFormat::Csv};

struct Output {
  /// Takes the text piece by piece, in order. Any thread may call it, but never two at once.
  std::function<void(std::string_view)> sink;
  OutputFormat format = OutputFormat::Table;
  /// A table is fitted to these, and says what it hides. 0 means no limit. No other format is ever cut.
  std::size_t width = 0;
  std::size_t rows = 0;
  /// Where the text will lie, if that is known. Atomese then finds its sources again after a move.
  std::string path;
};

/// Each throws a usage error for a format that it does not offer. As Atomese, answers are marked as
/// conclusions, and come with the statements that their atoms have at the time of writing.
void write(const Answers& answers, const Output& output);
void write(const Explanation& explanation, const Output& output);
void write(const CheckReport& report, const Output& output);
void write(const LearnedRules& learned, const Output& output);
void write(const LearnedStrengths& learned, const Output& output);
void write(const LearnedSources& learned, const Output& output);
void write(const Learned& learned, const Output& output);
void write(const Census& census, const Output& output);
void write(std::span<const SourceInfo> sources, const Output& output);
void write(std::span<const Rule> rules, const Output& output);

/// Five characters. A value that is neither 0 nor 1 never reads as one of them.
[[nodiscard]] std::string show_probability(double value);

/// One JSON object and a line break.
[[nodiscard]] std::string to_json(const Summary& summary);

/// The line of JSON that ends the result of an entry in a session. Only an error has a `message`.
[[nodiscard]] std::string end_of_entry(std::uint32_t line, std::string_view status, std::string_view message);

/// Why a run stopped short and what to do about it; empty if it was complete.
[[nodiscard]] std::string describe(StopReason stop);

}  // namespace credence
