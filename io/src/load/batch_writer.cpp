// Names the types and sources of batches in the space, and adds their claims in parallel.
#include "load/batch_writer.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <map>

#include "credence/atomspace/flat_map.hpp"
#include "credence/atomspace/limits.hpp"
#include "credence/atomspace/parallel.hpp"
#include "credence/atomspace/prefetch.hpp"
#include "load/batch_interner.hpp"
#include "load/repeated_rows.hpp"
#include "parsing/parsing.hpp"
#include "store/type_registry.hpp"

namespace credence {
namespace {

using Role = Batch::Role;

constexpr std::size_t claim_grain = 16384;

bool is_rule_in(const AtomSpace& space, AtomId atom) {
  return space.has_variables(atom) && is_rule_type(space.type(atom));
}

}  // namespace

BatchWriter::BatchWriter(AtomSpace& space, std::vector<Batch> batches, const Source& carrier,
                         Citations& citations)
    : space_(space) {
  parts_.reserve(batches.size());
  for (Batch& batch : batches) {
    Part& part = parts_.emplace_back(Part{.batch = std::move(batch), .first_claim = claim_count_});
    claim_count_ += part.batch.claims_.size();
    for (std::size_t type = 0; type < index_of(Type::first_registered); ++type) {
      part.types.push_back(static_cast<Type>(type));
    }
    for (const std::string& name : part.batch.types_->list) part.types.push_back(space.add_type(name));
    // Citations go first, since one of them may be the carrier itself and know its file better.
    part.sources.resize(1);
    for (std::size_t at = 0; at < part.batch.cited_.size(); ++at) {
      const std::string_view key = part.batch.citations_->list[at];
      const auto& [name_size, file] = part.batch.cited_[at];
      Source cited =
          citations.read(key.substr(0, name_size), key.substr(std::min(name_size + 1, key.size())), carrier);
      if (!file.empty()) cited.file = file;
      part.sources.push_back(space.source(cited));
    }
    part.sources[0] = space.source(carrier);
  }
  add_atoms();
  name_cells();
  drop_overridden();
  std::vector<InternedRows> table;
  for (Part& part : parts_) {
    if (!part.batch.row_digests().empty()) table.push_back({part.batch, part.atoms, part.sources});
  }
  pool_repeated_rows(table);
}

BatchWriter::~BatchWriter() {
  if (finished_) return;
  for (const Part& part : parts_) space_.demote({part.atoms.begin(), part.atoms.end()});
}

/// The batches of a text repeat each other's nodes, but seldom their links. The nodes are counted by distinct
/// sampling: among those whose hash falls in one part of its range.
std::size_t BatchWriter::estimate_atoms(std::span<Part* const> parts) {
  constexpr std::size_t one_in = 256;
  std::vector<std::vector<std::uint64_t>> samples(parts.size());
  parallel_each(parts.size(), 1, [&](std::size_t at) {
    for (const Batch::Item& item : parts[at]->batch.items_) {
      if (item.hash % one_in == 0 && item.node) samples[at].push_back(item.hash);
    }
  });
  FlatSet<std::uint64_t> nodes;
  std::size_t links = 0;
  for (std::size_t at = 0; at < parts.size(); ++at) {
    nodes.insert(samples[at].begin(), samples[at].end());
    links += parts[at]->batch.link_count_;
  }
  return links + one_in * nodes.size();
}

void BatchWriter::add_atoms() {
  const auto add = [&](Part& part) { part.atoms = BatchInterner::intern(space_, part.batch, part.types); };
  const auto smaller = [](const Part& left, const Part& right) {
    return left.batch.items_.size() < right.batch.items_.size();
  };
  const auto largest = std::max_element(parts_.begin(), parts_.end(), smaller);
  std::vector<Part*> independent;
  for (Part& part : parts_) {
    // A part that shares atoms goes first, since any later one may hold them. So does the largest of a stored
    // base, which may then find the space empty.
    if (part.batch.shares_ || (part.batch.restored_ && &part == &*largest)) {
      add(part);
    } else {
      independent.push_back(&part);
    }
  }
  if (independent.size() > 1) space_.reserve(estimate_atoms(independent));
  parallel_each(independent.size(), 1, [&](std::size_t at) { add(*independent[at]); });
}

/// The names of runs become Stated only when the runs are added, since a wrong guess of the parser leaves
/// some that no run holds.
void BatchWriter::name_cells() {
  struct Names {
    const Part* part;
    std::vector<Batch::Run*> runs;
  };
  std::map<Batch*, Names> by_batch;
  for (Part& part : parts_) {
    for (Batch::Run& run : part.batch.runs_)
      by_batch.try_emplace(run.names.get(), Names{&part}).first->second.runs.push_back(&run);
  }
  for (auto& [names, users] : by_batch) {
    const UnfilledVector<AtomId> atoms = BatchInterner::intern(space_, *names, users.part->types);
    std::vector<std::atomic<bool>> is_held(atoms.size());
    parallel_each(users.runs.size(), 1, [&, &runs = users.runs](std::size_t run) {
      for (AtomId& cell : runs[run]->rows.cells) {
        if (!is_held[index_of(cell)].load(std::memory_order_relaxed))
          is_held[index_of(cell)].store(true, std::memory_order_relaxed);
        cell = atoms[index_of(cell)];
      }
    });
    for (std::size_t name = 0; name < atoms.size(); ++name) {
      if (is_held[name]) cell_nodes_.push_back(atoms[name]);
    }
  }
}

AtomId BatchWriter::predicate_of(const Part& part, const Batch::Run& run) const {
  return space_.children(part.atom_of(part.batch.claims_[run.example]))[0];
}

void BatchWriter::add_rows(LoadReport& report) {
  parallel_ranges(cell_nodes_.size(), claim_grain, [&](std::size_t begin, std::size_t end) {
    AtomSpace::Inserter inserter(space_, Tier::Stated);
    for (const AtomId node : std::span(cell_nodes_).subspan(begin, end - begin)) inserter.promote(node);
  });
  for (Part& part : parts_) {
    for (Batch::Run& run : part.batch.runs_) {
      report.rows += run.rows.size();
      space_.add_rows(predicate_of(part, run), std::move(run.rows));
    }
  }
}

std::vector<SourceId> BatchWriter::sources() const {
  std::vector<SourceId> all;
  for (const Part& part : parts_) all.insert(all.end(), part.sources.begin(), part.sources.end());
  std::sort(all.begin(), all.end());
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

void BatchWriter::number_causes(std::span<const SourceId> replaced) {
  FlatMap<SourceId, std::uint32_t> last_of_source;
  for (const SourceId source : replaced) last_of_source[source] = 0;
  for (Part& part : parts_) {
    auto run = part.batch.runs_.begin();
    for (Batch::Claim& claim : part.batch.claims_) {
      if (claim.cause == 0) continue;
      const SourceId source = part.sources[claim.citation];
      std::uint32_t& last = last_of_source.try_emplace(source, space_.last_cause(source)).first.value();
      if (claim.cause == Batch::Claim::next_cause) claim.cause = last + 1;
      std::size_t highest = claim.cause;
      for (; run != part.batch.runs_.end() && &claim == &part.batch.claims_[run->claim]; ++run) {
        Statement& first = run->rows.first;
        first = {{1, certain}, source, claim.line + first.line, claim.cause + first.cause};
        highest += run->rows.size();
      }
      if (highest > limits::causes)
        throw Error(Error::Kind::Limit, "a source has more causes than can be numbered");
      last = std::max(last, static_cast<std::uint32_t>(highest));
    }
  }
}

void BatchWriter::credit_repeats_to(SourceId earlier) {
  for (Part& part : parts_) {
    part.sources.push_back(earlier);
    for (Batch::Claim& claim : part.batch.claims_) {
      if (claim.citation != 0 || claim.cause != 0 || !claim.is_statement()) continue;
      const AtomId atom = part.atom_of(claim);
      for (const Statement& said :
           space_.statements(is_rule_in(space_, atom) ? space_.find_rule(atom) : atom)) {
        if (said.source == earlier && said.cause == 0 && said.value == claim.value &&
            claim.time == Time::none)
          claim.citation = static_cast<std::uint32_t>(part.sources.size() - 1);
      }
    }
  }
}

std::set<SourceId> BatchWriter::sources_of_observations() const {
  std::set<SourceId> found;
  for (const Part& part : parts_) {
    if (part.sources.size() == 1) continue;
    for (std::size_t row = 0; row < part.batch.row_digests_.size(); ++row) {
      if ((part.batch.row_digests_[row] & ignored_cells_bit) != 0)
        found.insert(part.sources[part.batch.claims_[row].citation]);
    }
  }
  return found;
}

void BatchWriter::drop_overridden() {
  FlatMap<AtomId, std::size_t> overrides_to_come;
  for (const Part& part : parts_) {
    if (part.batch.restored_) continue;
    for (const Batch::Claim& claim : part.batch.claims_) {
      if (claim.role == Role::Overriding) ++overrides_to_come[part.atom_of(claim)];
    }
  }
  if (overrides_to_come.empty()) return;
  for (Part& part : parts_) {
    for (Batch::Claim& claim : part.batch.claims_) {
      auto found = overrides_to_come.find(part.atom_of(claim));
      if (found == overrides_to_come.end() || !claim.is_statement()) continue;
      if (claim.role == Role::Overriding) --found.value();
      if (found->second == 0 && claim.role != Role::Implied) continue;
      claim.value = {};
      claim.histogram = 0;
      claim.cause = 0;
    }
  }
}

template <class Visit>
void BatchWriter::visit_claim(const Part& part, const Batch::Claim& claim, const Visit& visit) {
  if (!claim.is_statement()) return;
  visit(part.atom_of(claim),
        Statement{claim.value, part.sources[claim.citation], claim.line, claim.cause, claim.time},
        claim.histogram == 0 ? std::span<const float>() : part.batch.histograms_[claim.histogram - 1]);
}

void BatchWriter::visit_statements(const AtomSpace::StatementVisitor& visit) const {
  for (const Part& part : parts_) {
    for (const Batch::Claim& claim : part.batch.claims_) visit_claim(part, claim, visit);
    for (const Batch::Run& run : part.batch.runs_) {
      const FactRun& rows = run.rows;
      std::vector<AtomId> atoms(rows.size());
      AtomSpace::Inserter(space_, Tier::Derived)
          .add_facts(predicate_of(part, run), rows.cells.data(), rows.arity, rows.arity, atoms);
      for (std::size_t row = 0; row < atoms.size(); ++row) visit(atoms[row], rows.statement_of(row), {});
    }
  }
}

void BatchWriter::add_statements(LoadReport& report) {
  finished_ = true;
  add_rows(report);
  // At first it takes the atom of every claim.
  reserve_dense(report.stated, claim_count_);
  report.stated.resize(claim_count_);
  parallel_each(parts_.size(), 1, [&](std::size_t index) {
    Part& part = parts_[index];
    std::atomic<bool> only_facts = true;
    parallel_ranges(part.batch.claims_.size(), claim_grain, [&](std::size_t begin, std::size_t end) {
      // The claims shrink as the ledger grows. One that is zeroed still reads as a statement.
      if (add_facts(part, begin, end, report.stated)) {
        discard_pages(part.batch.claims_.data() + begin, (end - begin) * sizeof(Batch::Claim));
      } else {
        only_facts = false;
      }
    });
    if (!only_facts) return;
    give_back(part.batch.claims_);
    give_back(part.atoms);
  });
  add_rules(report.stated);
  sort_out_claims(report);
}

bool BatchWriter::add_facts(const Part& part, std::size_t begin, std::size_t end, std::span<AtomId> atoms) {
  constexpr std::size_t lookahead = 16;
  constexpr std::size_t group_size = 128;
  const std::span claims(part.batch.claims_);
  AtomSpace::Inserter inserter(space_, Tier::Stated);
  std::array<AtomId, group_size> group_atoms;
  std::array<Statement, group_size> group;
  bool only_facts = true;
  for (std::size_t at = begin; at < end;) {
    std::size_t size = 0;
    for (; at < end && size < group_size; ++at) {
      if (at + lookahead < end) prefetch_to_write(&space_.record(part.atom_of(claims[at + lookahead])).flags);
      const AtomId stated = atoms[part.first_claim + at] = part.atom_of(claims[at]);
      if (!claims[at].is_statement() || is_rule_in(space_, stated)) {
        only_facts = false;
        continue;
      }
      visit_claim(part, claims[at],
                  [&](AtomId atom, const Statement& statement, std::span<const float> bins) {
                    if (!bins.empty()) return inserter.add_statement(atom, statement, bins);
                    group_atoms[size] = atom;
                    group[size++] = statement;
                  });
    }
    inserter.add_statements(std::span(group_atoms).first(size), std::span(group).first(size));
  }
  return only_facts;
}

/// One at a time in the order of the text, so that a rule's first spelling is the one that stays.
void BatchWriter::add_rules(std::span<AtomId> atoms) {
  std::vector<AtomId> other_spellings;
  for (const Part& part : parts_) {
    for (std::size_t at = 0; at < part.batch.claims_.size(); ++at) {
      AtomId& adopted = atoms[part.first_claim + at];
      if (!is_rule_in(space_, adopted)) continue;
      visit_claim(part, part.batch.claims_[at],
                  [&](AtomId rule, const Statement& statement, std::span<const float> histogram) {
                    adopted = space_.adopt_rule(rule);
                    if (adopted != rule) other_spellings.push_back(rule);
                    space_.add_statement(adopted, statement, histogram);
                  });
    }
  }
  space_.demote(std::move(other_spellings));
}

void BatchWriter::sort_out_claims(LoadReport& report) const {
  std::vector<AtomId>& atoms = report.stated;
  for (const Part& part : parts_) {
    for (std::size_t at = 0; at < part.batch.claims_.size(); ++at) {
      const Batch::Claim& claim = part.batch.claims_[at];
      if (claim.is_statement()) continue;
      const AtomId atom = std::exchange(atoms[part.first_claim + at], AtomId::none);
      if (claim.role == Role::Concluded) report.conclusions.push_back({atom, claim.value});
      if (claim.role == Role::Asked) report.questions.push_back(atom);
    }
  }
  std::erase(atoms, AtomId::none);
}

}  // namespace credence
