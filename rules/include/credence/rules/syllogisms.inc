// The rules that join two links through a middle term. Included as arithmetic.inc describes.

struct Deduction {
  static Rule declare() {
    return {
        .name = "deduction",
        .set = "syllogisms",
        .links = conditional_links(),
        .premises = {{"(Link $a $b)", Grade::Direct}, {"(Link $b $c)", Grade::Chained}, optional_rate("$b")},
        .conclusion = "(Link $a $c)",
        .polarity = Polarity::Class,
        .grade = Grade::Chained,
        .has_middle_term = true,
        .formula_text = "sAB·sBC + (1 − sAB)·(sC − sB·sBC) / (1 − sB)",
        .assumption = "A and C are independent given B and given not B"};
  }
  static auto argue(const auto& in) { return through(in[2], in.base, in[0], in[1]); }
};

struct Induction {
  static Rule declare() {
    return {.name = "induction",
            .set = "syllogisms",
            .links = conditional_links(),
            .premises = {{"(Link $b $a)", Grade::Asserted},
                         {"(Link $b $c)", Grade::Asserted},
                         rate("$b"),
                         rate("$a"),
                         rate("$c")},
            .conclusion = "(Link $a $c)",
            .polarity = Polarity::Class,
            .grade = Grade::Chained,
            .has_middle_term = true,
            .formula_text = "invert the first premise, then deduce",
            .assumption = "as deduction"};
  }
  static auto argue(const auto& in) {
    return through(in[2], in.base, inverse(in[2], in.subject, in[0]), in[1]);
  }
};

struct Abduction {
  static Rule declare() {
    return {.name = "abduction",
            .set = "syllogisms",
            .links = conditional_links(),
            .premises = {{"(Link $a $b)", Grade::Asserted},
                         {"(Link $c $b)", Grade::Asserted},
                         rate("$b"),
                         rate("$c")},
            .conclusion = "(Link $a $c)",
            .polarity = Polarity::Class,
            .grade = Grade::Chained,
            .has_middle_term = true,
            .formula_text = "invert the second premise, then deduce",
            .assumption = "as deduction"};
  }
  static auto argue(const auto& in) { return through(in[2], in.base, in[0], inverse(in.base, in[2], in[1])); }
};

struct ReverseDeduction {
  static Rule declare() {
    return {.name = "reverse-deduction",
            .set = "syllogisms",
            .links = conditional_links(),
            .premises = {{"(Link $b $a)", Grade::Asserted},
                         {"(Link $c $b)", Grade::Asserted},
                         rate("$b"),
                         rate("$a"),
                         rate("$c")},
            .conclusion = "(Link $a $c)",
            .polarity = Polarity::Class,
            .grade = Grade::Chained,
            .has_middle_term = true,
            .formula_text = "invert both premises, then deduce",
            .assumption = "as deduction"};
  }
  static auto argue(const auto& in) {
    return through(in[2], in.base, inverse(in[2], in.subject, in[0]), inverse(in.base, in[2], in[1]));
  }
};

struct FullDeduction {
  static Rule declare() {
    return {.name = "full-deduction",
            .set = "syllogisms",
            .links = conditional_links(),
            .premises = {{"(Link $a $b)", Grade::Direct},
                         {"(Link (And $a $b) $c)", Grade::Direct},
                         {"(Link (And $a (Not $b)) $c)", Grade::Direct}},
            .conclusion = "(Link $a $c)",
            .polarity = Polarity::Exact,
            .grade = Grade::Chained,
            .formula_text = "sAB·s1 + (1 − sAB)·s2"};
  }
  static auto argue(const auto& in) { return Argument{in[0], in[1], in[2]}; }
};

struct TransitiveSimilarity {
  static Rule declare() {
    return {.name = "transitive-similarity",
            .set = "similarity",
            .links = conditional_links(),
            .premises = {{"(Symmetric $a $b)", Grade::Direct},
                         {"(Symmetric $b $c)", Grade::Chained},
                         optional_rate("$a"),
                         optional_rate("$b"),
                         optional_rate("$c")},
            .conclusion = "(Symmetric $a $c)",
            .polarity = Polarity::Class,
            .grade = Grade::Chained,
            .has_middle_term = true,
            .formula_text = "to conditionals, deduce both ways, back to a similarity",
            .assumption = "as deduction; unknown base rates are equal and small"};
  }
  template <class In, class T = typename In::Number>
  static Argument<T> argue(const In& in) {
    const T least = min(in[2], min(in[3], in[4]));
    const auto rate_at = [&](std::size_t place) { return if_positive(least, in[place], T(prior_rate)); };
    const T a = rate_at(2);
    const T b = rate_at(3);
    const T c = rate_at(4);
    const T ac = through(b, c, conditional_of(a, b, in[0]), conditional_of(b, c, in[1])).value();
    const T ca = through(b, a, conditional_of(c, b, in[1]), conditional_of(b, a, in[0])).value();
    const T similarity = similarity_of(ac, ca);
    return {max(in[0], in[1]), similarity, similarity};
  }
};
