// The options that a stored base keeps, since its evidence would read otherwise without them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "credence/io/stored.hpp"
#include "credence/session/options.hpp"

namespace credence {

[[nodiscard]] StoredSettings to_stored(const BaseOptions& options);
/// The stored `k` and default confidence replace those of `options`. Stored relations join its own, which
/// win.
[[nodiscard]] BaseOptions from_stored(const StoredSettings& stored, const BaseOptions& options);

/// Each as NAME=TYPE.
[[nodiscard]] std::vector<std::string> stored_relations(const StoredSettings& stored);
[[nodiscard]] inline std::string relation_name(const std::string& relation) {
  return relation.substr(0, relation.rfind('='));
}

}  // namespace credence
