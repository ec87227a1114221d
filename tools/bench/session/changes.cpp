// What a change and the question after it cost, as the base grows tenfold. They should cost the same.
#include <functional>

#include "bench.hpp"
#include "credence/credence.hpp"

namespace credence::bench {
namespace {

constexpr int turns = 200;

/// One kind of knowledge: a forest with ten branches at each node, and questions about its leaves.
struct Kind {
  std::string name;
  std::string rules;
  std::function<std::string(int, int)> link;
  std::function<std::string(int)> question;
};

const std::vector<Kind> kinds{
    {"facts", "up(X, Y) :- parent(X, Y). up(X, Z) :- up(X, Y), parent(Y, Z).",
     [](int child, int parent) { return fmt::format("parent(n{}, n{}).\n", child, parent); },
     [](int child) { return fmt::format("up(n{}, $x)", child); }},
    {"classes", "",
     [](int child, int parent) {
       return fmt::format("(Inheritance (stv 0.9 0.9) (Concept \"n{}\") (Concept \"n{}\"))\n", child, parent);
     },
     [](int child) { return fmt::format("Inheritance(n{}, $x)", child); }}};

/// Milliseconds for each of: a tell, a retraction and an assumption, with a question after it.
std::array<double, 3> time_changes(const Kind& kind, int links) {
  KnowledgeBase base;
  std::string text = kind.rules + "\n";
  for (int child = 1; child < links; ++child) text += kind.link(child, child / 10);
  base.tell(text, {.source = "forest"});
  keep(base.ask(kind.question(links - 1), {.sweeps = 0}));
  const auto time_turns = [&](const std::function<void(int, Options&)>& change) {
    return 1000.0 / turns * best_seconds(1, [&] {
             for (int child = links; child < links + turns; ++child) {
               Options options{.sweeps = 0};
               change(child, options);
               keep(base.ask(kind.question(options.assume.empty() ? links - 1 : child), options));
             }
           });
  };
  return {
      time_turns([&](int child, Options& /*options*/) { base.tell(kind.link(child, child / 10)); }),
      time_turns([&](int child, Options& /*options*/) { base.retract_atoms(kind.link(child, child / 10)); }),
      time_turns([&](int child, Options& options) { options.assume = {kind.link(child, child / 10)}; })};
}

double time_stream(const Kind& kind, int tells) {
  KnowledgeBase base;
  if (!kind.rules.empty()) base.tell(kind.rules);
  return best_seconds(1, [&] {
    for (int child = 1; child <= tells; ++child) {
      base.tell(kind.link(child, child / 10));
      if (child % 10 == 0) keep(base.ask(kind.question(child), {.sweeps = 0}));
    }
  });
}

bool run() {
  bool met = true;
  const auto compare = [&](const std::string& what, double large, const char* unit, const char* baseline,
                           double small) {
    met = report({what, large, unit, Better::Lower, baseline, small, 0.5}) && met;
  };
  for (const Kind& kind : kinds) {
    const std::array small = time_changes(kind, 50'000);
    const std::array large = time_changes(kind, 500'000);
    for (std::size_t at = 0; const char* change : {"a tell", "a retraction", "an assumption"}) {
      compare(fmt::format("{}: {} among 500,000", kind.name, change), large[at], "ms", "among 50,000",
              small[at]);
      ++at;
    }
    compare(kind.name + ": 100,000 tells, 10,000 questions", time_stream(kind, 100'000), "s",
            "ten times a tenth", 10 * time_stream(kind, 10'000));
  }
  return met;
}

}  // namespace
}  // namespace credence::bench

int main() { return credence::bench::run() ? 0 : 1; }
