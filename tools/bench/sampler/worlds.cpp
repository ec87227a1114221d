// The speed and the error of possible worlds, beside a loop that takes one world at a time.
#include "credence/sampler/worlds.hpp"

#include <sys/resource.h>

#include <ctime>

#include "bench.hpp"
#include "credence/atomspace/parallel.hpp"
#include "programs.hpp"
#include "worlds/world_kernel.hpp"

namespace credence::bench {
namespace {

using ground::Literal;
using testing::ProgramBuilder;

/// Processor time on one thread, which a busy machine disturbs less than the clock.
template <class Work>
double processor_seconds(const Work& work) {
  const std::clock_t start = std::clock();
  with_threads(1, work);
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// A breadth-first search that tosses a road's coin only when it gets there.
class ScalarRoads {
 public:
  ScalarRoads(const ground::Program& program, std::span<const Literal> nodes)
      : first_(nodes.size() + 1), hits_(nodes.size()) {
    std::vector<std::vector<Road>> onward(nodes.size());
    for (std::uint32_t node = 1; node < nodes.size(); ++node) {
      for (const ground::Derivation& derivation : program.derivations_of(program[nodes[node].event()])) {
        const auto body = program.literals_of(derivation);
        const double chance = program.chance_of(program.derivations[program[body[0].event()].first]);
        onward[index_of(body[1].event()) - index_of(nodes[0].event())].push_back(
            {node, static_cast<std::uint32_t>(chance * 0x1p32)});
      }
    }
    for (std::size_t node = 0; node < nodes.size(); ++node) {
      roads_.insert(roads_.end(), onward[node].begin(), onward[node].end());
      first_[node + 1] = static_cast<std::uint32_t>(roads_.size());
    }
  }

  void simulate(std::uint32_t worlds) {
    std::vector<std::uint32_t> seen_in(hits_.size());
    std::vector<std::uint32_t> queue(hits_.size());
    std::uint64_t random = 1;
    for (worlds_ = 1; worlds_ <= worlds; ++worlds_) {
      for (std::size_t front = 0, back = 1; front < back; ++front) {
        ++hits_[queue[front]];
        for (std::uint32_t road = first_[queue[front]]; road < first_[queue[front] + 1]; ++road) {
          random = random * 6364136223846793005U + 1442695040888963407U;
          const auto [to, chance] = roads_[road];
          if (random >> 32U < chance && std::exchange(seen_in[to], worlds_) != worlds_) queue[back++] = to;
        }
      }
    }
  }

  [[nodiscard]] double probability(std::size_t node) const {
    return static_cast<double>(hits_[node]) / (worlds_ - 1);
  }

 private:
  struct Road {
    std::uint32_t to;
    std::uint32_t chance;
  };

  std::vector<Road> roads_;
  std::vector<std::uint32_t> first_;
  std::vector<std::uint32_t> hits_;
  std::uint32_t worlds_ = 0;
};

void measure_kernel(const ground::Program& program, std::span<const Literal> nodes, std::size_t roads,
                    double scalar_rate) {
  const ground::Schedule schedule(program);
  worlds::WorldPlanner planner(schedule);
  std::vector<std::uint32_t> inputs;
  for (const Literal node : nodes) inputs.push_back(planner.add(node));
  const std::size_t batches = std::max<std::size_t>(8, 4'000'000 / roads);
  std::array<worlds::Batch, 2> states;
  const auto run = [&] {
    parallel_each(states.size(), 1, [&](std::size_t half) {
      std::vector<std::uint32_t> hits(inputs.size());
      for (std::size_t batch = half; batch < batches; batch += 2) {
        worlds::run_batch(planner.plan(), {batch}, states[half], {});
        worlds::count_worlds(states[half], inputs, hits.data());
      }
    });
  };
  const auto on_threads = [&](unsigned threads) {
    return best_seconds(3, [&] { with_threads(threads, run); });
  };
  const double millions = static_cast<double>(batches * worlds::worlds_per_batch * roads) / 1e6;
  report({"  one derivation in one world", millions / processor_seconds(run), "M/s", Better::Higher, "scalar",
          scalar_rate, 30});
  report({"  on two threads", millions / on_threads(2), "M/s", Better::Higher, "one",
          millions / on_threads(1), 1.8});
}

void measure_roads(std::size_t roads, std::uint32_t scalar_worlds, double most_seconds) {
  ProgramBuilder builder;
  const std::vector<Literal> nodes = builder.roads(roads, 1);
  worlds::Results results;
  const auto solve = [&] { results = worlds::answer(builder.program, nodes, {}, {}); };
  report({fmt::format("{} roads", roads), processor_seconds(solve), "s", Better::Lower, {}, 0, most_seconds});
  report({"  standard error", results.worst_error, "", Better::Lower, {}, 0, 0.01});
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  report({"  peak memory", static_cast<double>(usage.ru_maxrss) / 1024, "MB", Better::Lower, {}, 0, 1024});

  ScalarRoads scalar(builder.program, nodes);
  const double seconds = processor_seconds([&] { scalar.simulate(scalar_worlds); });
  if (scalar_worlds >= results.worlds) {
    double worst = 0;
    for (std::size_t node = 0; node < nodes.size(); ++node)
      worst = std::max(worst, std::abs(results.estimates[node].value.strength - scalar.probability(node)));
    report({"  worst distance from the scalar loop", worst, "", Better::Lower, {}, 0, 0.01});
  }
  measure_kernel(builder.program, nodes, roads, static_cast<double>(roads) * scalar_worlds / seconds / 1e6);
  for (ground::Strength& strength : builder.program.strengths)
    strength.value.count = strength.is_crisp() ? certain : 20;
  report({"  with doubtful strengths", processor_seconds(solve), "s", Better::Lower});
}

/// `add(builder, last)` adds one item, and gives its question.
template <class Add>
void measure_shape(const std::string& name, std::size_t size, const Add& add) {
  ProgramBuilder builder;
  std::vector questions{ground::always};
  for (std::size_t item = 0; item < size; ++item) questions.push_back(add(builder, questions.back()));
  const auto seconds = [&](const worlds::Settings& settings) {
    return processor_seconds([&] { keep(worlds::answer(builder.program, questions, settings, {})); });
  };
  report({name, seconds({}) * 1e3, "ms", Better::Lower});
  report({"  with no sweeps", seconds({.sampling = {.sweeps = 0}}) * 1e3, "ms", Better::Lower});
}

void measure_shapes() {
  constexpr std::size_t million = 1'000'000;
  const auto small = [](double count) {
    return [count](ProgramBuilder& builder, Literal /*last*/) {
      const Literal cause = builder.fact(0.4, count);
      return builder.any({{{cause}, builder.strength(0.7, count)}, {{cause}, builder.strength(0.8, count)}});
    };
  };
  const auto link = [](double chance, double count) {
    return [=](ProgramBuilder& builder, Literal last) {
      return builder.all({last, builder.fact(chance, count)});
    };
  };
  measure_shape("one small doubtful problem", 1, small(99));
  measure_shape("a million small problems", million, small(certain));
  measure_shape("a million small doubtful problems", million, small(99));
  measure_shape("a crisp chain of a million", million, link(1, certain));
  measure_shape("the same, with finite counts", million, link(1, 99));
  measure_shape("an uncertain chain of a million", million, link(0.999999, certain));
  measure_shape("a doubtful chain of a million", million, link(0.999999, 1e7));
}

}  // namespace
}  // namespace credence::bench

/// With the argument `roads` or `shapes`, it runs only those.
int main(int argc, char** argv) {
  using namespace credence::bench;
  const std::string_view only = argc > 1 ? argv[1] : "";
  if (only != "shapes") {
    measure_roads(50, 1'000'000, 0.05);
    measure_roads(10'000, 100'000, 0.5);
    measure_roads(1'000'000, 100, 10);
  }
  if (only != "roads") measure_shapes();
}
