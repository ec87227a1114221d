// The store by itself: how fast it takes atoms, what they cost, and what a printed truth value costs.
#include <unistd.h>

#include <array>
#include <fstream>
#include <random>
#include <vector>

#include "bench.hpp"
#include "credence/atomspace/atom_space.hpp"
#include "credence/atomspace/parallel.hpp"

namespace credence::bench {
namespace {

constexpr std::size_t node_count = 1'000'000;
constexpr std::size_t link_count = 2'000'000;
constexpr double atom_count = node_count + link_count;
// OpenCog's AtomSpace on the same work, on one core of a 2.8 GHz Xeon.
constexpr double peer_million_atoms_a_second = 0.2;

double resident_bytes() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return static_cast<double>(pages * sysconf(_SC_PAGESIZE));
}

/// Links between nodes picked at random, each with evidence.
class Insertion {
 public:
  Insertion() {
    std::mt19937 random(1);
    for (std::size_t node = 0; node < node_count; ++node) names_.push_back(fmt::format("concept-{}", node));
    for (auto& pair : pairs_) {
      for (std::uint32_t& end : pair) end = static_cast<std::uint32_t>(random() % node_count);
    }
  }

  void fill(AtomSpace& space) {
    constexpr std::size_t grain = 16384;
    constexpr std::size_t lookahead = 8;
    const SourceId source = space.source("benchmark");
    space.reserve(node_count + link_count);
    parallel_ranges(node_count, grain, [&](std::size_t begin, std::size_t end) {
      AtomSpace::Inserter inserter(space, Tier::Stated);
      for (std::size_t node = begin; node < end; ++node) {
        if (node + lookahead < end) inserter.prefetch_node(Type::Concept, names_[node + lookahead]);
        nodes_[node] = inserter.add_node(Type::Concept, names_[node]);
      }
    });
    parallel_ranges(link_count, grain, [&](std::size_t begin, std::size_t end) {
      AtomSpace::Inserter inserter(space, Tier::Stated);
      for (std::size_t link = begin; link < end; ++link) {
        if (link + 3 * lookahead < end) {
          for (const std::uint32_t node : pairs_[link + 3 * lookahead]) __builtin_prefetch(&nodes_[node]);
          for (const AtomId node : ends_of(link + 2 * lookahead)) space.prefetch(node);
          inserter.prefetch_link(Type::Inheritance, ends_of(link + lookahead));
        }
        inserter.add_statement(inserter.add_link(Type::Inheritance, ends_of(link)), {{0.9, 4}, source});
      }
    });
  }

 private:
  [[nodiscard]] std::array<AtomId, 2> ends_of(std::size_t link) const {
    return {nodes_[pairs_[link][0]], nodes_[pairs_[link][1]]};
  }

  std::vector<std::string> names_;
  std::vector<std::array<std::uint32_t, 2>> pairs_{link_count};
  std::vector<AtomId> nodes_{node_count};
};

bool measure_insertion() {
  Insertion insertion;
  double bytes = 0;
  const auto rate = [&](unsigned threads) {
    return atom_count / 1e6 / best_seconds(5, [&] {
             const double before = resident_bytes();
             AtomSpace space;
             with_threads(threads, [&] { insertion.fill(space); });
             bytes = resident_bytes() - before;
           });
  };
  bool met = report({"insert, one thread", rate(1), "M atoms/s", Better::Higher, "AtomSpace",
                     peer_million_atoms_a_second, 25});
  met &= report({"insert, all threads", rate(0), "M atoms/s", Better::Higher, "AtomSpace",
                 peer_million_atoms_a_second, 25});
  return report({"memory with names, indexes and evidence", bytes / atom_count, "bytes/atom", Better::Lower,
                 "", 0, 100}) &&
         met;
}

void measure_truth_values() {
  std::mt19937 random(2);
  std::uniform_real_distribution<double> uniform;
  std::vector<TruthValue> values(100'000);
  for (TruthValue& value : values) value = {uniform(random), std::pow(10, 4 * uniform(random) - 1)};
  const auto time_each = [&](const std::string& what, const auto& work) {
    const double seconds = best_seconds(5, [&] {
      for (const TruthValue value : values) work(value);
    });
    report({what, 1e9 * seconds / static_cast<double>(values.size()), "ns", Better::Lower});
  };
  time_each("interval of a truth value", [](TruthValue value) { keep(credible_interval(value)); });
  Histogram bins(16);
  time_each("histogram of a truth value, 16 bins", [&](TruthValue value) { fill_histogram(value, bins); });
}

}  // namespace
}  // namespace credence::bench

int main() {
  const bool met = credence::bench::measure_insertion();
  credence::bench::measure_truth_values();
  return met ? 0 : 1;
}
