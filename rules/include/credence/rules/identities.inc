// The rules that restate what is known by an identity of probability. Included as arithmetic.inc describes.

struct Inversion {
  static Rule declare() {
    return {.name = "inversion",
            .set = "identities",
            .links = conditional_links(),
            .premises = {{"(Link $a $b)", Grade::Direct}, rate("$a"), rate("$b")},
            .conclusion = "(Link $b $a)",
            .polarity = Polarity::Exact,
            .grade = Grade::View,
            .formula_text = "sAB·sA / sB"};
  }
  static auto argue(const auto& in) { return outright(inverse(in[1], in[2], in[0])); }

  /// A survey of a common class meets few members of a rare one.
  static double share_of_count(const auto& in) { return fraction(in[2], in[1]); }
};

struct SimilarityToInheritance {
  static Rule declare() {
    return {.name = "similarity-to-inheritance",
            .set = "similarity",
            .links = conditional_links(),
            .premises = {{"(Symmetric $a $b)", Grade::Direct}, optional_rate("$a"), optional_rate("$b")},
            .conclusion = "(Link $a $b)",
            .polarity = Polarity::Exact,
            .grade = Grade::Defined,
            .formula_text = "(1 + sB / sA)·m / (1 + m)",
            .assumption = "unknown base rates are equal, at half the count"};
  }
  template <class In, class T = typename In::Number>
  static Argument<T> argue(const In& in) {
    const T least = min(in[1], in[2]);
    return outright(conditional_of(if_positive(least, in[1], T(1)), if_positive(least, in[2], T(1)), in[0]));
  }

  /// Identical classes have equal base rates, so the guess costs less as the similarity nears 1.
  static double share_of_count(const auto& in) { return min(in[1], in[2]) > 0 ? 1 : max(0.5, in[0] * in[0]); }
};

struct InheritanceToSimilarity {
  static Rule declare() {
    return {.name = "inheritance-to-similarity",
            .set = "similarity",
            .links = conditional_links(),
            .premises = {{"(Link $a $b)", Grade::Direct}, {"(Link $b $a)", Grade::Direct}},
            .conclusion = "(Symmetric $a $b)",
            .polarity = Polarity::Exact,
            .grade = Grade::View,
            .formula_text = "1 / (1/sAB + 1/sBA − 1)"};
  }
  static auto argue(const auto& in) { return outright(similarity_of(in[0], in[1])); }
};

struct SimilarityFromRates {
  static Rule declare() {
    return {.name = "similarity-from-rates",
            .set = "similarity",
            .links = conditional_links(),
            .premises = {{"(Link $a $b)", Grade::Direct}, rate("$a"), rate("$b")},
            .conclusion = "(Symmetric $a $b)",
            .polarity = Polarity::Exact,
            .grade = Grade::View,
            .scope = Rule::Scope::OnRequest,
            .formula_text = "sA·sAB / (sA + sB − sA·sAB)"};
  }
  static auto argue(const auto& in) { return outright(similarity_of(in[0], inverse(in[1], in[2], in[0]))); }
};

struct Contraposition {
  static Rule declare() {
    return {.name = "contraposition",
            .set = "identities",
            .links = conditional_links(),
            .premises = {{"(Link $a $b)", Grade::Direct}, rate("$a"), rate("$b")},
            .conclusion = "(Link (Not $b) (Not $a))",
            .polarity = Polarity::Exact,
            .grade = Grade::View,
            .scope = Rule::Scope::OnRequest,
            .formula_text = "(1 − sA − sB + sA·sAB) / (1 − sB)"};
  }
  template <class In, class T = typename In::Number>
  static Argument<T> argue(const In& in) {
    return outright(T(1) - inverse(in[1], T(1) - in[2], T(1) - in[0]));
  }
};

struct ConditionNegation {
  static Rule declare() {
    return {.name = "condition-negation",
            .set = "identities",
            .links = conditional_links(),
            .premises = {{"(Link $a $b)", Grade::Direct}, rate("$a"), rate("$b")},
            .conclusion = "(Link (Not $a) $b)",
            .polarity = Polarity::Exact,
            .grade = Grade::View,
            .scope = Rule::Scope::OnRequest,
            .formula_text = "(sB − sA·sAB) / (1 − sA)"};
  }
  static auto argue(const auto& in) { return outright(outside(in[1], in[2], in[0])); }
};

struct ConsequenceNegation {
  static Rule declare() {
    return {.name = "consequence-negation",
            .set = "identities",
            .links = conditional_links(),
            .premises = {{"(Link $a $b)", Grade::Direct}},
            .conclusion = "(Link $a (Not $b))",
            .polarity = Polarity::Exact,
            .grade = Grade::View,
            .scope = Rule::Scope::OnRequest,
            .formula_text = "1 − sAB"};
  }
  template <class In, class T = typename In::Number>
  static Argument<T> argue(const In& in) {
    return outright(T(1) - in[0]);
  }
};

struct MemberNegation {
  static Rule declare() {
    return {.name = "member-negation",
            .set = "identities",
            .premises = {{"(Member $x $a)", Grade::Chained}},
            .conclusion = "(Member $x (Not $a))",
            .polarity = Polarity::Exact,
            .grade = Grade::Final,
            .scope = Rule::Scope::OnRequest,
            .formula_text = "1 − s"};
  }
  static auto argue(const auto& in) { return ConsequenceNegation::argue(in); }
};

/// The base rate of a test, from a prevalence, a sensitivity and a rate of false positives.
struct RateByCases {
  static Rule declare() {
    return {
        .name = "rate-by-cases",
        .set = "identities",
        .links = {{"Inheritance", ""}, {"Subset", ""}},
        .premises = {{"(Link $a $b)", Grade::Asserted}, {"(Link (Not $a) $b)", Grade::Asserted}, rate("$a")},
        .conclusion = "$b",
        .polarity = Polarity::Exact,
        .grade = Grade::Defined,
        .formula_text = "sA·s1 + (1 − sA)·s2"};
  }
  static auto argue(const auto& in) { return Argument{in[2], in[0], in[1]}; }
};

struct TermProbability {
  static Rule declare() {
    return {.name = "term-probability",
            .set = "identities",
            .links = conditional_links(),
            .premises = {{"(Link $a $b)", Grade::Asserted}, {"(Link $b $a)", Grade::Asserted}, rate("$a")},
            .conclusion = "$b",
            .polarity = Polarity::Exact,
            .grade = Grade::Defined,
            .formula_text = "sA·sAB / sBA"};
  }
  static auto argue(const auto& in) { return outright(fraction(in[2] * in[0], in[1])); }

  /// Classes that barely overlap say little about each other's size.
  static double share_of_count(const auto& in) { return min(in[0], in[1]); }
};

struct Negation {
  static Rule declare() {
    return {.name = "negation",
            .set = "connectives",
            .premises = {{"(Not $a)", Grade::Asserted}},
            .conclusion = "$a",
            .polarity = Polarity::Exact,
            .grade = Grade::Defined,
            .formula_text = "1 − s"};
  }
  template <class In, class T = typename In::Number>
  static Argument<T> argue(const In& in) {
    return outright(T(1) - in[0]);
  }
};

struct OutOfContext {
  static Rule declare() {
    return {.name = "context-elimination",
            .set = "context",
            .links = conditional_links(),
            .premises = {{"(Context $c (Link $a $b))", Grade::Direct}},
            .conclusion = "(Link (And $c $a) (And $c $b))",
            .polarity = Polarity::Exact,
            .grade = Grade::Defined,
            .formula_text = "the same strength"};
  }
  static auto argue(const auto& in) { return outright(in[0]); }
};

struct IntoContext {
  static Rule declare() {
    return {.name = "context-introduction",
            .set = "context",
            .links = conditional_links(),
            .premises = {{"(Link (And $c $a) (And $c $b))", Grade::Direct}},
            .conclusion = "(Context $c (Link $a $b))",
            .polarity = Polarity::Exact,
            .grade = Grade::View,
            .scope = Rule::Scope::OnRequest,
            .formula_text = "the same strength"};
  }
  static auto argue(const auto& in) { return outright(in[0]); }
};
