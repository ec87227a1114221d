// Parts are independent but for the negative examples, each of which some part must reject.
#include "concept/hypotheses.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "tuning.hpp"

namespace credence::concepts {
namespace {

PartExamples examples_of_part(std::span<const LabelledItem> examples, std::size_t part, bool typical) {
  const auto is_accepted = [&](const Item& item, std::size_t other) {
    return std::ranges::any_of(examples, [&](const LabelledItem& each) {
      return each.positive && each.parts[other] == item[other];
    });
  };
  PartExamples found{.typical = typical};
  for (const auto& [parts, positive] : examples) {
    (positive ? found.positives : found.negatives).push_back(parts[part]);
    if (positive) continue;
    bool near_miss = true;
    for (std::size_t other = 0; other < parts.size(); ++other)
      near_miss &= other == part || is_accepted(parts, other);
    found.must_reject.push_back(near_miss);
  }
  return found;
}

/// Sorts, and keeps `most` in all but only `most_alike` of those that reject the same examples. The best
/// of each kind come first in the queue, so that dear formulas survive where nothing else does their job.
template <class Candidate>
void keep_varied(std::vector<Candidate>& candidates, std::size_t most_alike, std::size_t most) {
  std::ranges::stable_sort(candidates, {}, &Candidate::bits);
  std::map<Flags, std::size_t> alike;
  std::vector<std::pair<std::size_t, std::size_t>> queue;
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    if (const std::size_t rank = alike[candidates[index].rejects]++; rank < most_alike)
      queue.emplace_back(rank, index);
  }
  std::ranges::sort(queue);
  queue.resize(std::min(queue.size(), most));
  std::ranges::sort(queue, {}, &std::pair<std::size_t, std::size_t>::second);
  std::vector<Candidate> kept;
  for (const auto& [rank, index] : queue) kept.push_back(std::move(candidates[index]));
  candidates = std::move(kept);
}

}  // namespace

Hypotheses::Hypotheses(const Taxonomy& taxonomy, ClassPrior& prior, std::span<const LabelledItem> examples,
                       bool typical, const RunControl& control)
    : taxonomy_(taxonomy) {
  const auto positives = static_cast<std::size_t>(std::ranges::count_if(examples, &LabelledItem::positive));
  incompressible_.model_bits = -std::log2(tuning::incompressible_share);
  incompressible_.data_bits = static_cast<double>(examples.size() - (typical ? positives : 0));
  for (std::size_t part = 0; part < examples[0].parts.size(); ++part) {
    PartModels models = find_formulas(taxonomy, prior, examples_of_part(examples, part, typical), control);
    parts_.push_back(std::move(models.formulas));
    if (typical)
      incompressible_.data_bits +=
          static_cast<double>(positives) * std::log2(static_cast<double>(models.things));
  }
  combine_parts(examples.size() - positives);

  std::vector<double> bits;
  for (const Choice& choice : choices_) bits.push_back(choice.bits());
  bits.push_back(incompressible_.bits());
  posterior_ = posterior_of(bits);
  incompressible_.posterior = posterior_.back();
  posterior_.pop_back();
}

void Hypotheses::combine_parts(std::size_t negatives) {
  const bool structured = parts_.size() > 1;
  const std::size_t most_formulas = structured ? tuning::formulas_per_part : tuning::most_formulas;
  const std::size_t most_choices = structured ? tuning::most_products : most_formulas;
  choices_.push_back({{}, -std::log2(1 - tuning::incompressible_share), 0, Flags(negatives)});
  for (std::vector<Formula>& formulas : parts_) {
    keep_varied(formulas, structured ? tuning::formulas_alike : most_formulas, most_formulas);
    std::vector<Choice> longer;
    for (const Choice& choice : choices_) {
      for (std::uint32_t index = 0; index < formulas.size(); ++index) {
        const Formula& formula = formulas[index];
        Choice next{choice.formulas, choice.model_bits + formula.model_bits,
                    choice.data_bits + formula.data_bits, choice.rejects | formula.rejects};
        next.formulas.push_back(index);
        if (&formulas != &parts_.back() || next.rejects.all()) longer.push_back(std::move(next));
      }
    }
    keep_varied(longer, most_choices, most_choices);
    choices_ = std::move(longer);
  }
}

std::string Hypotheses::describe(std::size_t rank) const {
  if (rank >= choices_.size()) return incompressible_.description;
  std::string text;
  for (std::size_t part = 0; part < parts_.size(); ++part) {
    text += (part == 0 ? "" : " + ") + parts_[part][choices_[rank].formulas[part]].describe(taxonomy_);
  }
  return text;
}

std::vector<Model> Hypotheses::best_models(std::size_t count) const {
  std::vector<Model> models;
  for (std::size_t rank = 0; rank < std::min(count, choices_.size()); ++rank) {
    models.push_back({describe(rank), choices_[rank].model_bits, choices_[rank].data_bits, posterior_[rank]});
  }
  models.insert(std::ranges::upper_bound(models, incompressible_.bits(), {}, &Model::bits), incompressible_);
  return models;
}

std::vector<Flags> Hypotheses::verdicts_on(const Item& item) const {
  std::vector<Flags> verdicts(parts_.size());
  for (std::size_t part = 0; part < parts_.size(); ++part) {
    std::vector<Node> classes = taxonomy_.above(item[part]);
    std::ranges::sort(classes);
    for (const Formula& formula : parts_[part]) verdicts[part].push_back(formula.holds(classes));
  }
  return verdicts;
}

bool Hypotheses::accepts(const Choice& choice, std::span<const Flags> verdicts) {
  return std::ranges::equal(choice.formulas, verdicts,
                            [](std::uint32_t formula, const Flags& verdict) { return verdict[formula]; });
}

double Hypotheses::probability(const Item& item) const {
  const std::vector<Flags> verdicts = verdicts_on(item);
  double sum = incompressible_.posterior / 2;
  for (std::size_t index = 0; index < choices_.size(); ++index)
    sum += accepts(choices_[index], verdicts) ? posterior_[index] : 0;
  return std::min(sum, 1.0);
}

bool Hypotheses::best_accepts(const Item& item) const {
  return !choices_.empty() && accepts(choices_[0], verdicts_on(item));
}

std::vector<Node> Hypotheses::named_classes(std::size_t count) const {
  std::vector<Node> classes;
  for (const Choice& choice : std::span(choices_).first(std::min(count, choices_.size()))) {
    for (const Formula::Step& step : parts_[0][choice.formulas[0]].steps) {
      if (!taxonomy_.is_leaf(step.node) && std::ranges::count(classes, step.node) == 0)
        classes.push_back(step.node);
    }
  }
  return classes;
}

}  // namespace credence::concepts
