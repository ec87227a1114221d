// The serial share of each stage of a run, by Karp and Flatt's measure: the share that would explain the gain
// from one thread to all. So it also counts waiting for locks and for memory.
#include <map>
#include <random>
#include <utility>

#include "bench.hpp"
#include "credence/atomspace/parallel.hpp"
#include "credence/credence.hpp"

namespace credence::bench {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::array stages{"reading",  "compiling", "chaining", "valuing", "planning",
                            "sampling", "finishing", "printing", "saving"};

std::string random_tree(std::size_t classes) {
  std::mt19937 random(1);
  std::string text;
  for (std::size_t child = 1; child < classes; ++child) {
    text += fmt::format("(Inheritance (stv 0.9{} 0.99) (Concept \"{}\") (Concept \"{}\"))\n", random() % 100,
                        child, random() % child);
  }
  return text;
}

/// Gives each moment to the stage that began last.
class Stopwatch {
 public:
  void begin(std::string_view stage) {
    const Clock::time_point now = Clock::now();
    seconds[stage_] += std::chrono::duration<double>(now - std::exchange(since_, now)).count();
    stage_ = stage;
  }

  std::map<std::string, double> seconds;

 private:
  std::string stage_;
  Clock::time_point since_ = Clock::now();
};

std::map<std::string, double> time_stages(const std::string& text) {
  constexpr std::uint64_t sweeps = 16;
  Stopwatch watch;
  const RunControl control{.on_progress = [&](const Progress& progress) {
    watch.begin(progress.stage == "sampling" && progress.done == sweeps ? "finishing" : progress.stage);
  }};
  const auto discard = [](std::string_view piece) { keep(piece); };
  KnowledgeBase base;
  watch.begin("reading");
  base.tell(text);
  watch.begin("compiling");
  const Answers answers = base.infer({.sweeps = sweeps}, control);
  watch.begin("printing");
  write(answers, {.sink = discard, .format = OutputFormat::Tsv});
  watch.begin("saving");
  base.save(discard, Format::Protobuf);
  watch.begin("");
  return watch.seconds;
}

std::map<std::string, double> quickest_stages(const std::string& text, unsigned threads) {
  std::map<std::string, double> quickest;
  with_threads(threads, [&] {
    for (int run = 0; run < 3; ++run) {
      for (const auto& [stage, seconds] : time_stages(text))
        quickest[stage] = run == 0 ? seconds : std::min(quickest[stage], seconds);
    }
  });
  return quickest;
}

void run() {
  const std::string text = random_tree(100'000);
  const auto threads = static_cast<double>(worker_count());
  auto one = quickest_stages(text, 1);
  auto all = quickest_stages(text, 0);
  for (const char* stage : stages) {
    const double share = (threads * all[stage] / one[stage] - 1) / (threads - 1);
    fmt::print("{:<12} {:6.3f} s on one thread, {:6.3f} s on {}: serial share {:3.0f}%\n", stage, one[stage],
               all[stage], threads, 100 * share);
  }
}

}  // namespace
}  // namespace credence::bench

int main() { credence::bench::run(); }
