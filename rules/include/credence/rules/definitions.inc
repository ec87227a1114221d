// The rules that define an atom by any number of others. Included as arithmetic.inc describes.
// The chainer writes each such derivation as an expression over its premises, so one formula serves them all.

/// Evaluates the expression that starts at `place`, and leaves `place` just past it.
template <class In, class T = typename In::Number>
T evaluate_expression(const In& in, std::size_t& place) {
  const Input head = in.inputs[place++];
  if (head.is_node()) return in.literal(place - 1);
  if (head.kind() == Input::Kind::Constant) return T(head.value());
  T result = evaluate_expression(in, place);
  for (std::size_t rest = head.operands() - 1; rest > 0; --rest) {
    const T operand = evaluate_expression(in, place);
    switch (head.operation()) {
      case Operator::Product:
        result = result * operand;
        break;
      case Operator::Sum:
        result = result + operand;
        break;
      case Operator::Difference:
        result = max(result - operand, T(0));
        break;
      case Operator::Ratio:
        result = fraction(result, operand);
        break;
      case Operator::Minimum:
        result = min(result, operand);
        break;
      case Operator::Maximum:
        result = max(result, operand);
        break;
      case Operator::Complement:
        break;
    }
  }
  return head.operation() == Operator::Complement ? T(1) - result : result;
}

struct Definition {
  template <class In, class T = typename In::Number>
  static Argument<T> argue(const In& in) {
    std::size_t place = 0;
    return outright(clamp_between(evaluate_expression(in, place), T(0), T(1)));
  }
};

struct Connectives : Definition {
  static Rule declare() {
    return {.name = "connective",
            .set = "connectives",
            .premises = {{"its members"}},
            .conclusion = "a nest of And, Or and Not",
            .polarity = Polarity::Exact,
            .grade = Grade::Final,
            .scope = Rule::Scope::Special,
            .counting = Rule::Counting::Sensitivity,
            .formula_text = "the probability of the whole Boolean formula",
            .assumption = "distinct atoms are independent unless an asserted link relates them"};
  }
};

struct OrIntroduction {
  static Rule declare() {
    return {.name = "or-introduction",
            .set = "connectives",
            .premises = {{"some of its members"}},
            .conclusion = "an Or",
            .polarity = Polarity::For,
            .monotonicity = Monotonicity::Up,
            .grade = Grade::Final,
            .scope = Rule::Scope::Special,
            .counting = Rule::Counting::Sensitivity,
            .formula_text = "at least the Or of the members that are known"};
  }
  template <class In, class T = typename In::Number>
  static Argument<T> argue(const In& in) {
    return {Definition::argue(in).given, T(1), in.base};
  }
};

struct DirectIntroduction : Definition {
  static Rule declare() {
    return {.name = "direct-introduction",
            .set = "extensional",
            .premises = {{"the asserted members of A and B"}},
            .conclusion = "a Subset or an ExtensionalSimilarity",
            .polarity = Polarity::Exact,
            .grade = Grade::Direct,
            .scope = Rule::Scope::Special,
            .counting = Rule::Counting::Tally,
            .formula_text = "Σ min(a, b) / Σ a, or Σ min(a, b) / Σ max(a, b)",
            .assumption = "a membership that is not stated is 0"};
  }
};

struct CountedRate : Definition {
  static Rule declare() {
    return {.name = "base-rate",
            .set = "extensional",
            .premises = {{"the asserted members of A"}},
            .conclusion = "A",
            .polarity = Polarity::Exact,
            .grade = Grade::Counted,
            .scope = Rule::Scope::Special,
            .counting = Rule::Counting::Tally,
            .formula_text = "Σ a / the number of individuals",
            .assumption = "the individuals that are members of anything are a fair sample"};
  }
};

struct Attraction : Definition {
  static Rule declare() {
    return {.name = "attraction",
            .set = "intensional",
            .premises = {{"A→X"}, {"¬A→X, or both base rates"}},
            .conclusion = "(Attraction A X)",
            .polarity = Polarity::Exact,
            .grade = Grade::Direct,
            .scope = Rule::Scope::Special,
            .counting = Rule::Counting::Sensitivity,
            .formula_text = "max(0, P(X|A) − P(X|¬A))"};
  }
};

struct Intensional : Definition {
  static Rule declare() {
    return {.name = "intensional-introduction",
            .set = "intensional",
            .premises = {{"the attractions of A and B"}},
            .conclusion = "an IntensionalInheritance or an IntensionalSimilarity",
            .polarity = Polarity::Exact,
            .grade = Grade::Direct,
            .scope = Rule::Scope::Special,
            .counting = Rule::Counting::Tally,
            .formula_text = "Σ w·min(a, b) / Σ w·b, or Σ w·min(a, b) / Σ w·max(a, b)",
            .assumption = "a property's weight w halves with each further atom in its description"};
  }
};
