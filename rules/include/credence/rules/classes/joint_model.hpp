// The seam between the chainer, which asks about sets of classes, and the sampler, which fits them.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "credence/rules/classes/class_sets.hpp"

namespace credence::classes {

struct Estimate {
  TruthValue value;
  double error = 0;  ///< the Monte Carlo standard error of the strength
};

/// What is known of an individual: it is in the class with this probability, had nothing else been known.
struct Clue {
  ClassId id;
  double strength;
};

/// A posterior over the joint distributions of one set. Any threads may ask it.
class JointModel {
 public:
  JointModel() = default;
  JointModel(const JointModel&) = delete;
  JointModel& operator=(const JointModel&) = delete;
  virtual ~JointModel() = default;

  /// Its share of each answer, above 0; PLN's estimate has the rest.
  [[nodiscard]] virtual double weight() const = 0;
  [[nodiscard]] virtual std::uint32_t sweeps() const = 0;

  [[nodiscard]] virtual Estimate estimate(Pair pair) const = 0;
  /// The same, apart from what was told of these two classes.
  [[nodiscard]] virtual Estimate expect(Pair pair) const = 0;
  /// Draws of the strength, whose number is a multiple of 16. Those at one place are joint for all pairs, and
  /// every sixteenth comes from one chain.
  virtual void draw(Pair pair, std::span<float> draws) const = 0;
  /// The chance that an individual with these clues is in each of the targets, none of which is a clue's
  /// class.
  [[nodiscard]] virtual std::vector<Estimate> estimate(std::span<const Clue> clues,
                                                       std::span<const ClassId> targets) const = 0;
  /// How alike two classes behave, from -1 to 1.
  [[nodiscard]] virtual double correlation(ClassId first, ClassId second) const = 0;
};

/// Null where PLN alone accounts for the set, or the run was stopped.
using Fitter = std::function<std::shared_ptr<const JointModel>(const std::shared_ptr<const ClassSet>&)>;

/// The models of one run. Each set is fitted when something first asks for it, from any thread.
class Models {
 public:
  Models(std::shared_ptr<const ClassSets> sets, Fitter fitter)
      : sets_(std::move(sets)), fitter_(std::move(fitter)), slots_(sets_->all().size()) {}

  [[nodiscard]] const ClassSets& sets() const { return *sets_; }
  [[nodiscard]] const JointModel* of(std::uint32_t set) const;
  /// The same, but it fits nothing.
  [[nodiscard]] const JointModel* if_fitted(std::uint32_t set) const;
  /// Quicker than fitting them one by one.
  void fit_all() const;

  /// Whether the atom is a told link that needs to start no argument of PLN's: a model decides its set alone,
  /// and no link leads on from it to a term outside.
  [[nodiscard]] bool absorbs(AtomId atom) const;

  /// Notes that not all of a set's links were listed, since there are too many.
  void abridge(std::uint32_t set) const { slots_[set].is_abridged = true; }
  [[nodiscard]] bool is_abridged(std::uint32_t set) const { return slots_[set].is_abridged; }

 private:
  struct Slot {
    std::mutex mutex;
    std::shared_ptr<const JointModel> model;
    std::atomic<bool> is_fitted = false;
    std::atomic<bool> is_abridged = false;
  };

  std::shared_ptr<const ClassSets> sets_;
  Fitter fitter_;
  mutable std::vector<Slot> slots_;
};

}  // namespace credence::classes
