// Keyword arguments as settings. Their names, ranges and messages are those of the one table of options.
#pragma once

#include <string_view>
#include <vector>

#include "binding.hpp"

namespace credence::python {

/// The settings that a verb obeys: those of these stages, and those of these names.
struct Offer {
  std::string_view verb;
  std::vector<Setting::Stage> stages;
  std::vector<std::string_view> names;
};

/// `settings`, changed by the keywords. None gives a setting its default. Throws a usage error.
[[nodiscard]] Settings read_keywords(const nb::dict& keywords, const Offer& offer, Settings settings = {});

/// The settings of a stage, as the keywords that give them.
[[nodiscard]] nb::dict to_keywords(const Settings& settings, Setting::Stage stage);

/// For each setting: its keyword, its kind of value, its default and its help.
[[nodiscard]] nb::list describe_keywords();

}  // namespace credence::python
