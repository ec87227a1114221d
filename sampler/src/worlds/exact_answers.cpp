// Exact answers, and their histograms: the circuit is run again on draws of its strengths.
#include <algorithm>
#include <cmath>
#include <optional>

#include "credence/atomspace/parallel.hpp"
#include "credence/exact/first_order.hpp"
#include "job.hpp"
#include "spreads.hpp"
#include "strength_draws.hpp"
#include "sweeps.hpp"
#include "tuning.hpp"

namespace credence::worlds {
namespace {

/// The gates that some wires rest on and that vary. Its slots hold the sources, the constants, then the
/// outputs.
class DrawnCircuit {
 public:
  DrawnCircuit(const exact::Circuit& circuit, std::span<const exact::Wire> wires)
      : circuit_(circuit), sources_(circuit.program()), slots_(circuit.gates().size()) {
    const auto gates = circuit.gates();
    std::vector<bool> is_needed(gates.size());
    for (const exact::Wire wire : wires) is_needed[wire.gate()] = true;
    for (std::size_t gate = gates.size(); gate-- > 0;) {
      if (!is_needed[gate] || !gates[gate].varies) continue;
      if (gates[gate].kind == exact::Gate::Kind::Strength) slots_[gate] = sources_.add(gates[gate].strength);
      for (const exact::Wire input : gates[gate].inputs) is_needed[input.gate()] = true;
    }
    for (std::uint32_t gate = 0; gate < gates.size(); ++gate) {
      if (!is_needed[gate] || gates[gate].varies) continue;
      slots_[gate] = static_cast<std::uint32_t>(size());
      constants_.push_back(kept_value(exact::Wire(gate)));
    }
    for (std::uint32_t gate = 0; gate < gates.size(); ++gate) {
      const auto& [inputs, strength, kind, varies] = gates[gate];
      if (!is_needed[gate] || !varies || kind == exact::Gate::Kind::Strength) continue;
      slots_[gate] = static_cast<std::uint32_t>(size());
      operations_.push_back({{input_of(inputs[0]), input_of(inputs[1]), input_of(inputs[2])},
                             kind,
                             is_complement(exact::Wire(gate))});
    }
  }

  [[nodiscard]] std::size_t size() const {
    return sources_.all().size() + constants_.size() + operations_.size();
  }
  [[nodiscard]] double work() const {
    return tuning::work_of_strength * static_cast<double>(sources_.all().size()) +
           tuning::work_of_gate * static_cast<double>(operations_.size());
  }

  void run(std::uint64_t sweep_key, UnfilledVector<Draws>& slots) const {
    if (slots.empty()) {
      slots.resize(size());
      for (std::size_t place = 0; place < constants_.size(); ++place)
        slots[sources_.all().size() + place].lanes.fill(constants_[place]);
    }
    draw_strengths(sources_, sweep_key, slots.data());
    run_operations(operations_, slots.data(), size() - operations_.size());
  }

  /// How far the wire's draws lie from its stated value.
  [[nodiscard]] Draws distances(exact::Wire wire, const UnfilledVector<Draws>& slots) const {
    Draws draws = slots[slots_[wire.gate()]];
    const float stated = kept_value(wire);
    const float sign = is_complement(wire) ? -1 : 1;
    for (float& draw : draws.lanes) draw = sign * (draw - stated);
    return draws;
  }

 private:
  /// Whether the wire is the complement of what its slot keeps.
  [[nodiscard]] bool is_complement(exact::Wire wire) const {
    return is_kept_as_complement(circuit_[exact::Wire(wire.gate())].yes) != wire.is_negated();
  }
  [[nodiscard]] float kept_value(exact::Wire wire) const {
    return static_cast<float>(circuit_[wire.negated_if(is_complement(wire))].yes);
  }
  [[nodiscard]] std::uint32_t input_of(exact::Wire wire) const {
    return 2 * slots_[wire.gate()] + (is_complement(wire) ? 1 : 0);
  }

  const exact::Circuit& circuit_;
  DrawnStrengths sources_;
  std::vector<std::uint32_t> slots_;  ///< by gate
  std::vector<float> constants_;
  std::vector<Operation> operations_;
};

void draw_histograms(const Job& job, const exact::Circuit& circuit, std::vector<std::uint32_t> questions,
                     std::vector<exact::Wire> wires) {
  // The sweeps are planned for all the questions, so the shortlist changes no answer that is shown.
  std::optional<DrawnCircuit> drawn(std::in_place, circuit, wires);
  const double work = drawn->work() + tuning::work_of_question * static_cast<double>(questions.size());
  const std::uint32_t planned = sweeps_of_draws(job, work);
  for (const std::uint32_t question : questions) job.note_swept(question);
  std::size_t rows = 0;
  for (std::size_t row = 0; row < questions.size(); ++row) {
    if (!job.shortlist.may_hold(job.estimate(questions[row]).value.strength)) continue;
    questions[rows] = questions[row];
    wires[rows++] = wires[row];
  }
  if (rows == 0) {
    job.totals.sweeps = std::max(job.totals.sweeps, planned);
    return;
  }
  if (rows < questions.size()) drawn.emplace(circuit, std::span(wires).first(rows));
  questions.resize(rows);
  const Sweeps sweeps(job, planned, work, (drawn->size() + rows) * sizeof(Draws));
  std::vector<UnfilledVector<Draws>> slots(sweeps.runners());
  UnfilledVector<Draws> buffers(sweeps.buffers() * rows);
  Spreads spreads(job, questions, planned, true);

  const std::uint32_t done = sweeps.run(
      [&](std::size_t runner, std::uint32_t sweep, std::size_t buffer) {
        drawn->run(sampling::key_of_sweep(job.settings.sampling.seed, sweep), slots[runner]);
        for (std::size_t row = 0; row < rows; ++row)
          buffers[buffer * rows + row] = drawn->distances(wires[row], slots[runner]);
      },
      rows,
      [&](std::size_t begin, std::size_t end, std::uint32_t sweep, std::size_t buffer) {
        for (std::size_t row = begin; row < end; ++row)
          spreads.add(row, sweep, static_cast<float>(circuit[wires[row]].yes), buffers[buffer * rows + row]);
      });
  if (done == 0) return;

  constexpr std::size_t grain = 1024;
  parallel_each(rows, grain, [&](std::size_t row) {
    const exact::Chance chance = circuit[wires[row]];
    const Spreads::Variance variance = spreads.finish(row, done);
    spreads.write_draws(row);
    const double scale = std::min(chance.yes, chance.no);
    if (std::sqrt(variance.value) <= std::max(tuning::least_drawn_spread * scale, tuning::least_drawn_chance))
      return;
    const double shown = std::max(0.0, variance.value - tuning::significant_errors * variance.error);
    double& count = job.estimate(questions[row]).value.count;
    count = std::min(count, variance.count_for(chance, shown));
    spreads.write_histograms(row, done);
  });
}

}  // namespace

std::uint32_t sweeps_of_draws(const Job& job, double work) {
  const double affordable = job.share_of(tuning::work_of_draws) / work;
  const auto usual =
      static_cast<std::uint32_t>(std::clamp<double>(affordable, tuning::least_sweeps, tuning::most_sweeps));
  return std::max(job.settings.sampling.sweeps.value_or(usual), job.settings.draws);
}

void answer_exactly(const Job& job, const exact::Circuit& circuit, std::span<const Compiled> questions) {
  std::vector<std::uint32_t> drawn;
  std::vector<exact::Wire> wires;
  {
    exact::FirstOrder first_order(circuit);
    for (const auto [question, wire] : questions) {
      job.estimate(question) = {.value = first_order.value_of(wire), .method = Method::Exact};
      job.shortlist.offer(job.estimate(question).value);
      if (!circuit.varies(wire) || !job.may_sweep(question)) continue;
      drawn.push_back(question);
      wires.push_back(wire);
    }
  }
  if (!drawn.empty() && !job.should_stop()) draw_histograms(job, circuit, std::move(drawn), std::move(wires));
}

}  // namespace credence::worlds
