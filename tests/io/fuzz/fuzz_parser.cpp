// The libFuzzer target for one format, which the build names in FUZZED_FORMAT.
#include <array>
#include <cstdint>
#include <stdexcept>

#include "../any_input.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using credence::Format;
  constexpr std::array exports{Format::Atomese,   Format::Tsv,      Format::Csv,
                               Format::JsonLines, Format::Protobuf, Format::Prolog};
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const Format format = *credence::format_named(FUZZED_FORMAT);
  // Text cannot hold all that a stream may, such as a histogram with another mean.
  const Format again = format == Format::Protobuf ? format : exports[size % exports.size()];
  const std::string fault = credence::testing::fault_in_reading(bytes, format, again);
  if (!fault.empty()) throw std::logic_error(fault);
  if (format == Format::Prolog) credence::testing::ask_in_short_form(bytes);
  static_cast<void>(credence::is_unfinished(bytes));
  static_cast<void>(credence::format_of_content(bytes));
  return 0;
}
