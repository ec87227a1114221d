// Searches the formulas for one part. n typical examples of a class of N things cost n log2 N bits.
#include "concept/formulas.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "credence/induction/code_length.hpp"
#include "tuning.hpp"

namespace credence::concepts {
namespace {

using Kind = Formula::Step::Kind;

constexpr double end_share = 1 - tuning::and_share - tuning::or_share;

double step_bits(Kind kind, bool first) {
  if (kind == Kind::Or) return -std::log2(tuning::or_share);
  return -std::log2((first ? (1 - tuning::anything_share) * end_share : tuning::and_share) *
                    (kind == Kind::AndNot ? tuning::negation_share : 1 - tuning::negation_share));
}

class FormulaSearch {
 public:
  FormulaSearch(const Taxonomy& taxonomy, ClassPrior& prior, const PartExamples& examples)
      : taxonomy_(taxonomy), examples_(examples) {
    number_things();
    list_classes(prior);
  }

  PartModels run(const RunControl& control) {
    Partial everything{{}, Flags(things_).set()};
    Formula anything = finish(everything);
    anything.model_bits = -std::log2(tuning::anything_share);
    if (!examples_.must_reject.any()) keep(std::move(anything));

    std::vector<Partial> beam{everything};
    seen_.insert(std::hash<Flags>{}(everything.members));
    while (!beam.empty() && work_ < tuning::search_work && !control.should_stop()) {
      std::vector<Extension> extensions;
      for (const Partial& parent : beam) {
        if (work_ < tuning::search_work) extend(parent, extensions);
      }
      std::ranges::stable_sort(extensions, {}, &Extension::estimate);
      if (beam[0].formula.steps.size() > 1 && !extensions.empty() &&
          extensions[0].estimate > best_bits_ + tuning::hopeless_bits)
        break;
      beam = choose(extensions);
    }
    return {std::move(found_), things_};
  }

 private:
  struct Class {
    Node node;
    double bits;
    Flags members;
  };

  struct Partial {
    Formula formula;
    Flags members;
  };

  struct Extension {
    const Partial* parent;
    const Class* operand;
    Kind kind;
    bool fits;
    double estimate;  ///< its bits, once each example that it gets wrong is patched by name
    std::size_t hash;
  };

  static constexpr Node no_thing = ~Node{0};

  void number_things() {
    thing_.assign(taxonomy_.size(), no_thing);
    for (Node node = 0; node < taxonomy_.size(); ++node) {
      if (taxonomy_.is_leaf(node)) thing_[node] = things_++;
    }
    for (const std::vector<Node>* nodes : {&examples_.positives, &examples_.negatives}) {
      for (const Node node : *nodes) {
        if (thing_[node] == no_thing) thing_[node] = things_++;
      }
    }
  }

  /// Only a class that holds an example can tell examples apart.
  void list_classes(ClassPrior& prior) {
    std::unordered_set<Node> relevant;
    for (const std::vector<Node>* nodes : {&examples_.positives, &examples_.negatives}) {
      for (const Node node : *nodes)
        std::ranges::copy(taxonomy_.above(node), std::inserter(relevant, relevant.end()));
    }
    if (relevant.size() * taxonomy_.size() > tuning::most_cells) {
      throw Error(Error::Kind::Limit,
                  fmt::format("the examples lie in {} classes; in a taxonomy of this size the limit is {}",
                              relevant.size(), tuning::most_cells / taxonomy_.size()));
    }
    for (const Node node : relevant) {
      const double bits = taxonomy_.is_leaf(node) ? one_thing_bits()
                                                  : prior.bits(node) - std::log2(1 - tuning::one_thing_share);
      Class& added = classes_.emplace_back(Class{node, bits, Flags(things_)});
      for (const Node member : taxonomy_.below(node)) {
        if (thing_[member] != no_thing) added.members.set(thing_[member]);
      }
    }
    std::ranges::sort(classes_, [&](const Class& one, const Class& other) {
      return taxonomy_.precedes(one.node, other.node);
    });
  }

  [[nodiscard]] double one_thing_bits() const { return std::log2(things_ / tuning::one_thing_share); }

  [[nodiscard]] double data_bits(std::size_t size) const {
    return examples_.typical
               ? static_cast<double>(examples_.positives.size()) * std::log2(static_cast<double>(size))
               : 0;
  }

  [[nodiscard]] std::size_t missed(const Flags& members) const {
    return std::ranges::count_if(examples_.positives, [&](Node node) { return !members[thing_[node]]; });
  }

  [[nodiscard]] std::size_t let_in(const Flags& members) const {
    std::size_t count = 0;
    for (std::size_t index = 0; index < examples_.negatives.size(); ++index) {
      count += examples_.must_reject[index] && members[thing_[examples_.negatives[index]]] ? 1 : 0;
    }
    return count;
  }

  static void apply(Flags& members, Kind kind, const Flags& operand) {
    if (kind == Kind::And) members &= operand;
    if (kind == Kind::AndNot) members -= operand;
    if (kind == Kind::Or) members |= operand;
  }

  static double bits_after(const Partial& parent, Kind kind, const Class& operand) {
    return parent.formula.model_bits + step_bits(kind, parent.formula.steps.empty()) + operand.bits;
  }

  void extend(const Partial& parent, std::vector<Extension>& extensions) {
    const bool first = parent.formula.steps.empty();
    const std::size_t missed_before = missed(parent.members);
    const double patch_bits = step_bits(Kind::Or, false) + one_thing_bits();
    Flags members;
    for (const Class& operand : classes_) {
      for (const Kind kind : {Kind::And, Kind::AndNot, Kind::Or}) {
        members = parent.members;
        apply(members, kind, operand.members);
        const std::size_t misses = missed(members);
        work_ += static_cast<double>(50 + 4 * members.num_blocks() + examples_.positives.size() +
                                     examples_.negatives.size());
        // A union must take in a positive example, and a later narrowing must lose none.
        const bool useful = kind == Kind::Or
                                ? misses < missed_before
                                : misses == missed_before || (first && misses < examples_.positives.size());
        if (!useful) continue;
        const std::size_t errors = misses + let_in(members);
        extensions.push_back({&parent, &operand, kind, errors == 0,
                              bits_after(parent, kind, operand) + data_bits(members.count() + misses) +
                                  static_cast<double>(errors) * patch_bits,
                              std::hash<Flags>{}(members)});
      }
    }
  }

  /// Keeps the extensions that fit, and returns the most promising of all. A combination counts only if no
  /// shorter formula has the same members.
  std::vector<Partial> choose(std::span<const Extension> extensions) {
    std::vector<Partial> beam;
    std::size_t kept = 0;
    for (const Extension& extension : extensions) {
      const bool single = extension.parent->formula.steps.empty();
      const bool fresh = seen_.insert(extension.hash).second;
      const bool keeps = extension.fits && (single || (fresh && kept++ < tuning::most_combinations));
      const bool goes_on = fresh && beam.size() < tuning::beam_width;
      if (!keeps && !goes_on) continue;
      Partial child = *extension.parent;
      child.formula.steps.push_back({extension.kind, extension.operand->node});
      child.formula.model_bits = bits_after(*extension.parent, extension.kind, *extension.operand);
      apply(child.members, extension.kind, extension.operand->members);
      if (keeps) keep(finish(child));
      if (goes_on) beam.push_back(std::move(child));
    }
    return beam;
  }

  [[nodiscard]] Formula finish(const Partial& partial) const {
    Formula formula = partial.formula;
    formula.data_bits = data_bits(partial.members.count());
    for (const Node node : examples_.negatives) formula.rejects.push_back(!partial.members[thing_[node]]);
    return formula;
  }

  void keep(Formula formula) {
    best_bits_ = std::min(best_bits_, formula.bits());
    found_.push_back(std::move(formula));
  }

  const Taxonomy& taxonomy_;
  const PartExamples& examples_;
  std::vector<Node> thing_;  ///< by node: its place among the things
  Node things_ = 0;
  std::vector<Class> classes_;
  std::unordered_set<std::size_t> seen_;  ///< hashes of members
  std::vector<Formula> found_;
  double best_bits_ = impossible_bits;
  double work_ = 0;
};

}  // namespace

bool Formula::holds(std::span<const Node> classes) const {
  bool inside = true;
  for (const auto& [kind, node] : steps) {
    const bool member = std::ranges::binary_search(classes, node);
    inside = kind == Kind::Or ? inside || member : inside && member == (kind == Kind::And);
  }
  return inside;
}

std::string Formula::describe(const Taxonomy& taxonomy) const {
  if (steps.empty()) return "anything";
  std::string text;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const auto [kind, node] = steps[index];
    if (index > 1 && (kind == Kind::Or) != (steps[index - 1].kind == Kind::Or))
      text = fmt::format("({})", text);
    if (index > 0) text += kind == Kind::Or ? " or " : " and ";
    if (kind == Kind::AndNot) text += "not ";
    text += taxonomy.name(node);
  }
  return text;
}

PartModels find_formulas(const Taxonomy& taxonomy, ClassPrior& prior, const PartExamples& examples,
                         const RunControl& control) {
  return FormulaSearch(taxonomy, prior, examples).run(control);
}

}  // namespace credence::concepts
