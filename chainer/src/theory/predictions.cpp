#include "theory/predictions.hpp"

#include <algorithm>
#include <utility>

#include "credence/atomspace/parallel.hpp"
#include "credence/theory/theories.hpp"
#include "theory/forecast_inputs.hpp"

namespace credence {
namespace {

/// How many clauses a derivation cites, each with its strongest path.
constexpr std::size_t cited_grounds = 6;
/// An explanation has room for more.
constexpr std::size_t explained_grounds = 16;

/// What is forecast before any of it enters the graph, which bounds the memory and the time to stop.
constexpr std::size_t jobs_per_batch = 512;
constexpr std::size_t forecasts_per_batch = std::size_t{1} << 22U;

constexpr RuleId theory_rule = scalar::id_of<scalar::LearnedTheory>();

}  // namespace

struct Predictions::Request {
  const theory::Theory* theory;
  theory::End from;
  theory::Entity source;  ///< `no_entity` for each in turn
  theory::Entity target;  ///< `no_entity` for any
  std::size_t limit;

  friend auto operator<=>(const Request&, const Request&) = default;
};

/// One walk, for requests with the same source: a single one for any target, or several for one each.
struct Predictions::Job {
  std::span<const Request> requests;
  theory::Entity source;
  std::vector<theory::Forecast> forecasts;
  std::vector<AtomId> atoms;
};

Predictions::Predictions(GoalSink& search, SearchState& state, const RunControl& control)
    : search_(search),
      state_(state),
      control_(control),
      theories_(state.program().theories()),
      pool_(state.graph().new_pool()) {
  if (theories_ == nullptr) return;
  const Program& program = state.program();
  for (const theory::Relation relation : theories_->facts().relations()) {
    may_revise_facts_ = may_revise_facts_ || program.has_clause_for(logic::Term::link(relation.type, {}));
  }
}

Predictions::~Predictions() = default;

bool Predictions::has_requests() const { return !requests_.empty(); }

void Predictions::request(const logic::Term& goal, std::size_t limit) {
  if (theories_ == nullptr) return;
  for (const auto [theory, ends] : theories_->goals_of(goal)) {
    const auto is_open = [&](theory::End end, const auto& both) { return both[end] == theory::no_entity; };
    const theory::End from =
        is_open(theory::Subject, ends) && !is_open(theory::Object, ends) ? theory::Object : theory::Subject;
    // Where another rule has a say too, the strongest by the theory alone need not be the strongest.
    const bool may_cut = !is_open(from, ends) && !state_.program().has_clause_for(goal) &&
                         (!may_revise_facts_ || theories_->facts().common_count());
    requests_.push_back({theory, from, ends[from], ends[opposite(from)], may_cut ? limit : no_limit});
  }
}

/// The grounds change neither the value nor the count where all facts are alike and stay as they are.
bool Predictions::needs_grounds() const {
  return state_.settings().cites_grounds || may_revise_facts_ || !theories_->facts().common_count();
}

void Predictions::answer() {
  std::vector<Request> requests = std::exchange(requests_, {});
  if (state_.settings().depth == 0) return state_.stop(StopReason::DepthLimit);
  std::ranges::sort(requests);
  requests.erase(std::unique(requests.begin(), requests.end()), requests.end());
  predictors_.resize(worker_count());
  const std::size_t entities = theories_->facts().entities().size();
  std::vector<Job> jobs;
  std::size_t expected = 0;
  const auto add_job = [&](std::span<const Request> some, theory::Entity source) {
    jobs.push_back({some, source});
    expected += some[0].target == theory::no_entity ? std::min(some[0].limit, entities) : some.size();
    if (jobs.size() < jobs_per_batch && expected < forecasts_per_batch) return;
    run(jobs);
    expected = 0;
  };
  for (auto first = requests.begin(); first != requests.end() && !state_.is_over();) {
    const auto last = std::find_if(first + 1, requests.end(), [&](const Request& other) {
      return other.target == theory::no_entity || other.theory != first->theory ||
             other.from != first->from || other.source != first->source || first->target == theory::no_entity;
    });
    if (first->source != theory::no_entity) {
      add_job({first, last}, first->source);
    } else {
      for (theory::Entity source = 0; source < entities && !state_.is_over(); ++source)
        add_job({first, last}, source);
    }
    first = last;
  }
  run(jobs);
}

void Predictions::run(std::vector<Job>& jobs) {
  parallel_each(jobs.size(), 4, [&](std::size_t item) {
    if (!control_.should_stop()) forecast(jobs[item], predictors_[worker_index()]);
  });
  for (const Job& job : jobs) {
    for (std::size_t place = 0; place < job.forecasts.size() && !state_.is_over(); ++place)
      record(*job.requests[0].theory, job.forecasts[place], job.atoms[place]);
  }
  jobs.clear();
  if (const std::optional<StopReason> reason = control_.should_stop()) state_.stop(*reason);
  control_.report({"predicting", state_.conclusions()});
}

void Predictions::forecast(Job& job, theory::Predictor& predictor) const {
  const auto& [theory, from, source, target, limit] = job.requests[0];
  const theory::Facts& facts = theories_->facts();
  AtomSpace& space = state_.program().space();
  predictor.prepare(theories_->graph(), *theory, from);
  std::vector<theory::Entity> targets;
  if (target != theory::no_entity) {
    for (const Request& request : job.requests) targets.push_back(request.target);
    targets.erase(std::unique(targets.begin(), targets.end()), targets.end());
  } else {
    const std::optional<std::uint32_t> relation = facts.find(theory->head);
    const auto stated =
        relation ? theories_->graph().edges(job.source, step_of(*relation, from)) : std::span<theory::Edge>();
    // Nearly all pairs are nearly impossible, so an open question gets only those that a count so small
    // allows.
    const ValuationSettings& valuation = state_.valuation();
    const double least = std::log(valuation.min_count / heuristic_worth);
    job.forecasts = predictor.rank(job.source, stated, static_cast<float>(least), limit);
    for (const theory::Forecast& ranked : needs_grounds() ? job.forecasts : std::span<theory::Forecast>())
      targets.push_back(ranked.target);
  }
  const std::size_t grounds = state_.settings().cites_grounds ? explained_grounds : cited_grounds;
  if (!targets.empty()) job.forecasts = predictor.weigh(job.source, targets, needs_grounds() ? grounds : 0);

  AtomSpace::Inserter inserter(space, Tier::Derived);
  theory::Literal literal{theory->head};
  literal.ends[from] = facts.entities()[job.source];
  job.atoms.reserve(job.forecasts.size());
  for (const theory::Forecast& forecast : job.forecasts) {
    literal.ends[opposite(from)] = facts.entities()[forecast.target];
    job.atoms.push_back(add_literal(inserter, literal));
  }
}

void Predictions::record(const theory::Theory& theory, const theory::Forecast& forecast, AtomId atom) {
  const Program& program = state_.program();
  if (program.space().has_evidence(atom)) return;
  const NodeId known = state_.graph().find(atom);
  if (index_of(known) < is_predicted_.size() && is_predicted_[index_of(known)]) return;

  write_inputs(state_, forecast, theories_->doubt_of(theory, forecast), inputs_);
  const FrameTerms frame = program.frame_terms(atom);
  for (const AtomId term : {frame.subject, frame.base}) {
    if (term != AtomId::none) search_.want(term, Grade::Defined);
  }
  const std::span<Input> inputs = pool_.allocate(inputs_.size());
  std::ranges::copy(inputs_, inputs.begin());
  Candidate candidate{.derivation = {.first_input = inputs.data(),
                                     .input_count = static_cast<std::uint32_t>(inputs.size()),
                                     .rule = theory_rule,
                                     .grade = program.grade_of(theory_rule)},
                      .atom = atom};
  if (!state_.appraise(candidate)) return;
  state_.spend(inputs.size() / 32);
  const SearchState::Outcome outcome = state_.commit(candidate);
  if (outcome.node == NodeId::none) return;

  is_predicted_.resize(std::max(is_predicted_.size(), index_of(outcome.node) + 1));
  is_predicted_[index_of(outcome.node)] = true;
  if (may_revise_facts_) {
    for_each_premise(candidate.derivation,
                     [&](NodeId premise) { search_.want(state_.graph()[premise].atom, Grade::Asserted); });
  }
  if (outcome.is_delta) search_.announce(outcome.node);
}

}  // namespace credence
