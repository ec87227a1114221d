// Puts a row's text together from those of its parts, where the group shares them.
#include "output/row_speller.hpp"

#include "credence/atomspace/parallel.hpp"
#include "credence/io/atomese.hpp"
#include "credence/io/brief.hpp"

namespace credence {

RowSpeller::RowSpeller(const AnswerTable& table, Notation notation, Escape escape)
    : table_(table), space_(*table.space), notation_(notation), escape_(escape) {
  for (const AnswerGroup& group : table.groups) {
    std::vector<std::string>& texts = texts_.emplace_back(group.shared_parts.size());
    parallel_each(texts.size(), rows_per_task, [&](std::size_t rank) {
      const AtomId part = group.shared_parts[rank];
      if (!space_.is_node(part)) return;
      append(texts[rank], part);
      if (notation == Notation::Brief && texts[rank] != space_.name(part)) texts[rank].clear();
    });
  }
}

void RowSpeller::append(std::string& out, AtomId atom) const {
  const std::size_t start = out.size();
  notation_ == Notation::Brief ? append_brief(out, space_, atom) : append_atom(out, space_, atom);
  if (escape_ != nullptr) escape_(out, start);
}

void RowSpeller::append(std::string& out, const RowSlice& slice, const AnswerRow& row) const {
  if (append_from_parts(out, texts_[slice.query], row)) return;
  prefetch_after(space_, row, slice.rows);
  append(out, row.atom);
}

void RowSpeller::append_value(std::string& out, const RowSlice& slice, const AnswerRow& row,
                              std::size_t place) const {
  const AnswerGroup& group = table_.groups[slice.query];
  const std::vector<std::string>& texts = texts_[slice.query];
  const AtomId value = group.values_of(row)[place];
  for (const std::uint32_t rank : row.part_ranks) {
    if (texts.empty() || rank == 0 || group.shared_parts[rank - 1] != value || texts[rank - 1].empty())
      continue;
    out += texts[rank - 1];
    return;
  }
  append(out, value);
}

bool RowSpeller::append_from_parts(std::string& out, const std::vector<std::string>& texts,
                                   const AnswerRow& row) const {
  if (texts.empty() || !row.is_flat) return false;
  std::array<std::string_view, 3> parts;
  std::size_t count = 0;
  for (; count < parts.size() && row.part_ranks[count] != 0; ++count) {
    parts[count] = texts[row.part_ranks[count] - 1];
    if (parts[count].empty()) return false;
  }

  const bool is_fact = row.type == Type::Evaluation;
  const bool is_brief = notation_ == Notation::Brief;
  if (is_brief) {
    out.append(is_fact ? parts[0] : space_.type_name(row.type)).push_back('(');
  } else if (is_fact) {
    out.append("(Evaluation ").append(parts[0]).append(" (List ");
  } else {
    (out += '(').append(space_.type_name(row.type)).push_back(' ');
  }
  for (std::size_t part = is_fact ? 1 : 0; part < count; ++part) {
    out += parts[part];
    if (part + 1 < count) out += is_brief ? ", " : " ";
  }
  out.append(is_fact && !is_brief ? 2 : 1, ')');
  return true;
}

}  // namespace credence
