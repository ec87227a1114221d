// Fits the hidden-factor model to sets of classes, and keeps each fit until its set changes.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "credence/atomspace/run_control.hpp"
#include "credence/rules/classes/joint_model.hpp"

namespace credence::classes {

struct FitSettings {
  std::uint64_t seed = 1;
  std::uint32_t least_sweeps = 0;  ///< the size of the set may ask for more

  friend bool operator==(const FitSettings&, const FitSettings&) = default;
};

/// Null where PLN describes the told links as briefly, or after a stop. The result depends only on the set's
/// content and the settings.
[[nodiscard]] std::shared_ptr<const JointModel> fit(const std::shared_ptr<const ClassSet>& set,
                                                    FitSettings settings, const RunControl& control);

/// For the sets of one space, from any threads.
class Fits {
 public:
  [[nodiscard]] std::shared_ptr<const JointModel> of(const std::shared_ptr<const ClassSet>& set,
                                                     FitSettings settings, const RunControl& control);
  /// Drops the fits of all other sets.
  void keep_only(const ClassSets& sets);

 private:
  struct Kept {
    FitSettings settings;
    std::shared_ptr<const JointModel> model;
  };

  std::mutex mutex_;
  std::unordered_map<std::uint64_t, Kept> kept_;  ///< by signature
};

}  // namespace credence::classes
