// Writes and checks the header record.
#include "storage/header.hpp"

#include <fmt/format.h>

#include <limits>

#include "credence.pb.h"
#include "text/numbers.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

constexpr const char* header_name = "credence";

}  // namespace

std::string encode_header(const StoredSettings& settings) {
  schema::Record record;
  schema::Header& header = *record.mutable_header();
  header.set_name(header_name);
  header.set_version(format_version);
  for (const auto& [name, value] : settings) {
    schema::Setting& setting = *header.add_settings();
    setting.set_name(name);
    setting.set_value(value);
  }
  return record.SerializeAsString();
}

StoredSettings with_k(StoredSettings settings, double k) {
  settings.insert_or_assign("k", fmt::format("{}", k));
  return settings;
}

std::optional<std::string> other_k(const StoredSettings& settings, double k) {
  const auto stored = settings.find("k");
  if (stored == settings.end() || parse_number(stored->second) == k) return std::nullopt;
  return printable(stored->second);
}

StoredSettings decode_header(std::string_view record) {
  schema::Record message;
  parse_record(record, message);
  if (message.header().name() != header_name) refuse_damaged("it has no header");
  check_version(message.header().version());
  StoredSettings settings;
  for (const schema::Setting& setting : message.header().settings())
    settings[setting.name()] = setting.value();
  return settings;
}

void parse_record(std::string_view bytes, schema::Record& record) {
  if (bytes.size() > std::numeric_limits<int>::max() ||
      !record.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    refuse_damaged("a record cannot be read");
  }
}

void check_version(std::int64_t version) {
  if (version < 1) refuse_damaged("it has no version");
  if (version <= format_version) return;
  throw Error(
      Error::Kind::Input,
      fmt::format("the base has format version {}, from a newer Credence; this one reads up to version {}",
                  version, format_version));
}

void refuse_damaged(std::string_view sign) {
  throw Error(Error::Kind::Input, fmt::format("the base is damaged or cut off: {}", sign));
}

}  // namespace credence
