#include "definitions/joint_answers.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "credence/atomspace/parallel.hpp"
#include "credence/rules/tuning.hpp"

namespace credence {
namespace {

/// Each takes some microseconds.
constexpr std::size_t answers_per_task = 64;

}  // namespace

/// Exactly one of `link`, `compound` and `profile` is set.
struct JointAnswers::Job {
  Answer answer;
  std::optional<classes::LinkQuestion> link;
  std::optional<CompoundQuestion> compound;
  const Profile* profile = nullptr;
  Type family = Type::none;
  classes::Place target{};

  [[nodiscard]] bool shares_clues_with(const Job& other) const {
    return profile != nullptr && profile == other.profile && target.set == other.target.set;
  }
};

JointAnswers::JointAnswers(const classes::Models& models, SearchState& state, Individuals& individuals,
                           const RunControl& control)
    : models_(models),
      sets_(models.sets()),
      state_(state),
      space_(state.program().space()),
      individuals_(individuals),
      control_(control) {}

/// What a forward run lists may serve as a premise; the rest is built on request, as PLN builds it. A link to
/// a class from which told links lead out of the set must be able to start a deduction.
Grade JointAnswers::grade_of(AtomId atom, const std::optional<classes::LinkQuestion>& link) const {
  if (link && !link->is_complement) {
    const classes::ClassSets::Entry& entry = sets_.all()[link->set];
    if (link->pair.measure == classes::Measure::Given)
      return entry.is_exit[link->pair.second] ? Grade::Direct : Grade::Chained;
    if (link->pair.measure == classes::Measure::Similarity && entry.has_similarities) return Grade::Chained;
  }
  return space_.tier(atom) == Tier::Stated ? Grade::Final : Grade::Asked;
}

std::optional<JointAnswers::Job> JointAnswers::read(AtomId atom) {
  // What is certain stands, and what rules conclude is not among the told links.
  if (space_.is_node(atom) || state_.premises().atoms.contains(atom) ||
      (space_.has_evidence(atom) && space_.evidence(atom).count == certain))
    return std::nullopt;
  if (const std::optional<Placement> placement = as_placement(space_, atom))
    return read_individual(atom, *placement);

  Job job{.link = sets_.read_link(atom)};
  if (!job.link) job.compound = read_compound(sets_, atom);
  const classes::JointModel* model = job.link       ? models_.of(job.link->set)
                                     : job.compound ? models_.of(job.compound->set)
                                                    : nullptr;
  if (model == nullptr) return std::nullopt;
  job.answer = {atom, grade_of(atom, job.link), model};
  return job;
}

std::optional<JointAnswers::Job> JointAnswers::read_individual(AtomId atom, const Placement& placement) {
  for (const Type family : placement.families()) {
    const std::optional<classes::Place> target = sets_.find(family, placement.term);
    if (!target) continue;
    const Profile& profile = individuals_.profile_of(placement);
    const auto is_clue = [&](const Profile::Fact& fact) {
      const std::optional<classes::Place> place = sets_.find(family, fact.term);
      return place && place->set == target->set;
    };
    if (!profile.is_whole || std::ranges::count(profile.facts, placement.term, &Profile::Fact::term) > 0 ||
        std::ranges::none_of(profile.facts, is_clue))
      continue;
    if (const classes::JointModel* model = models_.of(target->set))
      return Job{
          .answer = {atom, Grade::Chained, model}, .profile = &profile, .family = family, .target = *target};
  }
  return std::nullopt;
}

bool JointAnswers::answers(AtomId atom, Grade grade) {
  const std::optional<Job> job = read(atom);
  return job && job->answer.grade <= grade;
}

void JointAnswers::add_link(Type type, std::uint32_t set, classes::ClassId first, classes::ClassId second,
                            Grade grade, std::vector<AtomId>& links) {
  const classes::ClassSets::Entry& entry = sets_.all()[set];
  const bool is_similarity = type != entry.family;
  const Grade own = is_similarity ? (entry.has_similarities ? Grade::Chained : Grade::Asked)
                                  : (entry.is_exit[second] ? Grade::Direct : Grade::Chained);
  if (first == second || own > grade) return;
  const std::span<const classes::Class> all = entry.set->classes();
  links.push_back(space_.add_link(type, std::array{all[first].atom, all[second].atom}, Tier::Derived));
}

void JointAnswers::add_all_links(std::uint32_t set, Type type, Grade grade, std::vector<AtomId>& links) {
  const classes::ClassSet& members = *sets_.all()[set].set;
  const auto size = static_cast<classes::ClassId>(members.classes().size());
  if (size > defining::most_classes_listed) models_.abridge(set);
  for (classes::ClassId first = 0; first < size && !control_.should_stop(); ++first) {
    if (size > defining::most_classes_listed) {
      for (const std::uint32_t link : members.links_of(first))
        add_link(type, set, first, members.links()[link].pair.other_than(first), grade, links);
    } else {
      for (classes::ClassId second = 0; second < size; ++second)
        add_link(type, set, first, second, grade, links);
    }
  }
}

std::vector<AtomId> JointAnswers::links(Type type, AtomId first, AtomId second, Grade grade) {
  std::vector<AtomId> links;
  const Type family = classes::family_of(type);
  const AtomId given = first != AtomId::none ? first : second;
  if (given == AtomId::none) {
    for (std::uint32_t set = 0; set < sets_.all().size(); ++set) {
      if (sets_.all()[set].family == family && models_.of(set) != nullptr)
        add_all_links(set, type, grade, links);
    }
  } else if (const auto place = sets_.find(family, given); place && models_.of(place->set) != nullptr) {
    for (classes::ClassId other = 0; other < sets_.all()[place->set].is_exit.size(); ++other) {
      add_link(type, place->set, given == first ? place->id : other, given == first ? other : place->id,
               grade, links);
    }
  }
  return links;
}

/// Either one job, or several that share their clues.
void JointAnswers::run(std::span<Job> jobs) const {
  Job& job = jobs.front();
  const classes::JointModel& model = *job.answer.model;
  if (job.compound) job.answer.estimate = estimate_compound(sets_, model, *job.compound);
  if (job.link) {
    job.answer.estimate = model.estimate(job.link->pair);
    double& strength = job.answer.estimate.value.strength;
    if (job.link->is_complement) strength = 1 - strength;
  }
  if (job.profile == nullptr) return;

  // A fact that is barely believed beside the best departs less from its base rate.
  std::vector<classes::Clue> clues;
  std::vector<double> counts;
  for (const Profile::Fact& fact : job.profile->facts) {
    const std::optional<classes::Place> place = sets_.find(job.family, fact.term);
    if (!place || place->set != job.target.set) continue;
    clues.push_back({place->id, fact.value.strength});
    counts.push_back(fact.value.count);
  }
  const double best = std::ranges::max(counts);
  for (std::size_t place = 0; place < clues.size(); ++place) {
    const double rate = sets_.all()[job.target.set].set->classes()[clues[place].id].rate.strength;
    clues[place].strength =
        std::lerp(rate, clues[place].strength,
                  merging::belief(confidence_of(counts[place], 1), confidence_of(best, 1)));
  }
  std::vector<classes::ClassId> targets;
  for (const Job& one : jobs) targets.push_back(one.target.id);
  const std::vector<classes::Estimate> estimates = model.estimate(clues, targets);
  for (std::size_t place = 0; place < jobs.size(); ++place) {
    classes::Estimate& estimate = jobs[place].answer.estimate = estimates[place];
    estimate.value.count = 1 / (1 / estimate.value.count + 1 / best);
  }
}

std::vector<JointAnswers::Answer> JointAnswers::answer(std::size_t first_node, std::size_t node_limit) {
  std::vector<Job> jobs;
  for (std::size_t node = first_node; node < node_limit; ++node) {
    if (std::optional<Job> job = read(state_.graph()[static_cast<NodeId>(node)].atom)) jobs.push_back(*job);
  }
  std::ranges::stable_sort(jobs, {}, [](const Job& job) { return std::pair(job.profile, job.target.set); });
  std::vector<std::size_t> starts;
  for (std::size_t place = 0; place <= jobs.size(); ++place) {
    if (place == 0 || place == jobs.size() || !jobs[place].shares_clues_with(jobs[place - 1]))
      starts.push_back(place);
  }
  parallel_each(starts.size() - 1, answers_per_task, [&](std::size_t item) {
    if (!control_.should_stop()) run(std::span(jobs).subspan(starts[item], starts[item + 1] - starts[item]));
  });

  std::vector<Answer> answers;
  for (const Job& job : jobs) {
    if (job.answer.estimate.value.known()) answers.push_back(job.answer);
  }
  // Where the budget runs out, what it keeps must not depend on the order of the nodes.
  std::ranges::sort(answers, {}, [&](const Answer& answer) { return space_.hash(answer.atom); });
  return answers;
}

}  // namespace credence
