// Writes records as JSON Lines, TSV or CSV.
#include "output/records.hpp"

#include <algorithm>
#include <vector>

#include "credence/report/text.hpp"

namespace credence {
namespace {

std::string cell_of(const Record& record, const std::string& key, char separator) {
  const auto value = record.find(key);
  if (value == record.end() || value->is_null()) return "";
  if (separator == ',' && value->is_structured()) return text_cell(dump(*value));
  return value->is_string() ? text_cell(value->get_ref<const std::string&>()) : dump(*value);
}

void append_cells(std::string& text, std::span<const Record> records, char separator) {
  std::vector<std::string> keys;
  for (const Record& record : records) {
    for (const auto& item : record.items()) {
      if (std::ranges::count(keys, item.key()) == 0) keys.push_back(item.key());
    }
  }
  const auto after = [&](const std::string& key) { return &key == &keys.back() ? '\n' : separator; };
  for (const std::string& key : keys) text.append(key).push_back(after(key));
  for (const Record& record : records) {
    for (const std::string& key : keys) text.append(cell_of(record, key, separator)).push_back(after(key));
  }
}

}  // namespace

std::string dump(const Record& record) {
  return record.dump(-1, ' ', false, Record::error_handler_t::replace);
}

Record record_of(const std::optional<Belief>& belief) {
  if (!belief) return nullptr;
  return {{"strength", belief->strength}, {"confidence", belief->confidence}};
}

Record record_of(const Fact& fact) {
  Record citations = Record::array();
  for (const Citation& citation : fact.citations) {
    Record& cited = citations.emplace_back(record_of(citation.value));
    cited.update({{"source", citation.source}, {"file", citation.file}, {"line", citation.line}});
    if (!citation.time.empty()) cited["time"] = citation.time;
  }
  return {{"atom", fact.atom.atomese},
          {"asserted", record_of(fact.asserted)},
          {"citations", std::move(citations)}};
}

Record record_of(const Model& model) {
  return {{"kind", "model"},
          {"description", model.description},
          {"model_bits", model.model_bits},
          {"data_bits", model.data_bits},
          {"posterior", model.posterior}};
}

void write_records(std::span<const Record> records, const Output& output) {
  std::string text;
  if (output.format == OutputFormat::Tsv || output.format == OutputFormat::Csv) {
    append_cells(text, records, output.format == OutputFormat::Csv ? ',' : '\t');
  } else {
    for (const Record& record : records) text.append(dump(record)).push_back('\n');
  }
  output.sink(text);
}

}  // namespace credence
