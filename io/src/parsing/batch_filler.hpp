// Lets several threads fill one batch, where the sizes of its stretches are known ahead, as in a stored base.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "credence/atomspace/prefetch.hpp"
#include "credence/io/batch.hpp"

namespace credence {

/// The name that a Number with this spelling has.
[[nodiscard]] std::string normal_numbers(std::string_view text);

/// Fills one stretch, with the checks that a batch makes. Since each atom must take just the room that was
/// counted for it, a name must be normal already, and an Evaluation without its List is refused.
class Batch::Filler {
 public:
  /// Gives an empty batch room for all its stretches, each of which must then be filled.
  static void make_room(Batch& batch, const Sizes& total);

  /// `start` is the sum of the sizes of the stretches before this one.
  Filler(Batch& batch, const Sizes& start) : batch_(batch), at_(start) {}

  [[nodiscard]] std::size_t next_atom() const { return at_.atoms; }
  void prefetch(std::size_t atom) const {
    prefetch_to_read(&batch_.items_[atom].hash);
    prefetch_to_read(&batch_.items_[atom].type);
  }

  void add_node(Type type, std::string_view name);
  /// The members are atoms that have been filled in, as numbers that count from `origin`.
  void add_link(Type type, std::span<const std::uint32_t> members, std::size_t origin);
  Claim& add_claim(Ref atom, Role role, TruthValue value = {}) {
    return batch_.claims_[at_.claims++] = {.atom = atom, .role = role, .value = value};
  }
  /// As `Batch::keep`.
  std::uint32_t keep(Histogram histogram) {
    batch_.histograms_[at_.histograms] = std::move(histogram);
    return static_cast<std::uint32_t>(++at_.histograms);
  }

 private:
  Batch& batch_;
  Sizes at_;
};

}  // namespace credence
