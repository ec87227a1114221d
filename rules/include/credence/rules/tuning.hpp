// The constants of PLN, each with its reason. Where one argument yields to another, it does so along a ramp
// and never at a threshold, so that a small change to a premise makes a small change to the answer.
#pragma once

#include <cstddef>

namespace credence {

/// What an argument that rests on an assumption is worth, as a count, before it grows crisp: as much as a
/// uniform prior.
inline constexpr double heuristic_worth = 2;
/// Evidence that is less probable than this under an estimate is reported as an exception to it.
inline constexpr double exception_chance = 0.01;

namespace merging {

/// The base rate where none is known: most classes are small. It carries no confidence.
inline constexpr double prior_rate = 0.02;
/// People round what they type to about three digits, even when they are certain of it.
inline constexpr double typed_rounding = 1e-3;
/// From this confidence on a statement is meant as certain, and an exception to it is a contradiction.
inline constexpr double sure_confidence = 0.999;

/// 0 up to `from`, 1 from `to` on, and straight between. It may run downwards.
struct Ramp {
  double from;
  double to;

  [[nodiscard]] constexpr double operator()(double x) const {
    // A confidence of 0.9 is a count of 9 only up to rounding.
    constexpr double rounding = 1e-6;
    const double height = (x - from) / (to - from);
    return height < rounding ? 0 : height > 1 - rounding ? 1 : height;
  }
  /// Of `part / whole`, which is 1 where both are 0.
  [[nodiscard]] constexpr double operator()(double part, double whole) const {
    return (*this)(whole > 0 ? part / whole : 1);
  }
};

/// Where only one of two derivations can count, the lesser tempers the greater by this of their ratio. At a
/// tie it does not matter which is taken.
inline constexpr Ramp rivalry{0.5, 1};
/// An identity needs no assumption, so it prevails unless its confidence is this far below that of the rest.
inline constexpr Ramp identity{0.25, 0.5};
/// A premise that is barely believed beside another cannot overrule it. By the ratio of their confidences.
inline constexpr Ramp belief{0, 0.5};
/// How far a link of this strength, and of this count, puts one class inside another.
inline constexpr Ramp inclusion{0.5, 0.9};
inline constexpr Ramp inclusion_count{0, 1};
/// How far a fact at this distance from 0 or 1, and of this count, may be shared by two arguments. It cannot
/// make them fail together often enough to matter.
inline constexpr Ramp sharable{0.05, 0.01};
inline constexpr Ramp sharable_count{3, 9};
/// How far a derivation with this weight beside the best bears on a conclusion at all. One that is fading out
/// must also stop claiming its facts and displacing others.
inline constexpr Ramp bearing{0, 0.25};
/// The share of its say that an estimate keeps against evidence so many standard errors away. This is
/// Hampel's redescending weight: evidence that is far enough out is an exception, and stands.
inline constexpr Ramp agreement{4, 2};
/// An argument that may only raise a strength adds to its count as it reaches this share of it. One that
/// falls well short is no reason to be surer of the higher strength.
inline constexpr Ramp support{0.8, 1};
/// A premise that breaks the bounds of its base rates loses its say over the second half of the way to being
/// a conflict, which is set aside. The first half is within about one standard error.
inline constexpr Ramp feasibility{1, 0.5};
/// An asserted atom of a loop rests on the others once their argument has so many times the count of its
/// evidence. From then on it cannot lend them its evidence, so the argument must be far better.
inline constexpr double overtaking = 4;
/// By that same ratio, its evidence fades out before that point, and the argument fades in after it.
inline constexpr Ramp before_overtaking{overtaking, overtaking / 2};
inline constexpr Ramp after_overtaking{overtaking, overtaking * 2};

/// How many derivations one conclusion keeps. The sampler runs each in every sweep.
inline constexpr std::size_t places = 32;
/// Of so many derivations, the best known are compared in pairs to find the narrower classes.
inline constexpr std::size_t most_compared = 256;
/// The search for the classes around one goes no further up once it has met so many.
inline constexpr std::size_t most_superclasses = 256;
/// Past this many nodes, trails whose signatures overlap are taken to overlap, which can only lose evidence.
inline constexpr std::size_t longest_walk = 2048;
/// Asserted atoms that feed each other are a contraction, which settles long before this many rounds.
inline constexpr int most_iterations = 100;
inline constexpr double settled_change = 1e-9;

}  // namespace merging

namespace defining {

/// A handful of examples is no population to count a base rate in.
inline constexpr std::size_t fewest_individuals = 4;
/// How many links belief propagation reads around one class. Past that, the syllogisms answer.
inline constexpr std::size_t widest_tree = 1024;
/// A set with more classes has over a million links, of which only those between told pairs are listed.
inline constexpr std::size_t most_classes_listed = 1024;
/// The splits of one compound class, about a second of work. An And or an Or needs one for each member.
inline constexpr std::size_t most_splits = 4096;
/// A Boolean formula whose cases take more steps, or nest deeper, has an expression too long to sample.
inline constexpr std::size_t most_steps = std::size_t{1} << 20U;
inline constexpr std::size_t most_nested_cases = 32;

}  // namespace defining
}  // namespace credence
