// Each rule, from its declaration to its number, against sums over a joint distribution.
#include <array>
#include <functional>
#include <random>

#include "base.hpp"
#include "catch.hpp"

namespace credence::testing {
namespace {

/// A set of the eight outcomes of a, b and c, and the Atomese for it.
struct Event {
  unsigned outcomes;
  std::string text;

  Event operator!() const { return {~outcomes & 0xFFU, fmt::format("(Not {})", text)}; }
  Event operator&(const Event& other) const {
    return {outcomes & other.outcomes, link("And", text, other.text)};
  }
  Event operator|(const Event& other) const {
    return {outcomes | other.outcomes, link("Or", text, other.text)};
  }
};

struct Claim {
  std::string text;
  double strength;
};

class Joint {
 public:
  enum class Shape : std::uint8_t { Any, Chain, Independent };

  /// In a chain, a and c are independent given b and given not b.
  Joint(Shape shape, unsigned seed, std::string conditional = "Inheritance",
        std::string symmetric = "Similarity")
      : conditional_(std::move(conditional)), symmetric_(std::move(symmetric)) {
    std::mt19937 random(seed);
    std::array<double, 7> chance{};
    for (double& one : chance) one = std::uniform_real_distribution(0.05, 0.95)(random);
    for (unsigned outcome = 0; outcome < mass_.size(); ++outcome) {
      const auto factor = [&](unsigned bit, std::size_t which) {
        return (outcome >> bit & 1U) != 0 ? chance[which] : 1 - chance[which];
      };
      const unsigned given = shape == Shape::Independent ? 0 : outcome & 3U;
      mass_[outcome] = factor(0, 0) * factor(1, 1 + (given & 1U)) *
                       factor(2, 3 + (shape == Shape::Chain ? given >> 1U : given));
    }
  }

  [[nodiscard]] Claim of(const Event& event) const { return {event.text, mass(event)}; }
  [[nodiscard]] Claim given(const Event& from, const Event& to) const {
    return {link(conditional_, from.text, to.text), mass(from & to) / mass(from)};
  }
  [[nodiscard]] Claim alike(const Event& first, const Event& second) const {
    return {link(symmetric_, first.text, second.text), mass(first & second) / mass(first | second)};
  }

  const Event a{0xAA, term("a")};
  const Event b{0xCC, term("b")};
  const Event c{0xF0, term("c")};

 private:
  [[nodiscard]] double mass(const Event& event) const {
    double sum = 0;
    for (unsigned outcome = 0; outcome < mass_.size(); ++outcome) {
      sum += (event.outcomes >> outcome & 1U) != 0 ? mass_[outcome] : 0;
    }
    return sum;
  }

  std::array<double, 8> mass_{};
  std::string conditional_;
  std::string symmetric_;
};

void follows(const std::vector<Claim>& premises, const Claim& conclusion) {
  std::string text;
  for (const Claim& premise : premises) text += told(premise.text, premise.strength);
  CAPTURE(text, conclusion.text);
  const TruthValue value = Base(text).value(conclusion.text);
  CHECK(value.known());
  CHECK_THAT(value.strength, WithinAbs(conclusion.strength, 1e-6));
}

void for_random_joints(Joint::Shape shape, const std::function<void(const Joint&)>& check) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    check(Joint(shape, seed));
    check(Joint(shape, 100 + seed, "Subset", "ExtensionalSimilarity"));
    check(Joint(shape, 200 + seed, "Implication", "Equivalence"));
  }
}

}  // namespace

TEST_CASE("the syllogisms are exact where the middle term screens off the ends") {
  for_random_joints(Joint::Shape::Chain, [](const Joint& p) {
    const auto through = [&](const Claim& first, const Claim& second, const Claim& conclusion) {
      follows({p.of(p.a), p.of(p.b), p.of(p.c), first, second}, conclusion);
    };
    through(p.given(p.a, p.b), p.given(p.b, p.c), p.given(p.a, p.c));
    through(p.given(p.b, p.a), p.given(p.b, p.c), p.given(p.a, p.c));
    through(p.given(p.a, p.b), p.given(p.c, p.b), p.given(p.a, p.c));
    through(p.given(p.b, p.a), p.given(p.c, p.b), p.given(p.a, p.c));
    through(p.given(p.a, p.b), p.given(p.b, p.c), p.alike(p.a, p.c));
    through(p.alike(p.a, p.b), p.alike(p.b, p.c), p.alike(p.a, p.c));
    through(p.alike(p.a, p.b), p.given(p.b, p.c), p.given(p.a, p.c));
  });
}

TEST_CASE("the identities hold in any distribution") {
  for_random_joints(Joint::Shape::Any, [](const Joint& p) {
    const std::vector related{p.of(p.a), p.of(p.b), p.given(p.a, p.b)};
    follows(related, p.given(p.b, p.a));
    follows(related, p.given(!p.b, !p.a));
    follows(related, p.given(!p.a, p.b));
    follows(related, p.given(p.a, !p.b));
    follows(related, p.alike(p.a, p.b));
    follows(related, p.of(p.a & p.b));
    follows(related, p.of(p.a | !p.b));
    follows({p.of(p.a), p.of(p.b), p.alike(p.a, p.b)}, p.given(p.a, p.b));
    follows({p.of(p.a), p.of(p.b), p.alike(p.a, p.b)}, p.given(p.b, p.a));
    follows({p.given(p.a, p.b), p.given(p.b, p.a)}, p.alike(p.a, p.b));
    follows({p.of(p.a), p.given(p.a, p.b), p.given(p.b, p.a)}, p.of(p.b));
    follows({p.given(p.a, p.b), p.given(p.a & p.b, p.c), p.given(p.a & !p.b, p.c)}, p.given(p.a, p.c));
    follows({p.of(!p.a)}, p.of(p.a));

    const Claim within = p.given(p.c & p.a, p.c & p.b);
    const Claim in_context{link("Context", p.c.text, p.given(p.a, p.b).text), within.strength};
    follows({within}, in_context);
    follows({in_context}, within);

    const double gain = p.given(p.a, p.b).strength - p.given(!p.a, p.b).strength;
    const Claim attraction{link("Attraction", "a", "b"), std::max(0.0, gain)};
    follows(related, attraction);
    follows({p.given(p.a, p.b), p.given(!p.a, p.b)}, attraction);
  });
}

TEST_CASE("modus ponens is exact once the other case is known") {
  for (unsigned seed = 0; seed < 16; ++seed) {
    const Joint p(Joint::Shape::Any, seed, "Implication");
    follows({p.of(p.a), p.given(p.a, p.b), p.given(!p.a, p.b)}, p.of(p.b));

    // An individual is one more class, about which the middle term says all there is to say.
    const Joint q(Joint::Shape::Chain, seed);
    const Claim first{link("Member", "x", "b"), q.given(q.a, q.b).strength};
    const Claim bc = q.given(q.b, q.c);
    const double expected = q.given(q.a, q.c).strength;
    follows({q.of(q.b), q.of(q.c), first, bc}, {link("Member", "x", "c"), expected});
    const std::string b = "(Predicate \"b\")";
    const std::string c = "(Predicate \"c\")";
    const std::string b_of_any = holds("b", {"$x"});
    const std::string c_of_any = holds("c", {"$x"});
    for (const Claim& general :
         {Claim{link("Implication", b, c), bc.strength},
          Claim{link("Implication", b_of_any, c_of_any), bc.strength},
          Claim{link("Implication", b, fmt::format("(Not {})", c)), 1 - bc.strength},
          Claim{link("Implication", b_of_any, fmt::format("(Not {})", c_of_any)), 1 - bc.strength}}) {
      follows(
          {{b, q.of(q.b).strength}, {c, q.of(q.c).strength}, {holds("b", {"x"}), first.strength}, general},
          {holds("c", {"x"}), expected});
    }
  }
}

TEST_CASE("a nest of connectives is one Boolean formula") {
  for (unsigned seed = 0; seed < 100; ++seed) {
    const Joint p(Joint::Shape::Independent, seed);
    std::mt19937 random(seed);
    const std::function<Event(int)> nest = [&](int depth) -> Event {
      if (depth == 0) return std::array{p.a, p.b, p.c}[random() % 3];
      const Event first = nest(depth - 1);
      const Event second = nest(static_cast<int>(random() % depth));
      return std::array{first & second, first | second, !first}[random() % 3];
    };
    follows({p.of(p.a), p.of(p.b), p.of(p.c)}, p.of(nest(4)));
  }
}

TEST_CASE("links between classes are counted from their members") {
  std::mt19937 random(1);
  std::string text;
  double in_a = 0;
  double in_both = 0;
  double in_either = 0;
  for (int individual = 0; individual < 40; ++individual) {
    const double a = static_cast<double>(random() % 5) / 4;
    const double b = static_cast<double>(random() % 5) / 4;
    const std::string name = std::to_string(individual);
    text += told(link("Member", name, "a"), a) + (b > 0 ? told(link("Member", name, "b"), b) : "");
    in_a += a;
    in_both += std::min(a, b);
    in_either += std::max(a, b);
  }
  Base base(text);
  CHECK(base.value(link("Subset", "a", "b")).strength == Approx(in_both / in_a));
  CHECK(base.value(link("Subset", "a", "b")).count == Approx(in_a));
  CHECK(base.value(link("ExtensionalSimilarity", "a", "b")).strength == Approx(in_both / in_either));
  CHECK(base.value(link("ExtensionalSimilarity", "a", "b")).count == Approx(in_either));
  CHECK(base.value(term("a")).strength == Approx(in_a / 40));
}

TEST_CASE("intensional links compare attractions") {
  const auto attracts = [](const char* from, const char* to, double strength) {
    return told(link("Attraction", from, to), strength);
  };
  Base base(attracts("whale", "swims", 0.8) + attracts("whale", "breathes", 0.5) +
            attracts("fish", "swims", 0.6) + attracts("fish", "scaly", 0.9));
  CHECK(base.value(link("IntensionalInheritance", "whale", "fish")).strength == Approx(0.6 / 1.5));
  CHECK(base.value(link("IntensionalInheritance", "fish", "whale")).strength == Approx(0.6 / 1.3));
  CHECK(base.value(link("IntensionalSimilarity", "whale", "fish")).strength == Approx(0.6 / 2.2));
}

TEST_CASE("quantifiers range over the known instances") {
  Base base(told(holds("tall", {"a"}), 0.5) + told(holds("tall", {"b"}), 0.8));
  CHECK(base.value(link("Exists", "$x", holds("tall", {"$x"}))).strength == Approx(0.9));
  CHECK(base.value(link("ForAll", "$x", holds("tall", {"$x"}))).strength == Approx(0.4));
  CHECK(!base.value(link("Exists", "$x", holds("short", {"$x"}))).known());

  Base general(told(link("ForAll", "$x", holds("mortal", {"$x"})), 0.7));
  CHECK(general.value(holds("mortal", {"anyone"})).strength == Approx(0.7));
}

TEST_CASE("negated classes are built only where a question spells them out") {
  Base base(told("a", 0.2) + told("b", 0.4) + told(isa("a", "b"), 0.8));
  CHECK(base.ask(isa("$x", "$y")).size() == 2);
  CHECK(base.ask(isa("a", "(Not (Variable \"$y\"))")).size() == 1);
}

TEST_CASE("a conjunction vouches for its members") {
  Base base(told(link("And", holds("p", {"a"}), holds("q", {"a"})), 0.6));
  CHECK(base.value(holds("p", {"a"})).strength >= 0.6);
  CHECK(base.infer().at(holds("q", {"a"})).strength >= 0.6);
}

TEST_CASE("a conjunction asserted beside its member is no second observation of it") {
  const std::string both = told(link("And", holds("p", {"a"}), holds("q", {"a"})), 1, 0.9);
  CHECK(Base(both + told(holds("p", {"a"}), 1, 0.9)).value(holds("p", {"a"})).count == Approx(9));
  CHECK(Base(both + told(holds("p", {"a"}), 1, 0.5)).value(holds("p", {"a"})).count == Approx(9));
}

TEST_CASE("several crisp arguments give a crisp conclusion") {
  const std::string facts = told(holds("p", {"a"})) + told(holds("q", {"a"}));
  const auto by_both = [&](const std::string& consequence) {
    return Base(facts + rule(holds("p", {"$x"}), consequence) + rule(holds("q", {"$x"}), consequence))
        .value(holds("r", {"a"}));
  };
  CHECK(by_both(holds("r", {"$x"})) == TruthValue{1, certain});
  CHECK(by_both(fmt::format("(Not {})", holds("r", {"$x"}))) == TruthValue{0, certain});
}

}  // namespace credence::testing
