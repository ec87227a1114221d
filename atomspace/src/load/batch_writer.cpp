// Interns staged atoms in parallel. Their hashes are known in advance, so memory is fetched ahead of need.
#include "load/batch_writer.hpp"

#include <algorithm>
#include <unordered_map>

#include "credence/atomspace/parallel.hpp"
#include "store/parts.hpp"

namespace credence {
namespace {

using Role = Batch::Role;

constexpr std::size_t lookahead = 12;
constexpr std::size_t grain = 32768;

bool is_statement(const Batch::Claim& claim) {
  return claim.role != Role::Concluded && claim.role != Role::Asked;
}

}  // namespace

BatchWriter::BatchWriter(AtomSpace& space, std::vector<Batch> batches, const Source& carrier,
                         AnchorResolver& anchors)
    : space_(space) {
  parts_.reserve(batches.size());
  for (Batch& batch : batches) {
    Part& part = parts_.emplace_back(Part{std::move(batch)});
    for (std::size_t type = 0; type < index_of(Type::first_registered); ++type) {
      part.types.push_back(static_cast<Type>(type));
    }
    for (const std::string& name : part.batch.types_->list) part.types.push_back(space.add_type(name));
    // Citations go first, since one of them may be the carrier itself and know its file better.
    part.sources.resize(1);
    for (std::size_t cited = 0; cited < part.batch.cited_files_.size(); ++cited) {
      const std::string& file = part.batch.cited_files_[cited];
      part.sources.push_back(space.source({anchors.resolve(part.batch.citations_->list[cited]),
                                           carrier.carrier, file.empty() ? carrier.file : file}));
    }
    part.sources[0] = space.source(carrier);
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

struct BatchWriter::Staging {
  std::vector<bool> stated;  ///< by item
  std::vector<AtomId> ids;   ///< by item
  /// Whether the items come by depth, as in a stored block. Those of one depth do not hold each other.
  bool layered = false;
};

void BatchWriter::add_atoms(Part& part) {
  Batch& batch = part.batch;
  std::vector<Batch::Item>& items = batch.items_;
  Staging staging{find_stated(batch)};
  reserve_dense(staging.ids, items.size());
  staging.ids.resize(items.size());
  const auto shallower = [](const Batch::Item& left, const Batch::Item& right) {
    return left.depth < right.depth;
  };
  staging.layered =
      items.size() > grain && batch.shared_.empty() && std::is_sorted(items.begin(), items.end(), shallower);
  if (staging.layered) {
    space_.reserve(items.size());
    for (auto level = items.begin(); level != items.end();) {
      const auto first = static_cast<std::size_t>(level - items.begin());
      level = std::upper_bound(level, items.end(), *level, shallower);
      parallel_ranges(
          static_cast<std::size_t>(level - items.begin()) - first, grain,
          [&](std::size_t begin, std::size_t end) { intern(part, first + begin, first + end, staging); });
    }
  } else {
    intern(part, 0, items.size(), staging);
  }

  reserve_dense(part.atoms, batch.claims_.size());
  for (const Batch::Claim& claim : batch.claims_) {
    const Batch::Item& item = items[index_of(claim.atom)];
    part.atoms.push_back(staging.ids[index_of(claim.atom)]);
    part.rules.push_back(item.variables && is_rule_type(item.type));
    part.overrides = part.overrides || claim.role == Role::Overriding;
  }
  // Their memory goes as the space grows.
  items = std::vector<Batch::Item>();
  batch.members_ = std::vector<Batch::Ref>();
  std::string().swap(batch.names_);
}

std::vector<bool> BatchWriter::find_stated(const Batch& batch) {
  std::vector<bool> stated(batch.items_.size());
  for (const Batch::Claim& claim : batch.claims_) {
    if (is_statement(claim)) stated[index_of(claim.atom)] = true;
  }
  for (std::size_t at = stated.size(); at-- > 0;) {
    const Batch::Item& item = batch.items_[at];
    if (!stated[at] || item.node || item.kind != Batch::Kind::New) continue;
    for (const Batch::Ref member : batch.members_of(item)) stated[index_of(member)] = true;
  }
  return stated;
}

/// An atom that is there already takes three steps to reach: its slot, its record and its name.
inline void BatchWriter::prefetch_from(const Batch& batch, std::size_t at, const Staging& staging) const {
  const InternTable& table = space_.parts_->atoms;
  const Column<layout::Incoming>& incoming = space_.incoming_[index_of(Tier::Stated)];
  const Batch::Item& far = batch.items_[at + 2 * lookahead];
  const Batch::Item& next = batch.items_[at + lookahead];
  table.prefetch(far.hash);
  if (const Batch::Item& soon = batch.items_[at + lookahead / 4]; !soon.node)
    table.prefetch_for_adding(soon.hash);
  if (staging.layered) {
    for (const Batch::Ref member : batch.members_of(far)) __builtin_prefetch(&staging.ids[index_of(member)]);
    for (const Batch::Ref member : batch.members_of(next))
      __builtin_prefetch(incoming.find(index_of(staging.ids[index_of(member)])), 1);
    return;
  }
  if (const AtomId likely = table.guess(next.hash); likely != AtomId::none) {
    space_.prefetch(likely);
    __builtin_prefetch(incoming.find(index_of(likely)), 1);
  }
  if (const Batch::Item& near = batch.items_[at + lookahead / 2]; near.node) {
    if (const AtomId likely = table.guess(near.hash); likely != AtomId::none && space_.is_node(likely)) {
      __builtin_prefetch(space_.record(likely).pool);
    }
  }
}

void BatchWriter::intern(const Part& part, std::size_t begin, std::size_t end, Staging& staging) {
  const Batch& batch = part.batch;
  std::vector<AtomId>& ids = staging.ids;
  AtomSpace::Inserter inserter(space_, Tier::Stated);
  std::vector<AtomId> children;
  for (std::size_t at = begin; at < end; ++at) {
    if (at + 2 * lookahead < end) prefetch_from(batch, at, staging);
    const Batch::Item& item = batch.items_[at];
    inserter.tier_ = staging.stated[at] ? Tier::Stated : Tier::Derived;
    if (item.kind == Batch::Kind::Share) {
      batch.shared_[item.first]->atom = ids[item.size];
    } else if (item.kind == Batch::Kind::Reuse) {
      ids[at] = batch.shared_[item.first]->atom;
      if (staging.stated[at]) inserter.promote(ids[at]);
    } else if (item.node) {
      ids[at] = inserter.add_hashed_node(part.types[index_of(item.type)],
                                         {batch.names_.data() + item.first, item.size}, item.hash);
    } else {
      children.clear();
      for (const Batch::Ref member : batch.members_of(item)) children.push_back(ids[index_of(member)]);
      ids[at] = inserter.add_shaped_link(part.types[index_of(item.type)], children,
                                         {item.hash, item.depth, item.variables});
    }
  }
}

std::vector<SourceId> BatchWriter::cited_sources() const {
  std::vector<SourceId> cited;
  for (const Part& part : parts_) cited.insert(cited.end(), part.sources.begin() + 1, part.sources.end());
  std::sort(cited.begin(), cited.end());
  cited.erase(std::unique(cited.begin(), cited.end()), cited.end());
  return cited;
}

void BatchWriter::drop_overridden() {
  std::unordered_map<AtomId, std::size_t> overrides_to_come;
  for (const Part& part : parts_) {
    for (std::size_t at = 0; part.overrides && at < part.atoms.size(); ++at) {
      if (part.batch.claims_[at].role == Role::Overriding) ++overrides_to_come[part.atoms[at]];
    }
  }
  if (overrides_to_come.empty()) return;
  for (Part& part : parts_) {
    for (std::size_t at = 0; at < part.atoms.size(); ++at) {
      Batch::Claim& claim = part.batch.claims_[at];
      const auto found = overrides_to_come.find(part.atoms[at]);
      if (found == overrides_to_come.end() || !is_statement(claim)) continue;
      if (claim.role == Role::Overriding) --found->second;
      if (found->second == 0 && claim.role != Role::Implied) continue;
      claim.value = {};
      claim.histogram = 0;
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
    parallel_ranges(part.atoms.size(), grain, [&](std::size_t begin, std::size_t end) {
      AtomSpace::Inserter inserter(space_, Tier::Stated);
      for (std::size_t at = begin; at < end; ++at) {
        if (at + lookahead < end) space_.prefetch(part.atoms[at + lookahead]);
        if (!part.rules[at])
          visit_claim(part, at, [&](const auto&... said) { inserter.add_statement(said...); });
      }
    });
  });
  add_rules();

  std::size_t claims = 0;
  for (const Part& part : parts_) claims += part.atoms.size();
  reserve_dense(report.stated, claims);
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
