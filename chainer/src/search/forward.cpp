#include "search/forward.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "credence/atomspace/content_order.hpp"
#include "credence/atomspace/parallel.hpp"
#include "search/pulse.hpp"

namespace credence {

/// How much one round may draft. Nothing is committed until it ends, so its outcome has no order.
struct ForwardSearch::Quota {
  const AtomSpace& space;
  std::size_t room;         ///< for conclusions
  std::size_t most_unseen;  ///< more than that, where drafts may share a conclusion
  std::size_t most_drafts;
  std::size_t atoms_before = space.size();
  std::atomic<std::size_t> unseen = 0;  ///< drafts whose conclusion has no node yet
  std::atomic<std::size_t> drafts = 0;

  [[nodiscard]] bool is_spent() const {
    // A conclusion is mostly one new atom or two, so the growth of the space shows that the drafts share
    // none.
    const auto is_overfull = [&] { return space.size() - atoms_before > 2 * room + slack; };
    return drafts > most_drafts || unseen > most_unseen || (unseen > room && is_overfull());
  }

  static constexpr std::size_t slack = 4096;
};

/// Joins some of a round's news on one thread.
class ForwardSearch::Worker {
 public:
  Worker(ForwardSearch& search, Quota& quota, bool in_content_order)
      : search_(search),
        space_(search.space_),
        findings_(search.findings_),
        quota_(quota),
        pool_(*search.desks_[worker_index()].pool),
        drafts_(search.desks_[worker_index()].drafts),
        inserter_(search.space_, Tier::Derived),
        join_(search.space_, *this, search.desks_[worker_index()].sieve, in_content_order),
        pulse_(search.control_) {}

  void join_news(std::span<const NodeId> news) {
    const DerivationGraph& graph = findings_.graph();
    while (!news.empty() && tick()) {
      const std::span<const NodeId> block = news.first(std::min(news.size(), Lookahead::capacity));
      news = news.subspan(block.size());
      for (const NodeId node : news.first(std::min(news.size(), Lookahead::capacity)))
        __builtin_prefetch(&graph[node]);
      for (const NodeId node : block) space_.prefetch(graph[node].atom);
      offers_.clear();
      for (const NodeId node : block) list_offers(node);
      for (const AtomId link : lookahead_.fetch()) graph.prefetch_find(link);
      for (const auto& [trigger, atom] : offers_) {
        if (!tick()) break;
        start(*trigger->clause, search_.round_ == 0 ? 0 : trigger->term);
        join_.offer(trigger->term, atom);
      }
    }
    flush();
  }

  void join_unconditional(const Clause& clause) {
    start(clause, 0);
    join_.extend();
    flush();
  }

  // The visitor of the join.

  bool tick() { return pulse_.beat() && has_quota_; }
  [[nodiscard]] bool allows(const Bindings& bindings) const { return clause_->allows(space_, bindings); }
  static bool defers(std::size_t /*term*/, const Join<Worker>& /*join*/) { return false; }

  [[nodiscard]] bool admits(std::size_t term, AtomId atom) const {
    const Need& need = clause_->needs[term];
    if (!findings_.meets(atom, need)) return false;
    // A match with news for several terms belongs to the first of them.
    return term >= first_news_ || !need.is_derivable || !search_.is_news(findings_.graph().find(atom));
  }

  bool found(const Join<Worker>& join) {
    Pending& pending = pending_[pending_count_++];
    pending.draft = findings_.draft(*clause_, join.matched, join.bindings, pool_);
    findings_.graph().prefetch_premises(pending.draft.derivation);
    const Cell* root = clause_->conclusion.root();
    if (root->kind == Cell::Kind::Link && root->arity() == 2) {
      pending.type = root->type;
      pending.parts = {add_instance(inserter_, root->first_child(), join.bindings),
                       add_instance(inserter_, root->first_child()->next(), join.bindings)};
      for (const AtomId part : pending.parts) space_.prefetch(part);
    } else {
      pending.draft.atom = add_instance(inserter_, root, join.bindings);
    }
    if (pending_count_ == pending_.size()) flush();
    return tick();
  }

 private:
  /// A conclusion waits here while its place in the index of atoms is fetched.
  struct Pending {
    Draft draft;
    Type type;
    std::array<AtomId, 2> parts;
  };

  void list_offers(NodeId node) {
    const AtomId atom = findings_.graph()[node].atom;
    const auto list = [&](const Trigger& trigger) {
      if (!findings_.serves(node, trigger.clause->needs[trigger.term].grade)) return;
      offers_.emplace_back(&trigger, atom);
      if (trigger.key) lookahead_.expect(*trigger.key, atom);
    };
    const Program& program = search_.program_;
    const PatternIndex<Trigger>& triggers =
        search_.round_ == 0 ? program.leading_terms() : program.derivable_terms();
    triggers.visit(space_, atom, list);
    std::ranges::for_each(triggers.untyped(), list);
  }

  void start(const Clause& clause, std::size_t first_news) {
    clause_ = &clause;
    first_news_ = first_news;
    join_.start(clause.terms);
  }

  void flush() {
    const std::span<Pending> batch = std::span(pending_).first(pending_count_);
    for (const auto& [draft, type, parts] : batch) {
      if (draft.atom == AtomId::none) inserter_.prefetch_link(type, parts);
    }
    std::size_t unseen = 0;
    for (auto& [draft, type, parts] : batch) {
      if (draft.atom == AtomId::none) draft.atom = inserter_.add_link(type, parts);
      if (!findings_.appraise(draft)) continue;
      drafts_.push_back(draft);
      unseen += draft.derivation.conclusion == NodeId::none ? 1 : 0;
    }
    quota_.unseen += unseen;
    quota_.drafts += std::exchange(pending_count_, 0);
    has_quota_ = !quota_.is_spent();
  }

  const ForwardSearch& search_;
  const AtomSpace& space_;
  const Findings& findings_;
  Quota& quota_;
  InputPool& pool_;
  std::vector<Draft>& drafts_;
  AtomSpace::Inserter inserter_;
  Join<Worker> join_;
  Pulse pulse_;
  Lookahead lookahead_{space_};
  std::vector<std::pair<const Trigger*, AtomId>> offers_;
  const Clause* clause_ = nullptr;
  std::size_t first_news_ = 0;
  std::array<Pending, 64> pending_;
  std::size_t pending_count_ = 0;
  bool has_quota_ = !quota_.is_spent();
};

ForwardSearch::ForwardSearch(const Program& program, const ChainSettings& settings, const Premises& premises,
                             const RunControl& control)
    : Search(program, settings, premises, control, Fill::Dense),
      news_(findings_.add_all_asserted()),
      desks_(worker_count()) {
  for (Desk& desk : desks_) desk.pool = &findings_.graph().new_pool();
  definitions_.request_all_that_exist();
  const Cell anything{.kind = Cell::Kind::Anything};
  predictions_.request(&anything, 0);
}

ForwardSearch::~ForwardSearch() = default;

void ForwardSearch::announce(NodeId node) {
  if (round_of_.size() <= index_of(node)) round_of_.resize(2 * index_of(node));
  if (std::exchange(round_of_[index_of(node)], round_) != round_) news_.push_back(node);
}

void ForwardSearch::announce_premises() {
  std::vector<AtomId> atoms;
  for (const auto& [atom, conclusion] : findings_.premises().atoms) {
    if (!space_.has_evidence(atom)) atoms.push_back(atom);
  }
  sort_by_content(space_, atoms);
  for (const AtomId atom : atoms) announce(findings_.node_for(atom));
}

std::vector<AtomId> ForwardSearch::estimate(const logic::Signature& signature,
                                            std::span<const AtomId> /*goals*/) {
  if (!estimates_) {
    estimates_.emplace();
    for (std::size_t id = 1; id < findings_.graph().node_limit(); ++id) {
      const Node& node = findings_.graph()[static_cast<NodeId>(id)];
      if (node.derivation_count > 0 && findings_.serves(static_cast<NodeId>(id), Grade::Final))
        (*estimates_)[logic::signature_of(space_, node.atom)].push_back(node.atom);
    }
  }
  std::vector<AtomId> atoms = std::exchange((*estimates_)[signature], {});
  sort_by_content(space_, atoms);
  return atoms;
}

void ForwardSearch::chain() {
  while ((round_ == 0 || !news_.empty()) && !findings_.is_over()) {
    control_.report({"chaining", findings_.conclusions()});
    std::vector<NodeId> news = std::exchange(news_, {});
    const std::size_t atoms_before = space_.size();
    const bool is_whole = join_round(news);
    if (round_++ == 0) announce_premises();
    commit_round(space_.size() - atoms_before);
    if (!is_whole) findings_.stop(StopReason::AtomBudget);
    if (const std::optional<StopReason> reason = control_.should_stop()) findings_.stop(*reason);
    if (predictions_.has_requests()) predictions_.answer([](std::uint32_t /*asker*/, NodeId /*node*/) {});
  }
  for (Desk& desk : desks_) desk.drafts = std::vector<Draft>();
}

bool ForwardSearch::join_round(std::vector<NodeId>& news) {
  const std::span<const Clause* const> unconditional =
      round_ == 0 ? program_.unconditional() : std::span<const Clause*>();
  const std::size_t room = std::min(findings_.atoms_left(), findings_.derivations_left());
  Quota quota{space_, room, 8 * room + Quota::slack, findings_.derivations_left()};
  for (const Clause* clause : unconditional) Worker(*this, quota, false).join_unconditional(*clause);
  parallel_ranges(news.size(), 128, [&](std::size_t begin, std::size_t end) {
    // Memory for the commit is faulted in while the other workers join.
    if (begin == 0) findings_.graph().reserve_ahead();
    Worker(*this, quota, false).join_news(std::span(news).subspan(begin, end - begin));
  });
  if (!quota.is_spent()) return true;

  // Which part of the round got done depends on the threads. Do as much as fits again, in a fixed order.
  for (Desk& desk : desks_) desk.drafts.clear();
  std::ranges::sort(news, {}, [&](NodeId node) { return space_.hash(findings_.graph()[node].atom); });
  Quota last{space_, room, room, findings_.derivations_left()};
  for (const Clause* clause : unconditional) Worker(*this, last, true).join_unconditional(*clause);
  Worker(*this, last, true).join_news(news);
  return false;
}

void ForwardSearch::commit_round(std::size_t new_atoms) {
  std::size_t total = 0;
  for (const Desk& desk : desks_) total += desk.drafts.size();
  findings_.graph().reserve(std::min({total, new_atoms, findings_.atoms_left()}), total);
  if (total > findings_.atoms_left()) {
    // The budget may run out, and which conclusions it keeps must not depend on the threads.
    std::vector<Draft>& all = desks_.front().drafts;
    for (Desk& desk : std::span(desks_).subspan(1)) {
      all.insert(all.end(), desk.drafts.begin(), desk.drafts.end());
      desk.drafts.clear();
    }
    std::ranges::sort(all, {}, [&](const Draft& draft) { return space_.hash(draft.atom); });
  }
  for (Desk& desk : desks_) {
    for (const Draft& draft : desk.drafts) {
      if (const Findings::Outcome outcome = findings_.commit(draft); outcome.is_news) announce(outcome.node);
    }
    desk.drafts.clear();
  }
}

}  // namespace credence
