#include "grounding/facts.hpp"

#include <algorithm>
#include <atomic>

#include "credence/atomspace/parallel.hpp"
#include "grounding/events.hpp"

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
  std::atomic<bool> is_crisp = true;
  std::atomic<bool> is_certain = true;
  std::atomic<bool> has_aliases = false;
  constexpr std::size_t ahead = 8;
  parallel_each(atoms.size(), 8192, [&](std::size_t number) {
    if (number + 2 * ahead < atoms.size()) {
      space.prefetch(atoms[number + 2 * ahead].second);
      for (const AtomId part : space.children(atoms[number + ahead].second)) space.prefetch(part);
    }
    const AtomId atom = atoms[number].second;
    Word* row = words.data() + number * width;
    for (const AtomId column : columns_of(space, signature, atom)) {
      if ((*row++ = values_.canonical(column)) != column && !has_aliases) has_aliases = true;
    }
    *row = stated_event(atom);
    if (!is_crisp) return;
    const TruthValue value = space.evidence(atom);
    if (value.strength != 1) is_crisp = false;
    if (value.count != certain && is_certain) is_certain = false;
  });

  if (signature.form == logic::Signature::Form::Symmetric) {
    const GrowingArray<Word> single = std::exchange(words, {});
    for (const Word* row = single.begin(); row != single.end(); row += width) {
      words.append({row, width});
      if (row[0] != row[1]) words.append(std::array{row[1], row[0], row[2]});
    }
  }
  return {std::make_unique<Table>(signature.arity, std::move(words), by_content(), has_aliases), is_crisp,
          is_crisp && is_certain, has_aliases};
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
