// Forward and backward chaining and the join, beside the figures measured for OpenCog.
#include <array>
#include <random>

#include "bench.hpp"
#include "credence/chainer/chainer.hpp"

namespace credence::bench {
namespace {

class Taxonomy {
 public:
  AtomId node(std::size_t number) { return space.add_node(Type::Concept, std::to_string(number)); }
  AtomId variable(const char* name) { return space.add_node(Type::Variable, name, Tier::Derived); }
  AtomId question(AtomId from, AtomId to) {
    return space.add_link(Type::Inheritance, std::array{from, to}, Tier::Derived);
  }
  void tell(std::size_t from, std::size_t to, double strength) {
    const AtomId link = space.add_link(Type::Inheritance, std::array{node(from), node(to)});
    space.add_statement(link, {.value = {strength, 99}, .source = source_});
  }
  [[nodiscard]] Chainer chainer(const std::vector<std::string>& chosen = {}) {
    auto rules = std::make_shared<Rulebook>();
    rules->choose(chosen);
    return {space, std::move(rules)};
  }

  AtomSpace space;

 private:
  SourceId source_ = space.source("benchmark");
};

/// Each class lies inside one of the `reach` that were made just before it.
bool time_forward(const std::string& shape, std::size_t classes, std::size_t reach, double weakest) {
  double best = 0;
  for (int run = 0; run < 3; ++run) {
    Taxonomy base;
    std::mt19937 random(1);
    for (std::size_t child = 1; child < classes; ++child) {
      const std::size_t parent = child - 1 - random() % std::min(child, reach);
      base.tell(child, parent, std::uniform_real_distribution(weakest, 1.0)(random));
    }
    const std::size_t before = base.space.size();
    Inference inference;
    const double seconds = best_seconds(1, [&] { inference = base.chainer().forward({}, {}); });
    best = std::max(best, static_cast<double>(base.space.size() - before) / seconds / 1e6);
  }
  return report({.what = "forward, " + shape, .value = best, .unit = "M links/s", .target = 2});
}

bool time_forward() {
  bool met = time_forward("chain of 2,000 classes", 2000, 1, 0.999);
  met &= time_forward("random tree of 20,000 classes", 20'000, 20'000, 0.9);
  return time_forward("random tree of 200,000 classes", 200'000, 200'000, 0.9) && met;
}

/// The distractors hang on the chain, half above it and half below. The bystanders have no link with it.
double backward_milliseconds(std::size_t depth, std::size_t distractors, std::size_t bystanders) {
  Taxonomy base;
  for (std::size_t step = 0; step < depth; ++step) base.tell(step, step + 1, 0.95);
  std::size_t next = depth + 1;
  for (std::size_t other = 0; other < distractors; ++other, ++next) {
    const std::size_t step = other / 2 % (depth + 1);
    other % 2 == 0 ? base.tell(step, next, 0.9) : base.tell(next, step, 0.9);
  }
  for (std::size_t other = 1; other <= bystanders; ++other) base.tell(next + other, next + other / 4, 0.9);
  const Chainer chainer = base.chainer();
  const std::array question{base.question(base.node(0), base.node(depth))};
  return 1e3 * best_seconds(200, [&] { keep(chainer.backward(question, {}, {}).answers[0].matches.at(0)); });
}

bool time_backward() {
  bool met = report({"backward, depth 8, 10,000 distractors", backward_milliseconds(8, 10'000, 0), "ms",
                     Better::Lower, "OpenCog PLN", 113, 100});
  report({"backward, depth 16", backward_milliseconds(16, 0, 0), "ms", Better::Lower, "OpenCog PLN", 2500});
  met &= report({"a local question among 2,000,000 links", backward_milliseconds(8, 1000, 2'000'000), "ms",
                 Better::Lower, "among 200,000", backward_milliseconds(8, 1000, 200'000), 0.9});
  return met;
}

bool time_join() {
  constexpr std::size_t nodes = 1'000'000;
  Taxonomy base;
  std::mt19937 random(1);
  for (std::size_t link = 0; link < 2 * nodes; ++link) base.tell(random() % nodes, random() % nodes, 1);
  const std::array sides{base.question(base.variable("$a"), base.variable("$b")),
                         base.question(base.variable("$b"), base.variable("$c"))};
  const std::array question{base.space.add_link(Type::And, sides, Tier::Derived)};
  const Chainer chainer = base.chainer({"connectives"});
  std::size_t matches = 0;
  const double seconds =
      best_seconds(1, [&] { matches = chainer.backward(question, {}, {}).answers[0].matches.size(); });
  return report({"two-clause question, 4 M answers", static_cast<double>(matches) / seconds / 1e6, "M/s",
                 Better::Higher, "AtomSpace", 0.08});
}

}  // namespace
}  // namespace credence::bench

int main(int argc, char** argv) {
  const std::string_view only = argc > 1 ? argv[1] : "";
  bool met = true;
  if (only.empty() || only == "forward") met &= credence::bench::time_forward();
  if (only.empty() || only == "backward") met &= credence::bench::time_backward();
  if (only.empty() || only == "join") met &= credence::bench::time_join();
  return met ? 0 : 1;
}
