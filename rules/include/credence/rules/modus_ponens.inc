// The rules that apply a conditional to a case. Included as arithmetic.inc describes.

struct ModusPonens {
  static Rule declare() {
    return {.name = "modus-ponens",
            .set = "application",
            .premises = {{"$a"}, {"(Implication $a $b)", Grade::Direct}},
            .conclusion = "$b",
            .voice = Voice::For,
            .pull = Pull::Up,
            .consequence = "$b",
            .formula_text = "sA·sAB + (1 − sA)·q",
            .assumption = "q is the conclusion's base rate or the prior, and carries no confidence"};
  }
  static auto argue(const auto& in) { return Argument{in[0], in[1], in.base}; }
};

struct TotalProbability {
  static Rule declare() {
    return {.name = "total-probability",
            .set = "application",
            .premises = {{"$a"},
                         {"(Implication $a $b)", Grade::Direct},
                         {"(Implication (Not $a) $b)", Grade::Direct}},
            .conclusion = "$b",
            .voice = Voice::Exact,
            .formula_text = "sA·sAB + (1 − sA)·q, with q from the third premise"};
  }
  static auto argue(const auto& in) { return Argument{in[0], in[1], in[2]}; }
};

struct Membership {
  static Rule declare() {
    return {.name = "membership",
            .set = "application",
            .links = {{"Inheritance", ""}, {"Subset", ""}},
            .premises = {{"(Member $x $a)", Grade::Direct},
                         {"(Link $a $b)", Grade::Chained},
                         optional_rate("$a")},
            .conclusion = "(Member $x $b)",
            .voice = Voice::Class,
            .pull = Pull::Up,
            .grade = Grade::Chained,
            .has_middle_term = true,
            .formula_text = "modus ponens, with q from the base rates",
            .assumption = "x is a typical member of A"};
  }
  static auto argue(const auto& in) { return through(in[2], in.base, in[0], in[1]); }
};

struct Predication {
  static Rule declare() {
    return {.name = "predication",
            .set = "application",
            .premises = {{"(Evaluation $p $x)", Grade::Direct},
                         {"(Implication $p $r)", Grade::Chained},
                         optional_rate("$p")},
            .conclusion = "(Evaluation $r $x)",
            .voice = Voice::For,
            .pull = Pull::Up,
            .grade = Grade::Chained,
            .has_middle_term = true,
            .consequence = "$r",
            .formula_text = "modus ponens, with q from the base rates",
            .assumption = "x is a typical case of p"};
  }
  static auto argue(const auto& in) { return through(in[2], in.base, in[0], in[1]); }
};

/// The inputs are a user's rule, the base rate of its condition if it has only one, then its conditions.
struct Instantiation {
  static Rule declare() {
    return {.name = "instantiation",
            .set = "application",
            .premises = {{"a rule with variables"},
                         optional_rate("the base rate of a sole condition"),
                         {"its conditions"}},
            .conclusion = "its consequence",
            .voice = Voice::For,
            .pull = Pull::Up,
            .scope = Rule::Scope::Special,
            .formula_text = "modus ponens on the product of the conditions",
            .assumption = "distinct conditions are independent"};
  }
  template <class In, class T = typename In::Number>
  static Argument<T> argue(const In& in) {
    return argue_with(in, in.literal(0));
  }

  template <class In, class T = typename In::Number>
  static Argument<T> argue_with(const In& in, T given) {
    T all = T(1);
    for (std::size_t place = 2; place < in.inputs.size(); ++place) all = all * in.literal(place);
    return through(in[1], in.base, all, given);
  }
};

struct EquivalenceInstantiation {
  static Rule declare() {
    Rule rule = Instantiation::declare();
    rule.name = "equivalence-instantiation";
    rule.premises.front() = {"an equivalence with variables"};
    rule.premises.back() = {"one side"};
    rule.conclusion = "the other side";
    rule.formula_text = "instantiation with sAB = 2m / (1 + m)";
    rule.assumption = "both sides have the same base rate";
    return rule;
  }
  template <class In, class T = typename In::Number>
  static Argument<T> argue(const In& in) {
    const Argument<T> forward = Instantiation::argue_with(in, conditional_of(T(1), T(1), in[0]));
    const T elsewhere = if_positive(in[1], forward.otherwise, outside(in.base, in.base, forward.given));
    const T value = Argument{forward.cover, forward.given, elsewhere}.value();
    // The closer the two sides are, the more a false one says about the other.
    return {forward.cover + (T(1) - forward.cover) * in[0] * in[0], value, value};
  }
  static double share_of_count(const auto& in) { return max(0.5, in[0] * in[0]); }
};

/// The inputs are a user's rule, its counterpart for the opposite case, and the one condition of both.
struct InstantiationByCases {
  static Rule declare() {
    Rule rule = Instantiation::declare();
    rule.name = "instantiation-by-cases";
    rule.premises = {{"a rule with one condition"}, {"the same rule for the Not of it"}, {"the condition"}};
    rule.formula_text = "sA·sAB + (1 − sA)·q, with q from the second rule";
    rule.assumption = "the individual is a typical case of either";
    return rule;
  }
  static auto argue(const auto& in) { return outright(Argument{in[2], in[0], in[1]}.value()); }
};

struct AndElimination {
  static Rule declare() {
    return {.name = "and-elimination",
            .set = "connectives",
            .premises = {{"(And $a ...)", Grade::Direct}},
            .conclusion = "$a",
            .voice = Voice::For,
            .pull = Pull::Up,
            .is_bound = true,
            .consequence = "$a",
            .formula_text = "at least the conjunction's strength"};
  }
  template <class In, class T = typename In::Number>
  static Argument<T> argue(const In& in) {
    return {in[0], T(1), in.base};
  }
};

/// A rule whose consequence is a Not argues against what it negates.
template <class Affirming>
struct Denial : Affirming {
  static Rule declare() { return denial_of(Affirming::declare()); }

  template <class In, class T = typename In::Number>
  static Argument<T> argue(const In& in) {
    const T negated_base = T(1) - in.base;
    const Argument<T> argument = Affirming::argue(In{in.inputs, in.source, in.subject, negated_base});
    return {argument.cover, T(1) - argument.given, T(1) - argument.otherwise};
  }
};
