// Puts a row's text together from those of its parts, where the group shares them.
#include "output/row_speller.hpp"

#include "credence/atomspace/parallel.hpp"
#include "credence/io/atomese.hpp"
#include "credence/io/brief.hpp"
#include "credence/report/ordering.hpp"

namespace credence {

RowSpeller::RowSpeller(const AnswerTable& table, Notation notation, Escape escape)
    : table_(table), space_(*table.space), labels_(space_), notation_(notation), escape_(escape) {
  for (const AnswerGroup& group : table.groups) {
    std::vector<std::string>& texts = texts_.emplace_back(group.shared_parts.size());
    parallel_each(texts.size(), rows_per_task, [&](std::size_t rank) {
      const AtomId part = group.shared_parts[rank];
      if (!space_.is_node(part)) return;
      append(texts[rank], part);
      if (notation != Notation::Atomese && texts[rank] != space_.name(part)) texts[rank].clear();
    });
  }
}

void RowSpeller::append(std::string& out, AtomId atom) const {
  const std::size_t start = out.size();
  if (notation_ == Notation::Labelled) {
    append_labelled(out, labels_, atom);
  } else {
    notation_ == Notation::Brief ? append_brief(out, space_, atom) : append_atom(out, space_, atom);
  }
  if (escape_ != nullptr) escape_(out, start);
}

void RowSpeller::append(std::string& out, const RowSlice& slice, const AnswerRow& row) const {
  if (row.block != AnswerRow::none) return append_from_block(out, slice, row);
  const std::size_t count = std::ranges::find(row.part_ranks, 0U) - row.part_ranks.begin();
  if (row.is_flat && append_from_parts(out, texts_[slice.query], row.type, count,
                                       [&](std::size_t place) { return row.part_ranks[place]; }))
    return;
  prefetch_after(space_, row, slice.rows);
  append(out, row.atom);
}

void RowSpeller::append_from_block(std::string& out, const RowSlice& slice, const AnswerRow& row) const {
  const AnswerGroup& group = table_.groups[slice.query];
  const CertainRows& rows = group.blocks[row.block].rows;
  const std::size_t heads = rows.signature.head != AtomId::none ? 1 : 0;
  const auto rank_at = [&](std::size_t place) {
    return (*group.rank_of)[index_of(place < heads ? rows.signature.head
                                                   : rows.argument(row.match, place - heads))];
  };
  if ((heads > 0 || is_spelled_plainly(space_, rows.signature.type)) &&
      append_from_parts(out, texts_[slice.query], rows.signature.type, heads + rows.arguments.size(),
                        rank_at))
    return;
  AtomId atom = AtomId::none;
  rows.add_atoms(row.match, {&atom, 1});
  append(out, atom);
}

void RowSpeller::append_value(std::string& out, const RowSlice& slice, const AnswerRow& row,
                              std::size_t place) const {
  const AnswerGroup& group = table_.groups[slice.query];
  const std::vector<std::string>& texts = texts_[slice.query];
  const AtomId value = group.values_of(row)[place];
  const std::array<std::uint32_t, 3> ranks =
      row.block != AnswerRow::none ? std::array<std::uint32_t, 3>{(*group.rank_of)[index_of(value)]}
                                   : row.part_ranks;
  for (const std::uint32_t rank : ranks) {
    if (texts.empty() || rank == 0 || group.shared_parts[rank - 1] != value || texts[rank - 1].empty())
      continue;
    out += texts[rank - 1];
    return;
  }
  append(out, value);
}

template <class RankAt>
bool RowSpeller::append_from_parts(std::string& out, const std::vector<std::string>& texts, Type type,
                                   std::size_t count, const RankAt& rank_at) const {
  if (texts.empty()) return false;
  const auto text_at = [&](std::size_t place) -> const std::string& { return texts[rank_at(place) - 1]; };
  for (std::size_t part = 0; part < count; ++part) {
    if (text_at(part).empty()) return false;
  }

  const bool is_fact = type == Type::Evaluation;
  const bool is_brief = notation_ != Notation::Atomese;
  if (is_brief) {
    out.append(is_fact ? std::string_view(text_at(0)) : space_.type_name(type)).push_back('(');
  } else if (is_fact) {
    out.append("(Evaluation ").append(text_at(0)).append(" (List ");
  } else {
    (out += '(').append(space_.type_name(type)).push_back(' ');
  }
  for (std::size_t part = is_fact ? 1 : 0; part < count; ++part) {
    out += text_at(part);
    if (part + 1 < count) out += is_brief ? ", " : " ";
  }
  out.append(is_fact && !is_brief ? 2 : 1, ')');
  return true;
}

}  // namespace credence
