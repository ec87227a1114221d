// The rule that applies a learned theory. Included as arithmetic.inc describes.

/// All the clauses of a relation speak as one derivation. Its inputs are a constant, which is one over the
/// count of what it rests on; an expression for the probability that the fact holds; one for its degree if it
/// does; and then the clauses and facts that it cites.
struct LearnedTheory {
  static Rule declare() {
    return {.name = "theory",
            .set = "application",
            .premises = {{"the clauses of a Theory"}, {"the stated facts that satisfy them"}},
            .conclusion = "a fact that is not stated",
            .voice = Voice::For,
            .pull = Pull::Up,
            .grade = Grade::Chained,
            .scope = Rule::Scope::Special,
            .counting = Rule::Counting::Given,
            .formula_text = "logistic(bias + Σ weight·reading), times the degree that the clauses vote for",
            .assumption = "the missing facts are like the stated ones"};
  }
  template <class In, class T = typename In::Number>
  static Argument<T> argue(const In& in) {
    std::size_t place = 1;
    const T holds = evaluate_expression(in, place);
    const T degree = evaluate_expression(in, place);
    return {holds, min(degree, T(1)), T(0)};
  }
};
