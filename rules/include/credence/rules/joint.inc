// The rules that answer from a joint distribution over classes. Included as arithmetic.inc describes.

/// It does not enter the merge, but is mixed with the result; see joint_share.hpp, which also gives its
/// inputs.
struct HiddenFactors {
  static Rule declare() {
    return {.name = "hidden-factors",
            .set = "joint",
            .premises = {{"all told links among a connected set of classes"}, {"their base rates"}},
            .conclusion = "a link among them or their compounds, or an individual's membership",
            .polarity = Polarity::Exact,
            .grade = Grade::Chained,
            .scope = Rule::Scope::Special,
            .counting = Rule::Counting::Given,
            .formula_text = "its posterior mean, by Gibbs sampling",
            .assumption =
                "classes are thresholds on a few normal factors, and each link lies near what those give"};
  }
  template <class In, class T = typename In::Number>
  static Argument<T> argue(const In& in) {
    return outright(T(in.inputs[1].value()));
  }
};

/// Pearl's belief propagation, from the leaves of a tree of classes to its root. Its inputs are, in order:
/// - constants: one over its count, and how far it stands in for the syllogisms;
/// - the root, as a class. A class is an operator that gives the number of its children, and its base rate.
///   A leaf goes on with its known value. Any other class goes on with four inputs for each child: the code
///   of their edge, the child's weight, the link and the child itself.
struct BeliefPropagation {
  static Rule declare() {
    return {.name = "belief-propagation",
            .set = "joint",
            .premises = {{"several classes that an individual is in or out of"},
                         {"the links that lead from them"}},
            .conclusion = "its membership of another class, or the link to that from their And",
            .polarity = Polarity::Class,
            .grade = Grade::Chained,
            .scope = Rule::Scope::Special,
            .counting = Rule::Counting::Given,
            .formula_text = "deduce along each path, and multiply the odds where paths meet",
            .assumption = "each class makes its neighbours independent of each other"};
  }

  static Input edge_code(classes::Measure measure, bool parent_is_first) {
    return Input::of(parent_is_first ? Operator::Product : Operator::Ratio, index_of(measure));
  }

  template <class In, class T = typename In::Number>
  static Argument<T> argue(const In& in) {
    std::size_t place = 2;
    return outright(belief_in(in, place));
  }

  /// Of the class that starts at `place`, given the evidence below it. It leaves `place` just past the class.
  template <class In, class T = typename In::Number>
  static T belief_in(const In& in, std::size_t& place) {
    const std::size_t children = in.inputs[place].operands();
    const T rate = in[place + 1];
    place += 2;
    if (children == 0) return evaluate_expression(in, place);
    T belief = rate;
    for (std::size_t child = 0; child < children; ++child) {
      const Input edge = in.inputs[place];
      const auto measure = static_cast<classes::Measure>(edge.operands());
      const T weight(in.inputs[place + 1].value());
      const T strength = in.literal(place + 2);
      place += 3;
      const T own = in[place + 1];
      const T both = edge.operation() == Operator::Product ? overlap_of(measure, rate, own, strength)
                                                           : overlap_of(measure, own, rate, strength);
      const T deduced = through(own, rate, belief_in(in, place), fraction(both, own)).value();
      const T said = rate + weight * (deduced - rate);
      // Where sure messages contradict each other, what is added leaves the base rate.
      const T holds = belief * said * (T(1) - rate) + T(tiny) * rate;
      belief =
          child == 0
              ? said
              : fraction(holds, holds + (T(1) - belief) * (T(1) - said) * rate + T(tiny) * (T(1) - rate));
    }
    return belief;
  }
};
