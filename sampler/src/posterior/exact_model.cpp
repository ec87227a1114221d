// The two exact models. Both can go beyond the range of a double, for which the observations may be too
// unlikely.
#include "posterior/exact_model.hpp"

#include <cmath>
#include <utility>

#include "credence/atomspace/unfilled_vector.hpp"
#include "credence/exact/gate_formulas.hpp"
#include "posterior/tuning.hpp"

namespace credence::posterior {
namespace {

using junction::Gradient;
using junction::StrengthValues;

/// For observations that unit propagation refutes.
class Refuted : public ExactModel {
 public:
  [[nodiscard]] std::size_t entries() const override { return 0; }
  [[nodiscard]] std::optional<Posteriors> evaluate(const StrengthValues& strengths) const override {
    return Posteriors{std::vector(strengths.lanes, -HUGE_VAL)};
  }
  [[nodiscard]] std::optional<Gradient> gradient(const StrengthValues& strengths) const override {
    return Gradient{std::vector(strengths.lanes, -HUGE_VAL), std::vector(strengths.values.size(), 0.0)};
  }
};

class TreeModel : public ExactModel {
 public:
  TreeModel(const ExactQuery& query, double most_entries)
      : control_(query.control),
        graph_(query.schedule, query.observations, query.questions, junction::narrow_gates) {
    if (!is_refuted()) tree_ = junction::JunctionTree::build(graph_, most_entries, control_);
    for (const ground::Literal question : query.questions) tests_.push_back(graph_.test_of(question));
  }

  [[nodiscard]] bool is_refuted() const { return graph_.is_contradictory; }
  [[nodiscard]] bool fits() const { return tree_.has_value(); }

  /// A bucket, however small, takes as long as some entries.
  [[nodiscard]] std::size_t entries() const override { return tree_->entries() + 16 * graph_.factors.size(); }
  [[nodiscard]] std::optional<Posteriors> evaluate(const StrengthValues& strengths) const override {
    return tree_->posteriors(strengths, tests_, control_);
  }
  [[nodiscard]] std::optional<Gradient> gradient(const StrengthValues& strengths) const override {
    return tree_->gradient(strengths, control_);
  }

 private:
  const RunControl& control_;
  junction::FactorGraph graph_;
  std::optional<junction::JunctionTree> tree_;
  std::vector<junction::Test> tests_;
};

/// P(question ∧ observations) / P(observations), from one circuit.
class DiagramModel : public ExactModel {
 public:
  DiagramModel(const ExactQuery& query, exact::Effort effort)
      : control_(query.control), circuit_(query.schedule.program()) {
    std::vector<ground::Literal> joined(query.observations.begin(), query.observations.end());
    joined.insert(joined.end(), query.questions.begin(), query.questions.end());
    exact::Compiler compiler(query.schedule, circuit_, effort, query.control, joined);
    std::vector<ground::Literal> all(query.observations.begin(), query.observations.end());
    all.push_back(ground::always);
    for (std::size_t next = 0; next <= query.questions.size(); ++next) {
      if (next > 0) all.back() = query.questions[next - 1];
      const std::optional<exact::Wire> wire = compiler.conjunction(all);
      if (!wire) return;
      wires_.push_back(*wire);
    }
    fits_ = true;
  }

  [[nodiscard]] bool fits() const { return fits_; }

  [[nodiscard]] std::size_t entries() const override { return 4 * circuit_.gates().size(); }
  [[nodiscard]] std::optional<Posteriors> evaluate(const StrengthValues& strengths) const override {
    if (control_.should_stop()) return std::nullopt;
    if (std::optional<Posteriors> result = evaluate_in_doubles(strengths)) return result;
    Posteriors result{{}, std::vector<double>((wires_.size() - 1) * strengths.lanes)};
    std::vector<WideChance> chances(circuit_.gates().size());
    for (std::size_t lane = 0; lane < strengths.lanes; ++lane) {
      if (control_.should_stop()) return std::nullopt;
      run(strengths, lane, chances);
      const Wide given = read(chances, wires_[0]).yes;
      result.log_likelihoods.push_back(given.log());
      for (std::size_t question = 0; question + 1 < wires_.size() && given.fraction > 0; ++question) {
        const Wide joint = read(chances, wires_[question + 1]).yes;
        result.probabilities[question * strengths.lanes + lane] = std::clamp(joint.share_of(given), 0.0, 1.0);
      }
    }
    return result;
  }

  [[nodiscard]] std::optional<Gradient> gradient(const StrengthValues& strengths) const override {
    Gradient result{{}, std::vector<double>(strengths.values.size())};
    std::vector<WideChance> chances(circuit_.gates().size());
    for (std::size_t lane = 0; lane < strengths.lanes; ++lane) {
      if (control_.should_stop()) return std::nullopt;
      run(strengths, lane, chances);
      result.log_likelihoods.push_back(read(chances, wires_[0]).yes.log());
      run_back(chances, [&](ground::StrengthId strength, double slope) {
        result.slopes[index_of(strength) * strengths.lanes + lane] = slope;
      });
    }
    return result;
  }

 private:
  /// `fraction` times 2 to the power of −256 `scale`: a double whose exponent does not run out. It may be
  /// negative, as the complement of a Ratio is where drawn strengths change the order of two thresholds.
  struct Wide {
    static constexpr double step = 0x1p-256;

    double fraction = 0;
    std::int64_t scale = 0;

    [[nodiscard]] double value() const { return scale == 0 ? fraction : fraction * std::pow(step, scale); }
    [[nodiscard]] double log() const {
      return std::log(fraction) + static_cast<double>(scale) * std::log(step);
    }
    [[nodiscard]] double share_of(Wide whole) const {
      return fraction == 0 ? 0 : Wide{fraction / whole.fraction, scale - whole.scale}.value();
    }

    friend Wide operator*(Wide one, Wide other) {
      Wide product{one.fraction * other.fraction, one.scale + other.scale};
      if (product.fraction == 0) return {};
      for (; std::abs(product.fraction) < step; ++product.scale) product.fraction /= step;
      return product;
    }
    friend Wide operator+(Wide one, Wide other) {
      if (one.fraction == 0 || (other.fraction != 0 && other.scale < one.scale)) std::swap(one, other);
      if (other.fraction == 0) return one;
      return {one.fraction + Wide{other.fraction, other.scale - one.scale}.value(), one.scale};
    }
  };

  struct WideChance {
    Wide yes;
    Wide no{1};

    [[nodiscard]] exact::Chance narrow() const { return {yes.value(), no.value()}; }
  };

  static WideChance read(const std::vector<WideChance>& chances, exact::Wire wire) {
    const WideChance& chance = chances[wire.gate()];
    return wire.is_negated() ? WideChance{chance.no, chance.yes} : chance;
  }

  /// All lanes side by side, which is many times faster. Nothing where the observations are too unlikely for
  /// it.
  [[nodiscard]] std::optional<Posteriors> evaluate_in_doubles(const StrengthValues& strengths) const {
    const std::size_t lanes = strengths.lanes;
    UnfilledVector<double> chances(2 * circuit_.gates().size() * lanes);
    const auto at = [&](exact::Wire wire) {
      return &chances[(2 * wire.gate() + (wire.is_negated() ? 1 : 0)) * lanes];
    };
    std::fill_n(at(exact::zero), lanes, 0.0);
    std::fill_n(at(exact::one), lanes, 1.0);
    for (std::uint32_t place = 1; place < circuit_.gates().size(); ++place) {
      const exact::Gate& gate = circuit_.gates()[place];
      const auto [a, b, c] = gate.inputs;
      const exact::Wire out(place);
      if (gate.kind == exact::Gate::Kind::Decide) {
        decide(at(a), at(!a), at(b), at(c), at(out), lanes);
        decide(at(a), at(!a), at(!b), at(!c), at(!out), lanes);
        continue;
      }
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        const auto input = [&](exact::Wire wire) { return exact::Chance{at(wire)[lane], at(!wire)[lane]}; };
        const double strength = strengths.at(index_of(gate.strength), lane);
        const exact::Chance chance = gate.kind == exact::Gate::Kind::Strength
                                         ? exact::Chance{strength, 1 - strength}
                                         : exact::output_of(gate.kind, input(a), input(b), input(c));
        at(out)[lane] = chance.yes;
        at(!out)[lane] = chance.no;
      }
    }
    Posteriors result;
    const std::span given(at(wires_[0]), lanes);
    if (std::ranges::min(given) < tuning::least_plain_likelihood) return std::nullopt;
    for (const double likelihood : given) result.log_likelihoods.push_back(std::log(likelihood));
    for (const exact::Wire joint : std::span(wires_).subspan(1)) {
      for (std::size_t lane = 0; lane < lanes; ++lane)
        result.probabilities.push_back(std::clamp(at(joint)[lane] / given[lane], 0.0, 1.0));
    }
    return result;
  }

  static void decide(const double* yes, const double* no, const double* then, const double* otherwise,
                     double* __restrict out, std::size_t lanes) {
    for (std::size_t lane = 0; lane < lanes; ++lane)
      out[lane] = yes[lane] * then[lane] + no[lane] * otherwise[lane];
  }

  void run(const StrengthValues& strengths, std::size_t lane, std::vector<WideChance>& chances) const {
    for (std::size_t place = 1; place < chances.size(); ++place) {
      const exact::Gate& gate = circuit_.gates()[place];
      const WideChance a = read(chances, gate.inputs[0]);
      const WideChance b = read(chances, gate.inputs[1]);
      const WideChance c = read(chances, gate.inputs[2]);
      if (gate.kind == exact::Gate::Kind::Decide) {
        chances[place] = {a.yes * b.yes + a.no * c.yes, a.yes * b.no + a.no * c.no};
      } else if (gate.kind == exact::Gate::Kind::Strength) {
        const double strength = strengths.at(index_of(gate.strength), lane);
        chances[place] = {{strength}, {1 - strength}};
      } else {
        // The other gates only prepare the chances of single coins and choices.
        const exact::Chance chance = exact::output_of(gate.kind, a.narrow(), b.narrow(), c.narrow());
        chances[place] = {{chance.yes}, {chance.no}};
      }
    }
  }

  /// Reverse mode. What passes down the decisions is a flow: the share of the observations' probability that
  /// goes through a gate's yes or its no. A share cannot overflow, as a derivative would.
  template <class Show>
  void run_back(const std::vector<WideChance>& chances, const Show& show) const {
    std::vector<std::array<double, 2>> flows(chances.size());  // of yes, and of no
    std::vector<double> slopes(chances.size());                // from the gates that are no decisions
    const auto flow_of = [&](exact::Wire wire) -> double& {
      return flows[wire.gate()][wire.is_negated() ? 1 : 0];
    };
    const auto chance_of = [&](exact::Wire wire) { return read(chances, wire); };
    flow_of(wires_[0]) = 1;
    for (std::uint32_t place = wires_[0].gate(); place > 0; --place) {
      const exact::Gate& gate = circuit_.gates()[place];
      const auto [a, b, c] = gate.inputs;
      for (const bool is_no : {false, true}) {
        const exact::Wire out(place, is_no);
        const double flow = flow_of(out);
        if (flow == 0 || chance_of(out).yes.fraction == 0) continue;
        if (gate.kind != exact::Gate::Kind::Decide) {
          slopes[place] += (is_no ? -flow : flow) / chance_of(out).yes.value();
          continue;
        }
        for (const auto& [test, branch] :
             {std::pair(a, b.negated_if(is_no)), std::pair(!a, c.negated_if(is_no))}) {
          const double part =
              flow * (chance_of(test).yes * chance_of(branch).yes).share_of(chance_of(out).yes);
          flow_of(test) += part;
          flow_of(branch) += part;
        }
      }
      if (slopes[place] == 0) continue;
      if (gate.kind == exact::Gate::Kind::Strength) show(gate.strength, slopes[place]);
      const std::array<double, 3> local =
          exact::slopes_of(gate, {chance_of(a).narrow(), chance_of(b).narrow(), chance_of(c).narrow()},
                           chances[place].narrow());
      for (std::size_t input = 0; input < local.size(); ++input)
        slopes[gate.inputs[input].gate()] += slopes[place] * local[input];
    }
  }

  const RunControl& control_;
  exact::Circuit circuit_;
  std::vector<exact::Wire> wires_;  ///< the observations, then each question with them
  bool fits_ = false;
};

}  // namespace

std::size_t affordable_reasons(const ground::Program& program, double calls_each) {
  return static_cast<std::size_t>(
      std::max(1.0, tuning::reasons_work / (calls_each * tuning::resampling_work * size_of(program))));
}

std::unique_ptr<ExactModel> tree_model(const ExactQuery& query, double most_entries) {
  auto model = std::make_unique<TreeModel>(query, most_entries);
  if (model->is_refuted()) return std::make_unique<Refuted>();
  return model->fits() ? std::move(model) : nullptr;
}

std::unique_ptr<ExactModel> exact_model(const ExactQuery& query, double most_entries, exact::Effort effort) {
  if (auto model = tree_model(query, most_entries)) return model;
  const bool is_second_try = !query.schedule.components().has_loop();
  if (is_second_try && effort == exact::Effort::Brief &&
      size_of(query.schedule.program()) > tuning::largest_second_try)
    return nullptr;
  if (query.control.should_stop()) return nullptr;
  auto model = std::make_unique<DiagramModel>(query, effort);
  return model->fits() ? std::move(model) : nullptr;
}

}  // namespace credence::posterior
