// Takes the rows of the worlds first, and then those of PLN and of plain evidence.
#include "listing.hpp"

#include "credence/report/output.hpp"
#include "credence/rules/joint_share.hpp"
#include "misspellings.hpp"

namespace credence {
namespace {

constexpr std::size_t questions_spell_checked = 20;

bool is_constant(const GroundAtom& ground) { return ground.literal.event() == ground::EventId::never; }

std::string reason_for_none(const Matches& found, StopReason stop) {
  if (!found.matches.empty()) return "every answer is asserted, and only new ones were asked for";
  if (stop == StopReason::Complete) return found.reason;
  return "not found before the search ended: " + describe(stop);
}

}  // namespace

void Listing::list_conclusions(std::span<const NodeId> conclusions, std::vector<CertainRows> left, bool all) {
  const std::vector<GroundAtom>& ground = table_.worlds->atoms;
  std::vector<AnswerRow>& rows = table_.groups.emplace_back().rows;
  for (CertainRows& some : left) table_.groups.back().blocks.push_back({std::move(some)});
  reserve_dense(rows, ground.size() + conclusions.size());
  std::vector<bool> listed(space_.id_limit());
  const auto is_first = [&](AtomId atom) {
    if (listed[index_of(atom)]) return false;
    listed[index_of(atom)] = true;
    return true;
  };

  // The worlds come first, since they also count what PLN estimates.
  for (std::uint32_t world = 0; world < ground.size(); ++world) {
    if (!is_untouched(ground[world]) && is_first(ground[world].atom)) rows.push_back(row_of_world(world));
  }
  for (const NodeId node : conclusions) {
    if (is_first((*table_.graph)[node].atom)) rows.push_back(row_of_node(node));
  }
  if (!all) return;
  for (std::uint32_t world = 0; world < ground.size(); ++world) {
    if (is_first(ground[world].atom)) rows.push_back(row_of_world(world));
  }
  for (std::uint32_t id = 1; id < listed.size(); ++id) {
    const AtomId atom{id};
    if (space_.type(atom) != Type::none && space_.has_evidence(atom) && is_first(atom))
      rows.push_back(row_of_evidence(atom));
  }
}

void Listing::list_matches(std::vector<Matches> answers, bool only_new) {
  std::size_t unmatched = 0;
  for (Matches& found : answers) {
    AnswerGroup group{.question = found.question, .variables = std::move(found.variables)};
    reserve_dense(group.rows, found.matches.size());
    group.values.reserve(found.matches.size() * group.variables.size());
    for (const Match& match : found.matches) {
      if (only_new && space_.has_evidence(match.atom)) continue;
      AnswerRow row = match.node != NodeId::none ? row_of_node(match.node) : row_of_world(match.world);
      row.match = static_cast<std::uint32_t>(group.rows.size());
      group.rows.push_back(row);
      group.values.insert(group.values.end(), match.values.begin(), match.values.end());
    }
    const bool is_unmatched = found.empty();
    if (found.rows.size() > 0) group.blocks.push_back({std::move(found.rows)});
    if (group.empty()) group.reason = reason_for_none(found, table_.summary.stop);
    if (is_unmatched && ++unmatched <= questions_spell_checked)
      group.reason += misspelling_in(space_, group.question);
    table_.groups.push_back(std::move(group));
  }
}

AnswerRow Listing::row_of_node(NodeId node) {
  const Node& found = (*table_.graph)[node];
  AnswerRow row{.value = found.value,
                .atom = found.atom,
                .node = node,
                .method = found.revised ? Method::Estimated : Method::Asserted};
  if (const JointShare joint = JointShare::of(*table_.graph, found); joint.weight > 0) {
    row.error = static_cast<float>(joint.weight * joint.error);
    if (joint.weight == 1) row.method = Method::Sampled;
  }
  return with_detail(row);
}

AnswerRow Listing::row_of_world(std::uint32_t world) {
  const GroundAtom& ground = table_.worlds->atoms[world];
  AnswerRow row{.atom = ground.atom, .world = world};
  if (is_untouched(ground)) {
    row.value = space_.evidence(ground.atom);
  } else if (ground.literal == ground::always) {
    row.take({.value = {1, certain}}, ground);
  }
  return with_detail(row);
}

AnswerRow Listing::row_of_evidence(AtomId atom) {
  return with_detail({.value = space_.evidence(atom), .atom = atom});
}

bool Listing::is_untouched(const GroundAtom& ground) const {
  return ground.is_asserted && (!ground.meets_observation || is_constant(ground)) &&
         space_.has_evidence(ground.atom);
}

AnswerRow Listing::with_detail(AnswerRow row) {
  if (!space_.has_evidence(row.atom)) return row;
  row.detail = static_cast<std::uint32_t>(table_.details.size());
  RowDetail& detail = table_.details.emplace_back(RowDetail{.evidence = space_.evidence(row.atom)});
  if (detail.evidence == row.value) detail.shape = space_.evidence_histogram(row.atom);
  return row;
}

}  // namespace credence
