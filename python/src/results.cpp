// Any result as text, in the formats of the command line, and how its run went. A pickle holds just that.
#include "binding.hpp"
#include "credence/io/output_file.hpp"
#include "long_call.hpp"

namespace credence::python {
namespace {

std::span<const OutputFormat> formats_of(const Result& result) {
  const auto& value = result.value;
  if (const auto* unpickled = std::get_if<Unpickled>(&value)) return unpickled->formats;
  if (std::holds_alternative<Explanation>(value)) return explanation_formats;
  const bool has_atoms = std::holds_alternative<Answers>(value) || std::holds_alternative<Learned>(value) ||
                         std::holds_alternative<LearnedRules>(value) ||
                         std::holds_alternative<LearnedStrengths>(value) ||
                         std::holds_alternative<LearnedSources>(value);
  if (has_atoms) return answer_formats;
  return report_formats;
}

void write(const Unpickled& result, const Output& output) {
  output.sink(output.rows > 0 ? result.first_rows : result.texts.at(output.format));
}

void write_result(const Result& result, const Output& output) {
  std::visit([&](const auto& value) { write(value, output); }, result.value);
}

std::string text_of(const Result& result, OutputFormat format, std::size_t rows = 0) {
  return released([&] {
    std::string text;
    write_result(result,
                 {.sink = [&](std::string_view part) { text += part; }, .format = format, .rows = rows});
    return text;
  });
}

/// What a fit writes, in ProbLog; empty for any other result.
std::string problog_of(const Result& result) {
  return std::visit(
      [](const auto& value) -> std::string {
        if constexpr (requires { value.problog; }) return value.problog;
        return {};
      },
      result.value);
}

void write_problog(const Result& result, const std::filesystem::path& path) {
  OutputFile file(path);
  file.write(problog_of(result));
  file.commit();
}

void write_file(const Result& result, const std::filesystem::path& path,
                const std::optional<std::string>& name) {
  const auto offered = formats_of(result);
  const OutputFormat format = name ? output_format_named(*name, offered) : output_format_of(path, offered);
  run_released(nb::none(), [&](const RunControl& control) {
    OutputFile file(path);
    write_result(result,
                 {.sink = [&](std::string_view part) { file.write(part); }, .format = format, .path = path});
    if (!control.should_stop()) file.commit();
  });
}

Summary summary_of(const Result& result) {
  return std::visit(
      []<class Value>(const Value& value) -> Summary {
        if constexpr (std::is_same_v<Value, Answers>) return value.summary();
        if constexpr (std::is_same_v<Value, Explanation> || std::is_same_v<Value, CheckReport>)
          return value.summary;
        if constexpr (std::is_same_v<Value, Learned>) return {.stop = value.stop, .warnings = value.warnings};
        if constexpr (std::is_same_v<Value, LearnedRules>)
          return {.stop = value.stop, .atoms = value.atoms, .warnings = value.warnings};
        if constexpr (std::is_same_v<Value, LearnedStrengths> || std::is_same_v<Value, LearnedSources>)
          return {.stop = value.stop, .unsettled = value.unconverged, .warnings = value.warnings};
        return {};
      },
      result.value);
}

/// The run's warnings, and why it stopped early or None.
nb::tuple remarks_on(const Result& result) {
  const Summary summary = summary_of(result);
  return nb::make_tuple(to_python(summary.warnings),
                        summary.finished() ? std::nullopt : std::optional(describe(summary.stop)));
}

std::string summary_json(const Result& result) {
  const auto* unpickled = std::get_if<Unpickled>(&result.value);
  return unpickled != nullptr ? unpickled->summary : to_json(summary_of(result));
}

using Replacement = decltype(Unpickled::replaced_and_replacements);
/// The members of Unpickled. Texts are bytes, since they may quote a path that is not UTF-8.
using Pickle = std::tuple<std::vector<std::pair<std::string, nb::bytes>>, nb::bytes, std::string, std::string,
                          Replacement>;

Pickle pickle_of(const Result& result) {
  const auto bytes_of = [](const std::string& text) { return nb::bytes(text.data(), text.size()); };
  std::vector<std::pair<std::string, nb::bytes>> texts;
  for (const OutputFormat format : formats_of(result))
    texts.emplace_back(name_of(format), bytes_of(text_of(result, format)));
  Replacement replacement;
  if (const auto* fit = std::get_if<LearnedStrengths>(&result.value))
    replacement.emplace(fit->replaced, fit->replacements);
  if (const auto* again = std::get_if<Unpickled>(&result.value))
    replacement = again->replaced_and_replacements;
  return {texts, bytes_of(text_of(result, OutputFormat::Table, shown_rows)), summary_json(result),
          problog_of(result), replacement};
}

void unpickle(Result* self, const Pickle& pickle) {
  const auto& [texts, first_rows, summary, problog, replacement] = pickle;
  Unpickled result{{}, {}, {first_rows.c_str(), first_rows.size()}, summary, problog, replacement};
  for (const auto& [name, text] : texts) {
    result.formats.push_back(output_format_named(name, all_formats));
    result.texts[result.formats.back()].assign(text.c_str(), text.size());
  }
  new (self) Result{std::move(result)};
}

}  // namespace

void bind_results(nb::module_& module) {
  module.attr("shown_rows") = shown_rows;
  nb::class_<Result>(module, "Result")
      .def("__getstate__", pickle_of)
      .def("__setstate__", unpickle)
      .def("text",
           [](const Result& result, std::string_view format) {
             return lenient_text(text_of(result, output_format_named(format, formats_of(result))));
           })
      .def(
          "first_rows",
          [](const Result& result) { return lenient_text(text_of(result, OutputFormat::Table, shown_rows)); })
      .def("write", write_file, nb::arg(), nb::arg().none())
      .def("problog", problog_of)
      .def("write_problog", write_problog)
      .def("summary", summary_json)
      .def("remarks", remarks_on)
      .def("answers", [](const Result& result) { return std::get<Answers>(result.value); });

  nb::class_<LossTable>(module, "LossTable")
      .def_static("read", [](const std::filesystem::path& path) { return LossTable::read(path); })
      .def_static("of_rows",
                  [](const std::vector<std::tuple<std::string, std::string, double>>& rows) {
                    std::vector<Loss> losses;
                    for (const auto& [action, outcome, loss] : rows)
                      losses.push_back(
                          {action, outcome, loss, {"losses", static_cast<std::uint32_t>(losses.size() + 1)}});
                    return LossTable(losses);
                  })
      .def("outcomes", &LossTable::outcomes)
      .def("decide", [](const LossTable& losses, Result& result) {
        if (Answers* answers = std::get_if<Answers>(&result.value)) {
          *answers = answers->decided(losses);
        } else if (Learned& learned = std::get<Learned>(result.value); !learned.models.empty()) {
          losses.decide(learned);
        }
      });
}

}  // namespace credence::python
