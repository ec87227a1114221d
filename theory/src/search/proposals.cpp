#include "search/proposals.hpp"

#include <algorithm>

#include "credence/theory/walker.hpp"
#include "search/contrasts.hpp"
#include "search/path_finder.hpp"
#include "tuning.hpp"

namespace credence::theory {
namespace {

enum Kind : std::uint8_t { Paths, OneSided, TwoSided, Refinements, Conjunctions };

Kind kind_of(const Body& body) {
  if (body.conditions[Subject].tests().size() > 1) return Conjunctions;
  if (!body.has_path) return body.ignores(Subject) || body.ignores(Object) ? OneSided : TwoSided;
  return std::ranges::all_of(body.conditions, &Condition::is_empty) ? Paths : Refinements;
}

void keep_least(std::vector<std::pair<double, Body>>& ranked, std::size_t count) {
  if (ranked.size() <= count) return;
  std::ranges::nth_element(ranked, ranked.begin() + static_cast<std::ptrdiff_t>(count));
  ranked.resize(count);
}

Body with(Body body, End end, const Test& test) {
  body.conditions[end].add(test);
  return body;
}

class Proposer {
 public:
  Proposer(const LinkedFacts& base, const ClauseCode& code, const Head& head, const JointFit& fit,
           std::size_t pairs, std::size_t longest, Generator& generator)
      : base_(base),
        code_(code),
        head_(head),
        generator_(generator),
        finder_(base, longest, generator),
        contrasts_(pairs) {
    for (const Feature& feature : fit.all_but_bias()) {
      const Condition& condition = feature.column->body.conditions[Subject];
      for (const Test& test : condition.tests()) telling_steps_.insert(test.step);
      if (!condition.is_empty() && condition.tests().size() < most_tests) present_.insert(condition);
    }
  }

  /// `leads` are paths of present clauses that hold for the answer and for the negative, where there are any.
  void contrast(const Example& example, int negative, float error, const std::array<const Body*, 2>& leads) {
    finder_.start(example.source, example.hidden);
    std::array<std::vector<Test>, 2> tests;
    tests[example.from] = tests_on(example.source, example.hidden);
    const std::vector<Condition> conjunctions =
        example.is_choice ? conjunctions_on(example.source, tests[Subject]) : std::vector<Condition>();
    for (side_ = 0; side_ < 2; ++side_) {
      std::array<Entity, 2> ends{};
      ends[example.from] = example.source;
      const End to = opposite(example.from);
      ends[to] = example.candidates[side_ == 0 ? 0 : negative];
      tests[to] = tests_on(ends[to], example.hidden);
      for (const Path& path : finder_.paths_to(ends[to])) hit({true, path.from(example.from)});
      for (const Test& test : tests[to]) hit(with({}, to, test));
      for (const Condition& condition : conjunctions)
        hit({.conditions = {condition, Condition({.constant = ends[to]})}});
      for (const End end : {Subject, Object}) {
        if (base_.graph().fan(ends[end], step_of(head_.relation, end)).size >= tuning::least_members ||
            (example.is_choice && end == to)) {
          const Body named = with({}, end, {.constant = ends[end]});
          hit(named);
          for (const Test& other : tests[opposite(end)]) hit(with(named, opposite(end), other));
        }
        for (std::size_t place = 0;
             leads[side_] != nullptr && place < std::min(tuning::most_refining_conditions, tests[end].size());
             ++place)
          hit(with(*leads[side_], end, tests[end][place]));
      }
    }
    contrasts_.close_pair(error);
  }

  /// For an example of whether an entity is a holder.
  void describe(const Example& example, float error) {
    side_ = example.candidates[0] != no_entity ? 0 : 1;
    std::vector<Test> tests = tests_on(example.source, example.hidden);
    if (head_.predicate() != no_entity) add_tests_on_neighbours(example, tests);
    for (const Test& test : tests) hit(with({}, Subject, test));
    for (const Condition& condition : conjunctions_on(example.source, tests))
      hit({.conditions = {condition}});
    contrasts_.close_pair(error);
  }

  std::vector<Body> best(std::size_t breadth, std::set<Body>& tried) const {
    std::array<std::vector<std::pair<double, Body>>, tuning::quotas.size()> ranked;
    for (const auto& [body, score] : contrasts_.standing_out()) {
      if (tried.contains(body) || !code_.language().allows(head_, body)) continue;
      ranked[kind_of(body)].emplace_back(-score, body);
    }
    std::vector<Body> bodies;
    for (std::size_t kind = 0; kind < tuning::quotas.size(); ++kind) {
      // Pricing a body takes time, so it only settles the order of those that stand out most.
      keep_least(ranked[kind], tuning::priced_per_proposal * breadth * tuning::quotas[kind]);
      for (auto& [rank, body] : ranked[kind]) rank += code_.body_bits(head_, body, 1) * tuning::score_per_bit;
      keep_least(ranked[kind], breadth * tuning::quotas[kind]);
      for (const auto& item : ranked[kind]) bodies.push_back(item.second);
    }
    tried.insert(bodies.begin(), bodies.end());
    return bodies;
  }

 private:
  void hit(const Body& body) { contrasts_.hit(body, side_); }

  /// At most so many, from a random place.
  std::span<const LinkedFacts::Link> some_links(Entity entity, std::size_t most) {
    const std::span<const LinkedFacts::Link> links = base_.links(entity);
    const std::size_t taken = std::min(links.size(), most);
    return links.subspan(generator_.below(links.size() - taken + 1), taken);
  }

  std::vector<Test> tests_on(Entity entity, AtomId hidden,
                             std::size_t most_links = tuning::most_links_looked_at) {
    std::vector<Test> tests;
    std::vector<Test> thresholds;
    for (const LinkedFacts::Link link : some_links(entity, most_links)) {
      if (link.atom == hidden || tests.size() >= tuning::most_conditions) continue;
      if (std::ranges::count(tests, Test{link.step}) == 0) tests.push_back({link.step});
      if (base_.graph().fan(link.target, inverse(link.step)).size >= tuning::least_members)
        tests.push_back({link.step, link.target});
      code_.language().add_thresholds(link.step, base_.graph().number(link.target), thresholds);
    }
    tests.insert(tests.end(), thresholds.begin(), thresholds.end());
    return tests;
  }

  void add_tests_on_neighbours(const Example& example, std::vector<Test>& tests) {
    for (const LinkedFacts::Link link : some_links(example.source, tuning::most_neighbours)) {
      if (relation_of(link.step) == head_.relation) continue;
      for (Test test : tests_on(link.target, link.atom, tuning::most_neighbours)) {
        test.via = link.step;
        // The way back leads only to others with the same value, which a test of one step names better.
        if (test.step != inverse(link.step)) tests.push_back(test);
      }
    }
  }

  /// Each test of the entity together with a condition that is in use, or with a test of a step that is.
  std::vector<Condition> conjunctions_on(Entity entity, std::span<const Test> tests) {
    std::vector<Condition> stems;
    for (const Condition& condition : present_) {
      if (measure_of(GraphView(base_.graph()), condition, entity).best > 0) stems.push_back(condition);
    }
    for (const Test& test : tests) {
      if (test.constant != no_entity && telling_steps_.contains(test.step) &&
          !present_.contains(Condition(test)))
        stems.emplace_back(test);
    }
    generator_.shuffle(std::span(stems));
    stems.resize(std::min(stems.size(), tuning::most_stems));
    std::vector<Condition> conjunctions;
    for (const Condition& stem : stems) {
      for (const Test& test : tests) {
        if (!test.is_open() && std::ranges::count(stem.tests(), test) == 0)
          conjunctions.emplace_back(stem).add(test);
      }
    }
    return conjunctions;
  }

  const LinkedFacts& base_;
  const ClauseCode& code_;
  const Head& head_;
  Generator& generator_;
  PathFinder finder_;
  Contrasts contrasts_;
  std::set<Condition> present_;   ///< the clauses' conditions on the subject that have room for another test
  std::set<Step> telling_steps_;  ///< of the tests in all such conditions
  std::size_t side_ = 0;          ///< 0 while it looks at the answer, and 1 at the negative
};

Body path_body(std::initializer_list<Step> steps) {
  Body body{.has_path = true};
  for (const Step step : steps) body.path.push_back(step);
  return body;
}

/// The plain path that does most for a candidate.
const Body* leading_path(const JointFit& fit, std::uint32_t example, int candidate) {
  const Body* lead = nullptr;
  double most = 0;
  for (const Feature& feature : fit.features()) {
    const BodyColumn& column = *feature.column;
    const std::size_t place = feature.place_of(example);
    if (kind_of(column.body) != Paths || place == column.examples.size() || column.examples[place] != example)
      continue;
    const double part = feature.weight * feature.values[place][candidate];
    if (part > most) lead = &column.body;
    most = std::max(most, part);
  }
  return lead;
}

}  // namespace

std::vector<Body> first_bodies(const Head& head) {
  std::vector<Body> bodies;
  if (head.kind == Head::Kind::Pairs) {
    bodies.push_back({.has_path = true});
    for (const End end : {Subject, Object}) bodies.push_back(with({}, end, {step_of(head.relation, end)}));
  } else if (head.kind == Head::Kind::Values) {
    for (const Entity value : head.values) bodies.push_back(with({}, Object, {.constant = value}));
  }
  return bodies;
}

std::vector<Body> degree_bodies(std::size_t relation) {
  std::vector<Body> bodies;
  for (const End end : {Subject, Object}) {
    for (const Step step : {step_of(relation, end), any_step}) bodies.push_back(with({}, end, {step}));
  }
  return bodies;
}

std::vector<Body> loose_bodies(std::size_t relation, std::span<const Clause> clauses) {
  std::vector<Body> bodies;
  const auto add = [&](std::initializer_list<Step> steps) { bodies.push_back(path_body(steps)); };
  const Step head = step_of(relation, Subject);
  const Step any = any_step;
  add({head, inverse(head), head});
  add({any});
  add({any_onward_step});
  add({inverse(any_onward_step)});
  add({any, any});
  add({any, head});
  add({head, any});
  add({any, any, any});
  add({any, any, head});
  add({any, head, any});
  add({head, any, any});
  add({any, any, any, any});
  for (const End end : {Subject, Object}) bodies.push_back(with({}, end, {any}));
  for (const Clause& clause : clauses) {
    const std::span<const Step> steps = clause.body.path.view();
    if (steps.size() != 2) continue;
    add({any, steps[1]});
    add({steps[0], any});
  }
  return bodies;
}

std::vector<Body> analogies(std::size_t relation) {
  const Step head = step_of(relation, Subject);
  const Step from_subject = likeness_step;
  const Step to_object = inverse(likeness_step);
  return {path_body({from_subject}), path_body({to_object}), path_body({from_subject, head}),
          path_body({head, to_object}), path_body({from_subject, head, to_object})};
}

std::vector<Body> generalisations(std::size_t relation, std::span<const Clause> clauses) {
  const Step head = step_of(relation, Subject);
  std::vector<Body> bodies;
  for (const Clause& clause : clauses) {
    for (const End end : {Subject, Object}) {
      for (const auto& [step, constant, via, threshold] : clause.body.conditions[end].tests()) {
        if (step == no_step || constant == no_entity || via != no_step) continue;
        bodies.push_back(end == Subject ? path_body({step, inverse(step), head})
                                        : path_body({head, step, inverse(step)}));
      }
    }
  }
  return bodies;
}

std::vector<Body> combinations(std::span<const Clause> clauses) {
  std::set<Body> sides;
  for (const Clause& clause : clauses) {
    if (clause.body.has_path || sides.size() >= tuning::most_combined_tests) continue;
    const Body value{.conditions = {Condition(), clause.body.conditions[Object]}};
    for (Test test : clause.body.conditions[Subject].tests()) {
      sides.insert(with(value, Subject, test));
      if (!test.threshold.exists()) continue;
      test.threshold.kind =
          test.threshold.kind == Threshold::Kind::Below ? Threshold::Kind::AtLeast : Threshold::Kind::Below;
      sides.insert(with(value, Subject, test));
    }
  }
  std::vector<Body> bodies;
  for (const Body& first : sides) {
    for (const Body& second : sides)
      bodies.push_back(with(first, Subject, second.conditions[Subject].tests().front()));
  }
  return bodies;
}

std::vector<Body> propose_bodies(const LinkedFacts& base, const ClauseCode& code, const Sample& sample,
                                 const JointFit& fit, std::size_t longest, std::set<Body>& tried,
                                 Generator& generator) {
  Proposer proposer(base, code, *sample.head, fit, std::min(tuning::most_contrasts, sample.examples.size()),
                    longest, generator);
  std::size_t contrasts = 0;
  for (std::uint32_t place = 0; place < sample.examples.size() && contrasts < tuning::most_contrasts;
       ++place) {
    const Example& example = sample.examples[place];
    const Row blame = fit.loss_of(place).gradient.max(0);
    const float error = blame.sum();
    if (sample.head->kind == Head::Kind::Holders) {
      proposer.describe(example, error * example.strength);
      ++contrasts;
      continue;
    }
    if ((error < tuning::least_error && !example.is_choice) || example.candidates[1] == no_entity) continue;
    int negative = 1;
    for (float point = generator.fraction() * error - blame[1];
         point > 0 && negative + 1 < candidate_count && example.candidates[negative + 1] != no_entity;)
      point -= blame[++negative];
    proposer.contrast(example, negative, error * example.strength,
                      {leading_path(fit, place, 0), leading_path(fit, place, negative)});
    ++contrasts;
  }
  // Where the work sufficed to try every fact, there is room to try more bodies.
  return proposer.best(sample.is_ample ? 2 : 1, tried);
}

}  // namespace credence::theory
