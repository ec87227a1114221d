#include "search/backward.hpp"

#include <algorithm>
#include <utility>

#include "credence/atomspace/content_order.hpp"
#include "credence/atomspace/hash.hpp"
#include "search/goals.hpp"

namespace credence {

BackwardSearch::BackwardSearch(const Program& program, const ChainSettings& settings,
                               const Premises& premises, const RunControl& control, bool in_content_order)
    : Search(program, settings, premises, control, Fill::Sparse),
      in_content_order_(in_content_order),
      join_(space_, *this, sieve_, in_content_order),
      inserter_(space_, Tier::Derived),
      pool_(findings_.graph().new_pool()),
      pulse_(control) {}

TableId BackwardSearch::ask(const Cell* pattern, const Bindings& bindings, Grade grade) {
  make_goal(space_, pattern, bindings, goal_);
  return table_for_goal(grade, findings_.settings().depth);
}

void BackwardSearch::want(AtomId atom, Grade grade) {
  // What only a question would build gives way to any other derivation.
  if (space_.has_evidence(atom) || findings_.serving(atom, std::min(grade, Grade::Chained)) != NodeId::none)
    return complete(findings_.node_for(atom));
  make_goal(space_, atom, goal_);
  table_for_goal(grade, findings_.settings().depth);
}

std::vector<AtomId> BackwardSearch::estimate(const logic::Signature& /*signature*/,
                                             std::span<const AtomId> goals) {
  std::vector<TableId> tables;
  for (const AtomId goal : goals)
    tables.push_back(ask(PatternCompiler(space_).compile(goal).root(), {}, Grade::Final));
  saturate();
  std::vector<AtomId> atoms;
  for (const TableId table : tables) {
    for (const NodeId node : answers(table)) atoms.push_back(findings_.graph()[node].atom);
  }
  sort_by_content(space_, atoms);
  return atoms;
}

TableId BackwardSearch::table_for_goal(Grade grade, std::uint32_t depth) {
  const std::uint64_t hash = mix_hash(hash_of(goal_), std::uint64_t{depth} << 8U | index_of(grade));
  for (auto [entry, end] = table_ids_.equal_range(hash); entry != end; ++entry) {
    const Table& table = tables_[index_of(entry->second)];
    if (table.grade == grade && table.depth == depth && table.goal == goal_) return entry->second;
  }
  findings_.spend(2);
  tables_.push_back({goal_, grade, depth});
  return table_ids_.emplace(hash, static_cast<TableId>(tables_.size() - 1))->second;
}

void BackwardSearch::chain() {
  // Answers flow before new goals open, so that a run which is cut short has something to show.
  while (tick()) {
    if (!ready_waiters_.empty()) {
      const std::uint32_t waiter = ready_waiters_.front();
      ready_waiters_.pop_front();
      resume(waiter);
    } else if (opened_ < tables_.size()) {
      open(static_cast<TableId>(opened_++));
    } else if (predictions_.has_requests()) {
      predictions_.answer([&](std::uint32_t table, NodeId node) { list(TableId{table}, node); });
    } else {
      break;
    }
  }
}

bool BackwardSearch::tick() {
  if (!pulse_.beat()) findings_.stop(*pulse_.reason());
  if (pulse_.has_just_looked()) control_.report({"chaining", findings_.conclusions()});
  return !findings_.is_over();
}

void BackwardSearch::open(TableId id) {
  const Table& table = tables_[index_of(id)];
  const Cell* goal = table.goal.root();
  AccessPath(space_, goal, {}, Tier::Stated).each(sieve_, in_content_order_, [&](AtomId atom) {
    if (matches(space_, goal, atom)) open_stated(id, atom);
    return tick();
  });
  if (program_.may_be_premise(goal)) {
    needs_premises_ = true;
    if (!findings_.premises().atoms.empty()) open_premises(id);
  }
  if (table.depth == 0) {
    if (program_.is_derivable(goal, table.grade)) findings_.stop(StopReason::DepthLimit);
    return;
  }
  for (const AtomId atom : definitions_.request_goal(goal, table.grade)) list(id, findings_.node_for(atom));
  if (table.grade >= Grade::Chained) {
    predictions_.request(goal, static_cast<std::uint32_t>(id),
                         table.grade == Grade::Asked ? findings_.settings().limit : Predictions::no_limit);
  }
  if (table.depth == ChainSettings::any_depth) share_work(id);
  program_.by_conclusion().visit(space_, goal, [&](const Clause* clause) {
    if (!table.is_fed || clause->grade == Grade::Asked) apply(*clause, id, goal);
  });
}

void BackwardSearch::open_premises(TableId id) {
  const Cell* goal = tables_[index_of(id)].goal.root();
  AccessPath(space_, goal, {}, Tier::Derived).each(sieve_, in_content_order_, [&](AtomId atom) {
    if (findings_.premises().atoms.contains(atom) && matches(space_, goal, atom))
      list(id, findings_.node_for(atom));
    return tick();
  });
}

void BackwardSearch::share_work(TableId id) {
  Table& table = tables_[index_of(id)];
  const Cell* goal = table.goal.root();
  const TableId source = coverage_.source_for(table.goal, std::min(table.grade, Grade::Final));
  table.is_fed = source != TableId::none;
  if (!table.is_fed) {
    table.feeds = coverage_.offer(table.goal, table.grade, id);
  } else if (goal->is_ground(0)) {
    list(id, findings_.node_for(add_instance(inserter_, goal, {})));
  } else {
    coverage_.feed(table.goal, id);
    AccessPath(space_, goal, {}, Tier::Derived).each(sieve_, in_content_order_, [&](AtomId atom) {
      const NodeId node = findings_.graph().find(atom);
      if (listing(node).has(source) && matches(space_, goal, atom)) list(id, node);
      return tick();
    });
  }
}

void BackwardSearch::open_stated(TableId id, AtomId atom) {
  const Table& table = tables_[index_of(id)];
  const bool may_derive = table.depth > 0 && space_.tier(atom) == Tier::Stated;
  if ((may_derive && definitions_.request_stated(atom, table.grade)) || space_.has_evidence(atom)) {
    list(id, findings_.node_for(atom));
  }
  // A rule that concludes a bare variable takes it from a link, so it concludes only atoms that are stated.
  const Cell itself = Cell::constant(space_, atom);
  if (!may_derive || !program_.may_be_term(&itself)) return;
  for (const Clause* clause : program_.by_conclusion().untyped()) apply(*clause, id, &itself);
}

void BackwardSearch::apply(const Clause& clause, TableId table, const Cell* goal) {
  if (clause.grade > tables_[index_of(table)].grade) return;
  if (clause.grade == Grade::Asked && !spells_out(goal, clause.conclusion.root())) return;
  task_ = {&clause, table};
  join_.start(clause.terms);
  const auto extend = [&] {
    if (allows(join_.bindings)) join_.extend();
  };
  bind_to_goal(space_, clause.conclusion.root(), goal, join_.bindings, std::cref(extend));
}

bool BackwardSearch::admits(std::size_t term, AtomId atom) {
  return findings_.admits(atom, task_.clause->needs[term]);
}

bool BackwardSearch::defers(std::size_t term, const Join<BackwardSearch>& join) {
  const Clause& clause = *task_.clause;
  const Need& need = clause.needs[term];
  if (!need.is_derivable) return false;
  const Cell* pattern = clause.terms[term].pattern.root();
  // An asserted base rate is at hand; `found` sees to whatever may revise it.
  if (pattern->kind == Cell::Kind::Variable && join.bindings.has(pattern->slot()) &&
      space_.has_evidence(join.bindings.values[pattern->slot()])) {
    return false;
  }
  make_goal(space_, pattern, join.bindings, goal_);
  std::uint32_t depth = findings_.settings().depth;
  if (depth != ChainSettings::any_depth) depth = tables_[index_of(task_.table)].depth - 1;
  const TableId source = table_for_goal(need.grade, depth);

  Table& table = tables_[index_of(source)];
  const auto waiter = static_cast<std::uint32_t>(waiters_.size());
  waiters_.push_back({task_, source, static_cast<std::uint32_t>(term), 0, !table.answers.empty(),
                      join.bindings.bound, saved_.size()});
  saved_.insert(saved_.end(), join.bindings.values.begin(),
                join.bindings.values.begin() + static_cast<std::ptrdiff_t>(clause.variable_count));
  saved_.insert(saved_.end(), join.matched.begin(), join.matched.end());
  table.waiters.push_back(waiter);
  if (!table.answers.empty()) ready_waiters_.push_back(waiter);
  findings_.spend(1);
  return true;
}

void BackwardSearch::resume(std::uint32_t id) {
  const Waiter waiter = waiters_[id];
  const Clause& clause = *waiter.task.clause;
  task_ = waiter.task;
  join_.start(clause.terms);
  join_.bindings.bound = waiter.bound;
  const AtomId* saved = saved_.data() + waiter.saved;
  std::copy_n(saved, clause.variable_count, join_.bindings.values.begin());
  std::copy_n(saved + clause.variable_count, clause.terms.size(), join_.matched.begin());

  const Table& source = tables_[index_of(waiter.source)];
  std::uint32_t seen = waiter.answers_seen;
  while (seen < source.answers.size() && tick())
    join_.offer(waiter.term, findings_.graph()[source.answers[seen++]].atom);
  waiters_[id].answers_seen = seen;
  waiters_[id].is_queued = false;
}

bool BackwardSearch::found(const Join<BackwardSearch>& join) {
  const Clause& clause = *task_.clause;
  if (!clause.conclusion.root()->is_ground(join.bindings.bound)) return true;
  const AtomId atom = add_instance(inserter_, clause.conclusion.root(), join.bindings);
  if (!matches(space_, tables_[index_of(task_.table)].goal.root(), atom)) return true;

  findings_.add_context(clause, join.bindings, atom, [&](NodeId rate) { complete(rate); });
  Draft draft = findings_.draft(clause, join.matched, join.bindings, pool_);
  draft.atom = atom;
  if (!findings_.appraise(draft)) return true;
  const Findings::Outcome outcome = findings_.commit(draft);
  if (outcome.is_news) announce(outcome.node);
  if (outcome.node != NodeId::none) {
    list(task_.table, outcome.node);
    // The value of a premise takes all of its derivations, also those that this goal has no use for.
    for (const Input input : draft.derivation.inputs()) complete(input.node());
  }
  return tick();
}

void BackwardSearch::complete(NodeId id) {
  if (id == NodeId::none || std::exchange(listing(id).is_complete, true)) return;
  const Node& node = findings_.graph()[id];
  if (has_free_variables(space_, node.atom)) return;
  // Last resorts count only for an atom that has nothing better.
  const Grade grade = node.value.known() ? std::max(node.grade, Grade::Chained) : Grade::Chained;
  make_goal(space_, node.atom, goal_);
  if (program_.is_derivable(goal_.root(), grade)) table_for_goal(grade, findings_.settings().depth);
}

BackwardSearch::Listing& BackwardSearch::listing(NodeId node) {
  if (listings_.size() <= index_of(node)) listings_.resize(index_of(node) + 1);
  return listings_[index_of(node)];
}

void BackwardSearch::list(TableId id, NodeId node) {
  Listing& listed = listing(node);
  if (listed.has(id)) return;
  listed.tables.push_back(id);
  const Table& table = tables_[index_of(id)];
  listed.is_complete =
      listed.is_complete || (table.grade >= Grade::Chained && table.depth == findings_.settings().depth);
  add_answer(id, node);
  if (!table.feeds) return;
  const AtomId atom = findings_.graph()[node].atom;
  coverage_.visit_fed(atom, [&](TableId fed) {
    if (matches(space_, tables_[index_of(fed)].goal.root(), atom)) list(fed, node);
  });
}

void BackwardSearch::announce(NodeId node) {
  for (const TableId table : listing(node).tables) add_answer(table, node);
}

void BackwardSearch::add_answer(TableId id, NodeId node) {
  Table& table = tables_[index_of(id)];
  if (!findings_.serves(node, table.grade) || findings_.graph()[node].depth > table.depth) return;
  table.answers.push_back(node);
  for (const std::uint32_t waiter : table.waiters) {
    if (!std::exchange(waiters_[waiter].is_queued, true)) ready_waiters_.push_back(waiter);
  }
}

}  // namespace credence
