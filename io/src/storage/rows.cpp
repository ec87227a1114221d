// Gathers, orders and prints the rows of an export.
#include "storage/rows.hpp"

#include <tuple>

#include "credence/atomspace/parallel.hpp"

namespace credence {

std::vector<ExportRow> list_statements(const AtomSpace& space) {
  std::vector<ExportRow> rows;
  const AtomSpace::StatementVisitor add = [&](AtomId atom, const Statement& statement,
                                              std::span<const float> bins) {
    rows.push_back({atom, false, statement, bins});
  };
  for (std::size_t id = 1; id < space.id_limit(); ++id) {
    const auto atom = static_cast<AtomId>(id);
    if (space.has_statements(atom)) space.visit_statements(atom, add);
  }

  std::vector<std::size_t> rank_of_source;
  std::size_t rank = 0;
  for (const SourceId source : space.sources()) {
    rank_of_source.resize(std::max(rank_of_source.size(), index_of(source) + 1));
    rank_of_source[index_of(source)] = rank++;
  }
  const auto place = [&](const ExportRow& row) {
    return std::tuple(rank_of_source[index_of(row.statement.source)], row.statement.line,
                      row.statement.cause);
  };
  const auto content = [&](const ExportRow& row) {
    return std::tuple(space.hash(row.atom), row.statement.value.strength, row.statement.value.count,
                      row.statement.time);
  };
  parallel_sort(rows, [&](const ExportRow& left, const ExportRow& right) {
    if (place(left) != place(right)) return place(left) < place(right);
    if (content(left) != content(right)) return content(left) < content(right);
    return std::lexicographical_compare(left.histogram.begin(), left.histogram.end(), right.histogram.begin(),
                                        right.histogram.end());
  });
  return rows;
}

std::vector<ExportRow> list_conclusions(const AtomSpace& space) {
  std::vector<std::pair<std::uint64_t, AtomId>> by_hash;
  for (std::size_t id = 1; id < space.id_limit(); ++id) {
    const auto atom = static_cast<AtomId>(id);
    const std::optional<TruthValue> belief = space.conclusion(atom);
    if (belief && belief->known() && *belief != space.evidence(atom))
      by_hash.emplace_back(space.hash(atom), atom);
  }
  parallel_sort(by_hash);
  std::vector<ExportRow> rows(by_hash.size());
  std::transform(by_hash.begin(), by_hash.end(), rows.begin(), [&](const auto& item) {
    return ExportRow{item.second, true, {space.primary(item.second)}};
  });
  return rows;
}

void print_rows(std::span<const ExportRow> rows,
                const std::function<void(std::string&, const ExportRow&)>& print, const Sink& sink) {
  constexpr std::size_t rows_per_text = 4096;
  std::vector<std::string> texts;
  while (!rows.empty()) {
    texts.resize(std::min(8 * worker_count(), (rows.size() - 1) / rows_per_text + 1));
    parallel_each(texts.size(), 1, [&](std::size_t index) {
      std::string text = std::move(texts[index]);  // neighbours in the vector share a cache line
      text.clear();
      const std::size_t end = std::min(rows.size(), (index + 1) * rows_per_text);
      for (std::size_t row = index * rows_per_text; row < end; ++row) print(text, rows[row]);
      texts[index] = std::move(text);
    });
    for (const std::string& text : texts) sink(text);
    rows = rows.subspan(std::min(rows.size(), texts.size() * rows_per_text));
  }
}

}  // namespace credence
