// Options as the text that a stored base holds, and back.
#include "stored_settings.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace credence {
namespace {

constexpr std::string_view stored_setting_names[] = {"k", "default-confidence"};
/// A name may hold any other character.
constexpr char relation_separator = '\0';

}  // namespace

StoredSettings to_stored(const BaseOptions& options) {
  StoredSettings stored;
  for (const std::string_view name : stored_setting_names)
    stored.emplace(name, find_setting(name).get({options, {}}));
  if (!options.relations.empty())
    stored.emplace("relation",
                   fmt::to_string(fmt::join(options.relations, std::string_view(&relation_separator, 1))));
  return stored;
}

BaseOptions from_stored(const StoredSettings& stored, const BaseOptions& options) {
  Settings settings{options, {}};
  for (const std::string_view name : stored_setting_names) {
    if (const auto value = stored.find(name); value != stored.end())
      find_setting(name).set(settings, value->second);
  }
  settings.relations = stored_relations(stored);
  std::erase_if(settings.relations, [&](const std::string& kept) {
    return std::ranges::count(options.relations, relation_name(kept), relation_name) != 0;
  });
  settings.relations.insert(settings.relations.end(), options.relations.begin(), options.relations.end());
  return settings;
}

std::vector<std::string> stored_relations(const StoredSettings& stored) {
  std::vector<std::string> relations;
  const auto found = stored.find("relation");
  for (std::size_t at = 0; found != stored.end() && at < found->second.size();
       at += relations.back().size() + 1)
    relations.push_back(found->second.substr(at, found->second.find(relation_separator, at) - at));
  return relations;
}

}  // namespace credence
