// The rules that join two links through a middle term. Included as arithmetic.inc describes.

struct Deduction {
  static Rule declare() {
    return {.name = "deduction",
            .set = "syllogisms",
            .links = conditional_links(),
            .premises = {{"(Link $a $b)", Grade::Direct}, {"(Link $b $c)", Grade::Chained}, optional_rate("$b")},
            .conclusion = "(Link $a $c)",
            .voice = Voice::Class,
            .grade = Grade::Chained,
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
            .premises = {{"(Link $b $a)", Grade::Asserted}, {"(Link $b $c)", Grade::Asserted},
                         rate("$b"), rate("$a"), rate("$c")},
            .conclusion = "(Link $a $c)",
            .voice = Voice::Class,
            .grade = Grade::Chained,
            .formula_text = "invert the first premise, then deduce",
            .assumption = "as deduction"};
  }
  static auto argue(const auto& in) { return through(in[2], in.base, inverse(in[2], in.subject, in[0]), in[1]); }
};

struct Abduction {
  static Rule declare() {
    return {.name = "abduction",
            .set = "syllogisms",
            .links = conditional_links(),
            .premises = {{"(Link $a $b)", Grade::Asserted}, {"(Link $c $b)", Grade::Asserted},
                         rate("$b"), rate("$c")},
            .conclusion = "(Link $a $c)",
            .voice = Voice::Class,
            .grade = Grade::Chained,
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
            .premises = {{"(Link $b $a)", Grade::Asserted}, {"(Link $c $b)", Grade::Asserted},
                         rate("$b"), rate("$a"), rate("$c")},
            .conclusion = "(Link $a $c)",
            .voice = Voice::Class,
            .grade = Grade::Chained,
            .formula_text = "invert both premises, then deduce",
            .assumption = "as deduction"};
  }
  static auto argue(const auto& in) {
    return through(in[2], in.base, inverse(in[2], in.subject, in[0]), inverse(in.base, in[2], in[1]));
  }
};
