// Any result as text, in the formats of the command line, and how its run went.
#include "binding.hpp"
#include "credence/io/output_file.hpp"
#include "long_call.hpp"

namespace credence::python {
namespace {

std::span<const OutputFormat> formats_of(const Result& result) {
  const auto& value = result.value;
  if (std::holds_alternative<Explanation>(value)) return explanation_formats;
  const bool has_atoms = std::holds_alternative<Answers>(value) || std::holds_alternative<Learned>(value) ||
                         std::holds_alternative<LearnedRules>(value) ||
                         std::holds_alternative<LearnedStrengths>(value) ||
                         std::holds_alternative<LearnedSources>(value);
  if (has_atoms) return answer_formats;
  return report_formats;
}

void write_result(const Result& result, const Output& output) {
  std::visit([&](const auto& value) { write(value, output); }, result.value);
}

nb::str text_of_result(const Result& result, std::string_view format, std::size_t rows) {
  return lenient_text(released([&] {
    std::string text;
    write_result(result, {.sink = [&](std::string_view part) { text += part; },
                          .format = output_format_named(format, formats_of(result)),
                          .rows = rows});
    return text;
  }));
}

/// What a fit writes, in ProbLog.
std::string problog_of(const Result& result) {
  const auto* strengths = std::get_if<LearnedStrengths>(&result.value);
  return strengths != nullptr ? strengths->problog : std::get<LearnedSources>(result.value).problog;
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

}  // namespace

void bind_results(nb::module_& module) {
  nb::class_<Result>(module, "Result")
      .def("text", text_of_result)
      .def("write", write_file, nb::arg(), nb::arg().none())
      .def("problog", problog_of)
      .def("write_problog", write_problog)
      .def("summary", [](const Result& result) { return to_json(summary_of(result)); })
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
