// The libFuzzer target for tables with a declared meaning, and for times and spans.
#include <cstdint>

#include "../any_input.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string fault =
      credence::testing::fault_in_declaring({reinterpret_cast<const char*>(data), size});
  if (!fault.empty()) throw std::logic_error(fault);
  return 0;
}
