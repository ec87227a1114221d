// The space's lists grow at their heads, so what is new in one ends at the first atom that was read.
#include "load/name_index.hpp"

#include <algorithm>

#include "credence/atomspace/parallel.hpp"
#include "credence/atomspace/stated_names.hpp"
#include "formats/rdf/rdf_graph.hpp"
#include "store/content_hash.hpp"
#include "text/unicode.hpp"

namespace credence {

std::string_view last_part_of(std::string_view name) {
  const bool is_id = name.starts_with('/') ||
                     (name.find(':') != std::string_view::npos && (is_letter(name[0]) || name[0] == '_'));
  if (!is_id || name.find_first_of(" ^") != std::string_view::npos) return {};
  const std::size_t mark = name.find_last_of("#/");
  // A blank node has no name, unless it is <#me> in a file without a base.
  if (name[0] == '_' && mark == std::string_view::npos) return {};
  return name.substr((mark != std::string_view::npos ? mark : name.rfind(':')) + 1);
}

std::vector<AtomId> NameIndex::find(Type type, std::string_view text) {
  const Labels labels(space_);
  catch_up(labels);
  std::vector<AtomId> ids;
  const std::uint64_t hash = text_hash(text);
  const auto consider = [&](const Entry& entry) {
    const bool is_node = space_.is_node(entry.atom);
    if (entry.hash != hash || text_of(entry.atom) != text || !(is_node || labels.is_label(entry.atom)))
      return;
    const AtomId named = is_node ? entry.atom : space_.children(space_.children(entry.atom)[1])[0];
    // A relation has its label as a Concept.
    if (const AtomId id = space_.find_node(type, space_.name(named)); is_stated(space_, id))
      ids.push_back(id);
  };
  std::for_each(std::ranges::lower_bound(sorted_, hash, {}, &Entry::hash),
                std::ranges::upper_bound(sorted_, hash, {}, &Entry::hash), consider);
  std::ranges::for_each(recent_, consider);
  return ids;
}

std::string_view NameIndex::text_of(AtomId atom) const {
  if (space_.is_node(atom)) return last_part_of(space_.name(atom));
  const std::span<const AtomId> parts = space_.children(atom);
  if (parts.size() != 2 || space_.children(parts[1]).size() != 2) return {};
  return split_literal(space_.name(space_.children(parts[1])[1])).text;
}

bool NameIndex::read(AtomId atom) {
  if (index_of(atom) >= is_read_.size()) is_read_.resize(space_.id_limit());
  if (is_read_[index_of(atom)]) return false;
  is_read_[index_of(atom)] = true;
  if (const std::string_view text = text_of(atom); !text.empty()) recent_.push_back({text_hash(text), atom});
  return true;
}

void NameIndex::catch_up(const Labels& labels) {
  for (const Type type : {Type::Concept, Type::Predicate}) {
    const auto nodes = space_.atoms_of_type(type);
    for (auto node = nodes.begin(); node != nodes.end();) read(*node) ? node.advance() : node.skip_list();
  }
  for (const AtomId relation : labels.relations()) {
    for (const AtomId fact : space_.incoming(relation, Side::First, Tier::Stated)) {
      if (!read(fact)) break;
    }
  }
  // This balances the scans of the recent entries against the merges.
  if (recent_.size() * recent_.size() <= sorted_.size()) return;
  const auto by_hash = [](const Entry& left, const Entry& right) { return left.hash < right.hash; };
  parallel_sort(recent_, by_hash);
  const auto middle = sorted_.insert(sorted_.end(), recent_.begin(), recent_.end());
  std::inplace_merge(sorted_.begin(), middle, sorted_.end(), by_hash);
  recent_ = std::vector<Entry>();
}

}  // namespace credence
