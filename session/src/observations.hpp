// Reads the observations of `Options::given`, and refuses those of a run that are unknown or impossible.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "credence/chainer/worlds.hpp"
#include "credence/io/reader.hpp"

namespace credence {

/// Observations for one run, with where each was made.
struct Given {
  std::vector<Observation> observations;
  std::vector<Position> places;
};

/// Each text holds atoms, or is the name of a file. Nothing is asserted.
[[nodiscard]] Given read_given(std::span<const std::string> texts, AtomSpace& space, Reader& reader,
                               const ReadOptions& options);

/// Words the errors about a run's observations. Only its constructor needs the evidence to stand still.
class ObservationCheck {
 public:
  /// Throws if an observation is of an atom that nothing states or concludes.
  ObservationCheck(const AtomSpace& space, std::span<const Observation> observations, const Given& given);

  /// Throws, unless `impossible` is empty. It holds places in `observations`.
  void refuse(std::span<const std::uint32_t> impossible) const;

 private:
  [[nodiscard]] Position place_of(std::size_t observation) const;
  [[nodiscard]] std::string text_of(std::size_t observation) const;

  const AtomSpace& space_;
  std::span<const Observation> observations_;
  const Given& given_;
  std::vector<std::optional<Statement>> statements_;  ///< by observation
};

}  // namespace credence
