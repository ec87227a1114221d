// The rule that applies a learned theory. Included as arithmetic.inc describes.

/// All the clauses of a relation speak as one derivation. Its inputs are, in order:
/// - constants: one over the count of what it rests on, the weights for and against the fact, and its degree
///   apart from the grounds that follow;
/// - each ground whose facts can vary: an operator that gives their number and is Product for the fact or
///   Ratio against it, three constants, and the facts;
/// - the other clauses and facts that it cites. For an explanation, two constants follow each clause: what it
///   adds to the log-odds, and what it takes from them.
struct LearnedTheory {
  static Rule declare() {
    return {.name = "theory",
            .set = "application",
            .premises = {{"the clauses of a Theory"}, {"the stated facts that satisfy them"}},
            .conclusion = "a fact that is not stated",
            .polarity = Polarity::For,
            .monotonicity = Monotonicity::Up,
            .grade = Grade::Chained,
            .scope = Rule::Scope::Special,
            .counting = Rule::Counting::Given,
            .formula_text = "logistic(bias + Σ weight·reading), times the degree that the clauses vote for",
            .assumption = "the missing facts are like the stated ones"};
  }
  template <class In, class T = typename In::Number>
  static Argument<T> argue(const In& in) {
    const auto number = [&](std::size_t place) { return T(in.inputs[place].value()); };
    T weight_for = number(1);
    T weight_against = number(2);
    T degree = number(3);
    for (std::size_t ground = 4; ground < in.inputs.size() && !in.inputs[ground].is_node();) {
      const std::size_t end = ground + 4 + in.inputs[ground].operands();
      T path = in[ground + 4];
      for (std::size_t fact = ground + 5; fact < end; ++fact) path = path * in[fact];
      const T factor = number(ground + 1) + number(ground + 2) * path;
      if (in.inputs[ground].operation() == Operator::Product) {
        weight_for = weight_for * factor;
      } else {
        weight_against = weight_against * factor;
      }
      degree = degree + number(ground + 3) * path;
      ground = end;
    }
    return {fraction(weight_for, weight_for + weight_against), min(degree, T(1)), T(0)};
  }
};
