// From the names that a user gives to models, predictions and atoms.
#include "credence/induction/concept.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

#include "concept/hypotheses.hpp"
#include "credence/io/atomese.hpp"
#include "tuning.hpp"

namespace credence {
namespace concepts {
namespace {

[[noreturn]] void refuse_task(const std::string& message) { throw Error(Error::Kind::Input, message); }

class ConceptLearner {
 public:
  ConceptLearner(AtomSpace& space, const ConceptTask& task, const RunControl& control)
      : space_(space), task_(task), control_(control), taxonomy_(space) {
    if (taxonomy_.size() == 0) {
      refuse_task(
          "the base has no Member or Inheritance links, so no classes; a table needs a flag such as "
          "--relation isa=Inheritance");
    }
    given_ = task.examples;
    // There is no model to update before the first positive example.
    const auto first = std::ranges::find_if(given_, &ConceptTask::Example::positive);
    if (first == given_.end()) refuse_task("a concept needs at least one positive example");
    std::rotate(given_.begin(), first, first + 1);
    for (const auto& [item, positive] : given_) examples_.push_back({resolve(item), positive});
    refuse_contradictions();
  }

  Learned learn() {
    ClassPrior prior(taxonomy_);
    const Hypotheses hypotheses(taxonomy_, prior, examples_, task_.typical, control_);
    Learned learned{.models = hypotheses.best_models(tuning::models_listed)};
    if (task_.trace) learned.updates = updates(prior);
    // Only now, so that a question about a thing in no class cannot change the models.
    for (const std::string& item : task_.ask) asked_.push_back(resolve(item));
    for (std::size_t index = 0; index < asked_.size(); ++index) {
      learned.predictions.push_back({task_.ask[index], probability(hypotheses, asked_[index])});
    }
    learned.atoms = atoms(hypotheses);
    learned.stop = control_.should_stop().value_or(StopReason::Complete);
    return learned;
  }

 private:
  Item resolve(std::string_view text) {
    Item item;
    if (const std::optional<Node> whole = taxonomy_.find(text)) item = {*whole};
    for (std::size_t begin = item.empty() ? 0 : text.size() + 1; begin <= text.size();) {
      const std::string_view name = text.substr(begin, text.find('+', begin) - begin);
      const std::optional<Node> part = taxonomy_.find(name);
      if (!part) refuse_task(fmt::format("the base does not name '{}'{}", name, taxonomy_.suggestion(name)));
      item.push_back(*part);
      begin += name.size() + 1;
    }
    if (!examples_.empty() && item.size() != examples_[0].parts.size()) {
      refuse_task(fmt::format("'{}' and '{}' differ in their number of parts", given_[0].item, text));
    }
    return item;
  }

  void refuse_contradictions() {
    std::vector<std::string> both;
    for (std::size_t index = 0; index < examples_.size(); ++index) {
      const auto& [parts, positive] = examples_[index];
      if (labels_.emplace(parts, positive).first->second != positive) both.push_back(given_[index].item);
    }
    if (both.empty()) return;
    refuse_task(fmt::format("the examples contradict each other: '{}' {} both positive and negative",
                            fmt::join(both, "', '"), both.size() == 1 ? "is" : "are"));
  }

  [[nodiscard]] double probability(const Hypotheses& hypotheses, const Item& item) const {
    const auto label = labels_.find(item);
    return label == labels_.end() ? hypotheses.probability(item) : static_cast<double>(label->second);
  }

  /// The models are searched afresh each time, so an early example never traps them.
  [[nodiscard]] std::vector<Update> updates(ClassPrior& prior) const {
    using enum Update::Kind;
    std::vector<Update> all;
    std::optional<Hypotheses> current;
    for (std::size_t count = 1; count <= examples_.size() && !control_.should_stop(); ++count) {
      const auto& [parts, positive] = examples_[count - 1];
      const bool accepted = current && current->best_accepts(parts);
      const Update::Kind kind = !current   ? Started
                                : positive ? (accepted ? Reweighed : Widened)
                                           : (accepted ? Narrowed : Kept);
      current.emplace(taxonomy_, prior, std::span(examples_).first(count), task_.typical, control_);
      all.push_back({given_[count - 1].item, kind, current->describe(0)});
    }
    return all;
  }

  /// Links into the concept from the examples, and from what was asked or else the best model's classes. All
  /// come of the same examples, so a class beside its members would count those twice.
  [[nodiscard]] std::vector<LearnedAtom> atoms(const Hypotheses& hypotheses) const {
    std::vector<Item> items = asked_;
    for (const LabelledItem& example : examples_) items.push_back(example.parts);
    if (asked_.empty() && items[0].size() == 1) {
      for (const Node node : hypotheses.named_classes(1)) {
        if (probability(hypotheses, {node}) >= 0.5) items.push_back({node});
      }
    }
    const AtomId learned = space_.add_node(Type::Concept, task_.name, Tier::Derived);
    std::map<std::string, TruthValue> values;
    for (const Item& item : items) {
      std::vector<AtomId> parts;
      for (const Node node : item) parts.push_back(taxonomy_.atom(node));
      const AtomId subject = parts.size() == 1 ? parts[0] : space_.add_link(Type::List, parts, Tier::Derived);
      const Type type = parts.size() == 1 && !taxonomy_.is_leaf(item[0]) ? Type::Inheritance : Type::Member;
      values[to_atomese(space_, space_.add_link(type, std::array{subject, learned}, Tier::Derived))] = {
          probability(hypotheses, item),
          labels_.contains(item) ? certain : static_cast<double>(examples_.size())};
    }
    std::vector<LearnedAtom> all;
    for (const auto& [atom, value] : values) all.push_back({atom, value});
    return all;
  }

  AtomSpace& space_;
  const ConceptTask& task_;
  const RunControl& control_;
  Taxonomy taxonomy_;
  std::vector<ConceptTask::Example> given_;
  std::vector<LabelledItem> examples_;
  std::vector<Item> asked_;
  std::map<Item, bool> labels_;
};

}  // namespace
}  // namespace concepts

Learned learn_concept(AtomSpace& space, const ConceptTask& task, const RunControl& control) {
  return concepts::ConceptLearner(space, task, control).learn();
}

}  // namespace credence
