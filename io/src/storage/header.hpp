// The record that opens a stored base: its version and its settings.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "credence/atomspace/error.hpp"
#include "credence/io/stored.hpp"

namespace credence {
namespace schema {
class Record;
}

inline constexpr std::uint32_t format_version = 3;

[[nodiscard]] std::string encode_header(const StoredSettings& settings);
/// With the `k` of the space that is being stored.
[[nodiscard]] StoredSettings with_k(StoredSettings settings, double k);

/// The `k` of the settings, unless they have none or this one.
[[nodiscard]] std::optional<std::string> other_k(const StoredSettings& settings, double k);

// These throw an Error without a position.
[[nodiscard]] StoredSettings decode_header(std::string_view record);
void parse_record(std::string_view bytes, schema::Record& record);
void check_version(std::int64_t version);
[[noreturn]] void refuse_damaged(std::string_view sign);

/// Calls `work`, and names the file in any Error that it throws.
template <class Work>
auto in_file(const std::string& file, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(error.kind(), error.message(), {file});
  }
}

}  // namespace credence
