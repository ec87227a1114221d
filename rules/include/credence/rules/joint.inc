// The rules that answer from a joint distribution over classes. Included as arithmetic.inc describes.

/// It does not enter the merge, but is mixed with the result; see joint_share.hpp, which also gives its
/// inputs.
struct HiddenFactors {
  static Rule declare() {
    return {.name = "hidden-factors",
            .set = "joint",
            .premises = {{"all told links among a connected set of classes"}, {"their base rates"}},
            .conclusion = "a link among them or their compounds, or an individual's membership",
            .voice = Voice::Exact,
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
