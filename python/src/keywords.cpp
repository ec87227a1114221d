// Spells each Python value as the command line would, and lets its row of the table read it.
#include "keywords.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "credence/atomspace/suggest.hpp"

namespace credence::python {
namespace {

std::string keyword_of(const Setting& setting) {
  std::string keyword(setting.name);
  std::ranges::replace(keyword, '-', '_');
  return keyword;
}

bool offers(const Offer& offer, const Setting& setting) {
  // The command line reads `threads` as it loads, but here it belongs to each call.
  const bool by_stage = setting.name != "threads" && std::ranges::count(offer.stages, setting.stage) > 0;
  return by_stage || std::ranges::count(offer.names, setting.name) > 0;
}

const Setting& setting_named(const std::string& keyword, const Offer& offer) {
  std::vector<std::string> known;
  std::string hint;
  for (const Setting& setting : all_settings()) {
    const bool matches = keyword_of(setting) == keyword;
    if (offers(offer, setting)) {
      if (matches) return setting;
      known.push_back(keyword_of(setting));
    } else if (matches && setting.stage == Setting::Stage::Loading && setting.name != "threads") {
      hint = "; give it to KnowledgeBase() or set_options()";
    }
  }
  throw Error(Error::Kind::Usage, fmt::format("{}() takes no option '{}'{}", offer.verb, keyword,
                                              hint.empty() ? did_you_mean(keyword, known) : hint));
}

bool is_path(nb::handle value) { return nb::hasattr(value, "__fspath__"); }

std::string spelled(nb::handle value) {
  if (is_path(value)) return nb::cast<std::filesystem::path>(value);
  // 1e6 is how people write a million.
  const bool is_whole = PyFloat_Check(value.ptr()) && nb::cast<bool>(value.attr("is_integer")());
  const nb::str text(is_whole ? nb::handle(nb::int_(value)) : value);
  Py_ssize_t size = 0;
  const char* bytes = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
  if (bytes == nullptr) throw nb::python_error();
  return {bytes, static_cast<std::size_t>(size)};
}

void apply(const Setting& setting, nb::handle value, Settings& settings) {
  setting.reset(settings);
  if (value.is_none()) return;
  if (nb::isinstance<nb::str>(value)) return setting.set(settings, spelled(value));
  if (setting.name == "header" && nb::isinstance<nb::bool_>(value))
    return setting.set(settings, nb::bool_(value) ? "yes" : "no");
  if (setting.name == "half-life" && nb::hasattr(value, "total_seconds"))
    return setting.set(settings, spelled(value.attr("total_seconds")()) + 's');
  if (setting.placeholder.empty()) return setting.set(settings, nb::bool_(value) ? "on" : "off");
  if (!setting.is_list() || is_path(value)) return setting.set(settings, spelled(value));
  const bool is_mapping = nb::hasattr(value, "keys");
  for (const nb::handle item : value)
    setting.set(settings, is_mapping ? spelled(item) + '=' + spelled(value[item]) : spelled(item));
}

template <class Value>
constexpr const char* kind_of(Value Settings::* /*field*/) {
  if constexpr (std::is_same_v<Value, bool>) return "bool";
  if constexpr (std::is_same_v<Value, std::string>) return "text";
  if constexpr (std::is_same_v<Value, Setting::Words>) return "list";
  return std::is_same_v<Value, double> || std::is_same_v<Value, std::optional<double>> ? "float" : "int";
}

}  // namespace

Settings read_keywords(const nb::dict& keywords, const Offer& offer, Settings settings) {
  for (const auto& [keyword, value] : keywords)
    apply(setting_named(spelled(keyword), offer), value, settings);
  return settings;
}

nb::dict to_keywords(const Settings& settings, Setting::Stage stage) {
  nb::dict keywords;
  for (const Setting& setting : all_settings()) {
    if (!offers({.stages = {stage}}, setting)) continue;
    const nb::object value = std::visit([&](auto field) { return nb::cast(settings.*field); }, setting.field);
    keywords[keyword_of(setting).c_str()] =
        !setting.is_list() && setting.get(settings).empty() ? nb::none() : value;
  }
  return keywords;
}

nb::list describe_keywords() {
  nb::list rows;
  for (const Setting& setting : all_settings()) {
    const char* kind = std::visit([](auto field) { return kind_of(field); }, setting.field);
    rows.append(nb::make_tuple(keyword_of(setting), kind, setting.get({}), setting.help));
  }
  return rows;
}

}  // namespace credence::python
