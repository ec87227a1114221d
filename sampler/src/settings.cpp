// The ranges of the sampler's settings.
#include <fmt/format.h>

#include "credence/atomspace/error.hpp"
#include "credence/sampler/sampler.hpp"

namespace credence {
namespace {

constexpr std::uint32_t most_bins = 1024;
/// A bin counts draws in 32 bits.
constexpr std::uint32_t most_sweeps = 100'000'000;

template <class Value>
void require(bool in_range, std::string_view name, std::string_view range, Value value) {
  if (!in_range) throw Error(Error::Kind::Usage, fmt::format("{} must be {}, not {}", name, range, value));
}

}  // namespace

void validate(const SampleSettings& settings) {
  const std::uint32_t sweeps = settings.sweeps.value_or(0);
  const double fold_weight = settings.fold_weight.value_or(1);
  require(sweeps <= most_sweeps, "sweeps", fmt::format("at most {}", most_sweeps), sweeps);
  require(settings.bins >= 2 && settings.bins <= most_bins, "bins", fmt::format("from 2 to {}", most_bins),
          settings.bins);
  require(fold_weight > 0 && fold_weight <= 1, "fold-weight", "above 0 and at most 1", fold_weight);
  require(settings.decay >= 0 && settings.decay <= 1, "decay", "from 0 to 1", settings.decay);
}

}  // namespace credence
