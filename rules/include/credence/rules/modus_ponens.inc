// The rules that apply a conditional to a case. Included as arithmetic.inc describes.

struct ModusPonens {
  static Rule declare() {
    return {.name = "modus-ponens",
            .set = "application",
            .premises = {{"$a"}, {"(Implication $a $b)", Grade::Direct}},
            .conclusion = "$b",
            .polarity = Polarity::For,
            .monotonicity = Monotonicity::Up,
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
            .polarity = Polarity::Exact,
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
            .polarity = Polarity::Class,
            .monotonicity = Monotonicity::Up,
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
            .polarity = Polarity::For,
            .monotonicity = Monotonicity::Up,
            .grade = Grade::Chained,
            .has_middle_term = true,
            .consequence = "$r",
            .formula_text = "modus ponens, with q from the base rates",
            .assumption = "x is a typical case of p"};
  }
  static auto argue(const auto& in) { return through(in[2], in.base, in[0], in[1]); }
};

struct AndElimination {
  static Rule declare() {
    return {.name = "and-elimination",
            .set = "connectives",
            .premises = {{"(And $a ...)", Grade::Direct}},
            .conclusion = "$a",
            .polarity = Polarity::For,
            .monotonicity = Monotonicity::Up,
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
