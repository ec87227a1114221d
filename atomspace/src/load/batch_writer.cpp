// Interns staged atoms in parallel. Their hashes are known in advance, so memory is fetched ahead of need.
#include "load/batch_writer.hpp"

#include <algorithm>
#include <unordered_set>

#include "credence/atomspace/parallel.hpp"
#include "store/parts.hpp"

namespace credence {
namespace {

using Role = Batch::Role;

constexpr std::size_t lookahead = 12;

bool is_statement(const Batch::Claim& claim) {
  return claim.role != Role::Concluded && claim.role != Role::Asked;
}

}  // namespace

BatchWriter::BatchWriter(AtomSpace& space, std::vector<Batch> batches, const Source& carrier)
    : space_(space) {
  parts_.reserve(batches.size());
  for (Batch& batch : batches) {
    Part& part = parts_.emplace_back(Part{std::move(batch)});
    for (std::size_t type = 0; type < index_of(Type::first_registered); ++type) {
      part.types.push_back(static_cast<Type>(type));
    }
    for (const std::string& name : part.batch.types_->list) part.types.push_back(space.add_type(name));
    part.sources.push_back(space.source(carrier));
    for (const std::string& name : part.batch.citations_->list) {
      part.sources.push_back(space.source({name, carrier.carrier, carrier.file}));
    }
  }
  // A part that shares atoms goes first, since any later one may hold them.
  std::vector<Part*> independent;
  for (Part& part : parts_) {
    if (part.batch.shares_) {
      add_atoms(part);
    } else {
      independent.push_back(&part);
    }
  }
  parallel_each(independent.size(), 1, [&](std::size_t at) { add_atoms(*independent[at]); });
  drop_overridden();
}

BatchWriter::~BatchWriter() {
  if (finished_) return;
  for (Part& part : parts_) space_.demote(std::move(part.atoms));
}

void BatchWriter::add_atoms(Part& part) {
  Batch& batch = part.batch;
  // Taken out of the batch, so that their memory goes as the space grows.
  std::vector<Batch::Item> items = std::move(batch.items_);
  const std::vector<Batch::Ref> members = std::move(batch.members_);
  const std::string names = std::move(batch.names_);
  const auto members_of = [&](const Batch::Item& link) {
    return std::span(members).subspan(link.first, link.size);
  };

  for (const Batch::Claim& claim : batch.claims_) {
    if (is_statement(claim)) items[index_of(claim.atom)].stated = true;
  }
  for (auto item = items.rbegin(); item != items.rend(); ++item) {
    if (!item->stated || item->node || item->kind != Batch::Kind::New) continue;
    for (const Batch::Ref member : members_of(*item)) items[index_of(member)].stated = true;
  }

  AtomSpace::Inserter inserter(space_, Tier::Stated);
  const InternTable& table = space_.parts_->atoms;
  std::vector<AtomId> ids(items.size());
  std::vector<AtomId> children;
  for (std::size_t at = 0; at < items.size(); ++at) {
    if (at + 2 * lookahead < items.size()) {
      table.prefetch(items[at + 2 * lookahead].hash);
      if (const AtomId likely = table.guess(items[at + lookahead].hash); likely != AtomId::none) {
        space_.prefetch(likely);
        __builtin_prefetch(space_.incoming_[index_of(Tier::Stated)].find(index_of(likely)));
      }
      if (const Batch::Item& near = items[at + lookahead / 2]; near.node) {
        if (const AtomId likely = table.guess(near.hash); likely != AtomId::none && space_.is_node(likely)) {
          __builtin_prefetch(space_.record(likely).pool);
        }
      }
    }
    const Batch::Item& item = items[at];
    inserter.tier_ = item.stated ? Tier::Stated : Tier::Derived;
    if (item.kind == Batch::Kind::Share) {
      batch.shared_[item.first]->atom = ids[item.size];
    } else if (item.kind == Batch::Kind::Reuse) {
      ids[at] = batch.shared_[item.first]->atom;
    } else if (item.node) {
      ids[at] = inserter.add_hashed_node(part.types[index_of(item.type)],
                                         {names.data() + item.first, item.size}, item.hash);
    } else {
      children.clear();
      for (const Batch::Ref member : members_of(item)) children.push_back(ids[index_of(member)]);
      ids[at] = inserter.add_hashed_link(part.types[index_of(item.type)], children, item.hash);
    }
  }

  part.atoms.reserve(batch.claims_.size());
  for (const Batch::Claim& claim : batch.claims_) {
    const Batch::Item& item = items[index_of(claim.atom)];
    part.atoms.push_back(ids[index_of(claim.atom)]);
    part.rules.push_back(item.variables && is_rule_type(item.type));
    part.overrides = part.overrides || claim.role == Role::Overriding;
  }
}

void BatchWriter::drop_overridden() {
  std::unordered_set<AtomId> overridden;
  for (const Part& part : parts_) {
    for (std::size_t at = 0; part.overrides && at < part.atoms.size(); ++at) {
      if (part.batch.claims_[at].role == Role::Overriding) overridden.insert(part.atoms[at]);
    }
  }
  if (overridden.empty()) return;
  for (Part& part : parts_) {
    for (std::size_t at = 0; at < part.atoms.size(); ++at) {
      Batch::Claim& claim = part.batch.claims_[at];
      if (claim.role == Role::Implied && overridden.contains(part.atoms[at])) claim.value = {};
    }
  }
}

template <class Visit>
void BatchWriter::visit_claim(const Part& part, std::size_t claim, const Visit& visit) {
  const Batch::Claim& found = part.batch.claims_[claim];
  if (!is_statement(found)) return;
  visit(part.atoms[claim], Statement{found.value, part.sources[found.citation], found.line},
        found.histogram == 0 ? std::span<const float>() : part.batch.histograms_[found.histogram - 1]);
}

void BatchWriter::visit_statements(const AtomSpace::StatementVisitor& visit) const {
  for (const Part& part : parts_) {
    for (std::size_t at = 0; at < part.atoms.size(); ++at) visit_claim(part, at, visit);
  }
}

void BatchWriter::add_statements(LoadReport& report) {
  finished_ = true;
  parallel_each(parts_.size(), 1, [&](std::size_t index) {
    const Part& part = parts_[index];
    AtomSpace::Inserter inserter(space_, Tier::Stated);
    for (std::size_t at = 0; at < part.atoms.size(); ++at) {
      if (at + lookahead < part.atoms.size()) space_.prefetch(part.atoms[at + lookahead]);
      if (!part.rules[at])
        visit_claim(part, at, [&](const auto&... said) { inserter.add_statement(said...); });
    }
  });
  add_rules();

  for (const Part& part : parts_) {
    for (std::size_t at = 0; at < part.atoms.size(); ++at) {
      const Batch::Claim& claim = part.batch.claims_[at];
      if (claim.role == Role::Concluded) {
        report.conclusions.push_back({part.atoms[at], claim.value});
      } else {
        (claim.role == Role::Asked ? report.questions : report.stated).push_back(part.atoms[at]);
      }
    }
  }
}

/// One at a time in the order of the text, so that a rule's first spelling is the one that stays.
void BatchWriter::add_rules() {
  std::vector<AtomId> other_spellings;
  for (Part& part : parts_) {
    for (std::size_t at = 0; at < part.atoms.size(); ++at) {
      if (!part.rules[at]) continue;
      visit_claim(part, at, [&](AtomId rule, const Statement& statement, std::span<const float> histogram) {
        part.atoms[at] = space_.adopt_rule(rule);
        if (part.atoms[at] != rule) other_spellings.push_back(rule);
        space_.add_statement(part.atoms[at], statement, histogram);
      });
    }
  }
  space_.demote(std::move(other_spellings));
}

}  // namespace credence
