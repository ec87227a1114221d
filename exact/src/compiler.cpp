// Closed forms, and the test for them. The support of an event is the set of events with several readers that
// it rests on, leaving out those that rest on others. Premises are independent exactly if their supports are
// disjoint.
#include "credence/exact/compiler.hpp"

#include <algorithm>
#include <utility>

#include "credence/exact/tuning.hpp"
#include "forms.hpp"
#include "formulas.hpp"

namespace credence::exact {

using ground::Derivation;
using ground::Event;
using ground::EventId;
using ground::Literal;

class Compiler::State {
 public:
  State(const ground::Schedule& schedule, Circuit& circuit, Effort effort, const RunControl& control,
        std::span<const Literal> joined, std::uint32_t slices)
      : schedule_(schedule),
        program_(schedule.program()),
        circuit_(circuit),
        budget_(tuning::budget_for(effort)),
        control_(control),
        walk_(schedule),
        forms_{std::vector<Form>(program_.events.size()),
               std::vector<std::optional<ChoiceTree>>(program_.choices.size())},
        sharing_(program_.events.size()) {
    budget_.steps /= slices;
    budget_.steps_at_risk /= slices;
    for (std::uint32_t event = 0; event < sharing_.size(); ++event)
      sharing_[source_of(EventId{event})].readers += schedule.fan_out(EventId{event});
    for (const Literal literal : joined) ++sharing_[source_of(literal.event())].readers;
  }

  std::optional<Wire> probability(Literal literal) {
    walk_.reach(schedule_.component_of(literal.event()),
                [&](std::uint32_t component) { compile(component); });
    if (!forms_[literal].wire) return std::nullopt;
    return forms_.wire_of(literal);
  }

  std::optional<Wire> conjunction(std::span<const Literal> literals) {
    if (!std::ranges::all_of(literals, [&](Literal literal) { return probability(literal).has_value(); }))
      return std::nullopt;
    return formulas().conjunction(literals);
  }

 private:
  /// A span of `members_`.
  struct Support {
    static constexpr std::uint32_t too_large = ~std::uint32_t{0};

    std::uint32_t first = 0;
    std::uint32_t size = 0;
  };
  struct Sharing {
    Support support;
    std::uint32_t readers = 0;
    std::uint32_t last_met_by = 0;  ///< 1 more than the component whose premises last had it in a support
  };
  struct Union {
    Support support;
    bool is_disjoint = true;
  };

  /// The outcomes of a choice stand in supports as one.
  [[nodiscard]] std::uint32_t source_of(EventId id) const {
    const Event& event = program_[id];
    return static_cast<std::uint32_t>(
        event.kind == Event::Kind::Outcome ? program_.choices[event.first].first_outcome : id);
  }

  Formulas& formulas() {
    if (!formulas_) formulas_.emplace(schedule_, forms_, circuit_, budget_, control_);
    return *formulas_;
  }

  void compile(std::uint32_t component) {
    const auto members = schedule_.components().members(component);
    const EventId first{members.front()};
    const bool is_loop = schedule_.components().is_loop(component);
    bool reads_open = false;
    for (const std::uint32_t member : members) {
      for (const std::uint32_t premise : schedule_.premises(member)) {
        if (!forms_.events[premise].wire && schedule_.components().of(premise) != component) return;
        reads_open = reads_open || forms_.events[premise].is_open;
      }
    }

    const std::size_t mark = members_.size();
    auto [support, is_disjoint] = unite_premises(component);
    Form& form = forms_.events[members.front()];
    if (program_[first].kind == Event::Kind::Outcome) {
      form.wire = of_outcome(first);
    } else if (program_[first].kind == Event::Kind::Any && is_disjoint && !is_loop && !reads_open) {
      form.wire = noisy_or(program_[first]);
    } else {
      formulas().compile(component);
    }

    const std::uint32_t source = source_of(first);
    const bool is_shared = is_loop || form.is_open || sharing_[source].readers > 1;
    form.is_module = form.wire && support.size == 0 && !is_loop && !form.is_open &&
                     (program_[first].kind != Event::Kind::Outcome || !is_shared);
    form.is_private = form.is_module && !is_shared;
    if (!form.wire || (!is_loop && sharing_[source].readers == 0)) {
      members_.resize(mark);
      return;
    }
    if (support.size == 0 && is_shared) {
      support = {static_cast<std::uint32_t>(members_.size()), 1};
      members_.push_back(source);
    }
    for (const std::uint32_t member : members) {
      const Form& own = forms_.events[member];
      if (!own.wire->is_constant() || own.is_open) sharing_[member].support = support;
    }
  }

  Union unite_premises(std::uint32_t component) {
    supports_.clear();
    for (const std::uint32_t member : schedule_.components().members(component)) {
      for (const std::uint32_t premise : schedule_.premises(member)) {
        if (sharing_[premise].support.size > 0) supports_.push_back(sharing_[premise].support);
      }
    }
    if (supports_.size() <= 1) return {supports_.empty() ? Support{} : supports_.front()};
    const Support widest = std::ranges::max(supports_, {}, &Support::size);
    if (widest.size == Support::too_large) return {widest, false};

    const std::size_t first = members_.size();
    bool is_disjoint = true;
    for (const Support support : supports_) {
      for (std::size_t place = support.first; place < support.first + support.size; ++place) {
        const std::uint32_t source = members_[place];
        if (std::exchange(sharing_[source].last_met_by, component + 1) == component + 1) {
          is_disjoint = false;
        } else {
          members_.push_back(source);
        }
      }
    }
    const auto size = static_cast<std::uint32_t>(members_.size() - first);
    if (size > widest.size && size <= tuning::largest_support)
      return {{static_cast<std::uint32_t>(first), size}, is_disjoint};
    members_.resize(first);
    return {size == widest.size ? widest : Support{0, Support::too_large}, is_disjoint};
  }

  Wire noisy_or(const Event& event) {
    Wire any = zero;
    for (const Derivation& derivation : program_.derivations_of(event)) {
      Wire all = circuit_.strength(derivation.strength);
      for (const Literal literal : program_.literals_of(derivation))
        all = circuit_.both(forms_.wire_of(literal), all);
      any = circuit_.either(all, any);
    }
    return any;
  }

  std::optional<Wire> of_outcome(EventId outcome) {
    const ground::Choice& choice = program_.choices[program_[outcome].first];
    if (choice.table != ground::Choice::no_table) return std::nullopt;
    std::optional<ChoiceTree>& tree = forms_.choices[program_[outcome].first];
    if (!tree) tree.emplace(choice, circuit_);
    Wire path = one;
    tree->for_each_turn(index_of(outcome) - index_of(choice.first_outcome),
                        [&](std::size_t fork, bool turns_right) {
                          path = circuit_.both(tree->chance_at(fork).negated_if(turns_right), path);
                        });
    return path;
  }

  const ground::Schedule& schedule_;
  const ground::Program& program_;
  Circuit& circuit_;
  tuning::Budget budget_;
  const RunControl& control_;

  ground::Walk walk_;
  Forms forms_;
  std::vector<Sharing> sharing_;
  std::vector<std::uint32_t> members_;  ///< of all supports
  std::vector<Support> supports_;       ///< of the premises at hand
  std::optional<Formulas> formulas_;    ///< most small programs need none
};

Compiler::Compiler(const ground::Schedule& schedule, Circuit& circuit, Effort effort,
                   const RunControl& control, std::span<const Literal> joined, std::uint32_t slices)
    : state_(std::make_unique<State>(schedule, circuit, effort, control, joined, slices)) {}

Compiler::~Compiler() = default;

std::optional<Wire> Compiler::probability(Literal literal) { return state_->probability(literal); }

std::optional<Wire> Compiler::conjunction(std::span<const Literal> literals) {
  return state_->conjunction(literals);
}

}  // namespace credence::exact
