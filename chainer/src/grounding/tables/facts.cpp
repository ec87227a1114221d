#include "grounding/tables/facts.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "credence/atomspace/parallel.hpp"
#include "credence/atomspace/variables.hpp"
#include "grounding/tables/events.hpp"

namespace credence::grounding {

Facts::Entry& Facts::entry(const logic::Signature& signature) const {
  const std::scoped_lock lock(mutex_);
  return entries_[signature];
}

RowOrder Facts::by_content() const {
  return [&space = values_.space()](Word event) { return space.hash(stated_atom(event)); };
}

const StatedRows& Facts::rows(const logic::Signature& signature) const {
  Entry& found = entry(signature);
  std::call_once(found.loaded, [&] { found.rows = load(signature); });
  return found.rows;
}

Facts::FactKind Facts::kind_of(AtomId fact) const {
  const TruthValue value = values_.space().evidence(fact);
  return value.strength != 1      ? FactKind::Uncertain
         : value.count != certain ? FactKind::Crisp
                                  : FactKind::Certain;
}

bool Facts::write_row(const logic::Signature& signature, const AtomId& atom, Word* row) const {
  bool is_plain = true;
  for (const AtomId column : columns_of(values_.space(), signature, atom))
    is_plain = (*row++ = values_.canonical(column)) == column && is_plain;
  *row = stated_event(atom);
  return is_plain;
}

StatedRows Facts::load(const logic::Signature& signature) const {
  const AtomSpace& space = values_.space();
  std::vector<std::pair<std::uint64_t, AtomId>> atoms;
  const auto add = [&](AtomId atom) {
    atoms.emplace_back(space.hash(atom), atom);
    return true;
  };
  visit_facts(space, signature, add);
  if (const auto outcomes = outcomes_.find(signature); outcomes != outcomes_.end()) {
    for (const AtomId atom : outcomes->second) {
      if (!space.has_evidence(atom)) add(atom);
    }
  }
  parallel_sort(atoms);

  const std::size_t width = signature.arity + 1;
  GrowingArray<Word> words;
  words.extend(atoms.size() * width);
  std::atomic<std::size_t> not_crisp = 0;
  std::atomic<std::size_t> not_certain = 0;
  std::atomic<bool> has_aliases = false;
  parallel_ranges(atoms.size(), 8192, [&](std::size_t begin, std::size_t end) {
    constexpr std::size_t ahead = 8;
    std::array<std::size_t, index_of(FactKind::Uncertain) + 1> counts{};
    for (std::size_t number = begin; number < end; ++number) {
      if (number + 2 * ahead < end) {
        space.prefetch(atoms[number + 2 * ahead].second);
        for (const AtomId part : space.children(atoms[number + ahead].second)) space.prefetch(part);
      }
      const AtomId atom = atoms[number].second;
      if (!write_row(signature, atom, words.data() + number * width) && !has_aliases) has_aliases = true;
      ++counts[index_of(kinds_.reach(index_of(atom)) = kind_of(atom))];
    }
    not_crisp += counts[index_of(FactKind::Uncertain)];
    not_certain += end - begin - counts[index_of(FactKind::Certain)];
  });

  if (signature.form == logic::Signature::Form::Symmetric) {
    const GrowingArray<Word> single = std::exchange(words, {});
    for (const Word* row = single.begin(); row != single.end(); row += width) {
      words.append({row, width});
      if (row[0] != row[1]) words.append(std::array{row[1], row[0], row[2]});
    }
  }
  return {std::make_unique<Table>(signature.arity, std::move(words), by_content(), has_aliases), not_crisp,
          not_certain, has_aliases};
}

const StatedRows& Facts::rows_in_any_order(const logic::Signature& signature) const {
  if (signature.form != logic::Signature::Form::Predicate || signature.arity == 0) return rows(signature);
  Entry& found = entry(signature);
  std::call_once(found.copied, [&] { found.bare.table = copy_rows(signature); });
  return found.bare.table ? found.bare : rows(signature);
}

/// Null unless there are rows, and all facts are certain and spelled plainly.
std::unique_ptr<Table> Facts::copy_rows(const logic::Signature& signature) const {
  const AtomSpace& space = values_.space();
  if (!space.has_rows(signature.head) || outcomes_.contains(signature)) return nullptr;
  auto table = std::make_unique<Table>(signature.arity, false, false);
  // Rows first: should they turn into atoms meanwhile, they are then found twice, and not lost.
  std::vector<bool> is_checked(space.id_limit());
  bool is_plain = true;
  space.visit_rows(signature.head, [&](AtomId /*predicate*/, const FactRun& run) {
    if (run.arity != signature.arity) return;
    table->append(std::array{std::span(run.cells)}, true);
    for (const AtomId cell : run.cells) is_checked[index_of(cell)] = true;
  });
  for (std::uint32_t id = 0; id < is_checked.size() && is_plain; ++id)
    is_plain = !is_checked[id] || values_.canonical(AtomId{id}) == AtomId{id};
  std::vector<Word> row(signature.arity + 1);
  visit_fact_atoms(space, signature, [&](AtomId atom) {
    is_plain = is_plain && kind_of(atom) == FactKind::Certain && write_row(signature, atom, row.data());
    table->append(std::array{std::span<const Word>(row).first(signature.arity)}, true);
    return is_plain;
  });
  return is_plain ? std::move(table) : nullptr;
}

void Facts::set_outcomes(Outcomes outcomes) {
  if (outcomes == outcomes_) return;
  for (const Outcomes* some : {&outcomes, &outcomes_}) {
    for (const auto& [signature, atoms] : *some) entries_.erase(signature);
  }
  outcomes_ = std::move(outcomes);
}

void Facts::note_change(AtomId atom) {
  const AtomSpace& space = values_.space();
  const logic::Signature signature = logic::signature_of(space, atom);
  const FactKind before = std::exchange(kinds_.reach(index_of(atom)), FactKind::Absent);
  const auto found = entries_.find(signature);
  if (found == entries_.end()) return;
  Entry& known = found->second;
  const bool has_rows = space.type(atom) == Type::Evaluation && space.has_rows(signature.head);
  if (!has_rows && !known.bare.table && !known.with_proofs && known.rows.table &&
      edit(signature, known.rows, atom, before))
    return;
  // A relation that changes between runs is better off as atoms, since only their table can be edited.
  space.intern_rows_like(atom);
  entries_.erase(found);
}

bool Facts::edit(const logic::Signature& signature, StatedRows& rows, AtomId atom, FactKind before) {
  // The log of edits may grow as long as the table, and a small table's somewhat longer.
  constexpr std::size_t spare_edits = 1024;
  const AtomSpace& space = values_.space();
  Table& table = *rows.table;
  std::vector<Word> row(table.width());
  if (outcomes_.contains(signature) || rows.has_aliases || table.edit_count() > table.size() + spare_edits ||
      !write_row(signature, atom, row.data()))
    return false;

  const bool is_fact = space.has_evidence(atom) && !has_free_variables(space, atom);
  const FactKind now = kinds_[index_of(atom)] = is_fact ? kind_of(atom) : FactKind::Absent;
  rows.not_crisp += static_cast<std::size_t>(now == FactKind::Uncertain) -
                    static_cast<std::size_t>(before == FactKind::Uncertain);
  rows.not_certain += static_cast<std::size_t>(now > FactKind::Certain) -
                      static_cast<std::size_t>(before > FactKind::Certain);
  if (is_fact == (before != FactKind::Absent)) return true;
  const auto apply = [&] { is_fact ? table.insert(row.data()) : table.erase(row.data()); };
  apply();
  if (signature.form == logic::Signature::Form::Symmetric && row[0] != row[1]) {
    std::swap(row[0], row[1]);
    apply();
  }
  return true;
}

const Table& Facts::rows_with_proofs(const logic::Signature& signature) const {
  const Table& plain = *rows(signature).table;
  const AtomSpace& space = values_.space();
  Entry& found = entry(signature);
  std::call_once(found.proved, [&] {
    GrowingArray<Word> words;
    for (std::uint32_t number = 0; number < plain.size(); ++number) {
      const Word* row = plain.row(number);
      const AtomId atom = stated_atom(row[plain.arity()]);
      std::vector<std::int64_t> places;
      const std::vector<Statement> statements = space.statements(atom);
      for (const Statement& statement : statements) {
        if (statement.cause != 0) places.push_back(statement.cause);
      }
      if (places.size() > 1 &&
          std::ranges::any_of(statements, [](const Statement& one) { return one.value.strength != 1; })) {
        throw Error(Error::Kind::Input,
                    "findall over an uncertain fact that is stated more than once is not supported",
                    space.position(statements.front()));
      }
      if (places.empty()) places.push_back(statements.empty() ? 0 : statements.front().line);
      for (const std::int64_t place : places) {
        words.append({row, plain.arity()});
        words.append(std::array{values_.list(std::array{values_.atom_of(place), atom}), row[plain.arity()]});
      }
    }
    found.with_proofs = std::make_unique<Table>(plain.arity() + 1, std::move(words), by_content());
  });
  return *found.with_proofs;
}

}  // namespace credence::grounding
