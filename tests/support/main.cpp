// The entry point of every test executable, compiled once.
#define CATCH_CONFIG_RUNNER
#include <hwy/targets.h>

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "catch.hpp"

namespace {

/// What CTest takes for a test that was skipped.
constexpr int skipped = 77;

/// Keeps the kernels to "avx2" or "portable". Returns false if a plain run would take those anyway, or the
/// machine lacks them. In Highway a better instruction set has a lower bit.
bool keep_kernels_to(std::string_view name) {
  const std::int64_t wanted = name == "avx2" ? HWY_AVX2 : HWY_EMU128 | HWY_SCALAR;
  const std::int64_t better = (wanted & -wanted) - 1;
  const std::int64_t supported = hwy::SupportedTargets();
  hwy::DisableTargets(better);
  return (supported & wanted) != 0 && (supported & better) != 0;
}

}  // namespace

int main(int argc, char** argv) {
  const char* instructions = std::getenv("CREDENCE_TEST_INSTRUCTIONS");
  if (instructions != nullptr && !keep_kernels_to(instructions)) return skipped;
  return Catch::Session().run(argc, argv);
}
