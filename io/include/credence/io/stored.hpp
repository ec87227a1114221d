// What a stored base holds beside its evidence. None of it is evidence, and loading it sets no belief.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "credence/atomspace/ids.hpp"
#include "credence/atomspace/truth_value.hpp"

namespace credence {

/// By the names of their flags, such as "default-confidence". "k" is always that of the space that was
/// stored.
using StoredSettings = std::map<std::string, std::string, std::less<>>;

/// The setting that holds the prefixes which loaded files have declared.
inline constexpr const char* prefix_setting = "prefix";

struct Conclusion {
  AtomId atom{};
  TruthValue value;
  Histogram primary;  ///< with `instantaneous`, empty unless the atom was sampled
  Histogram instantaneous;
};

struct StoredDerivation {
  std::string rule;
  std::vector<AtomId> premises;
  AtomId conclusion{};
};

}  // namespace credence
