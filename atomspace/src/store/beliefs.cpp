// Reads and writes beliefs so that no reader sees half of one.
#include "store/beliefs.hpp"

#include <algorithm>

#include "store/parts.hpp"
#include "store/spin_lock.hpp"

namespace credence {
namespace {

// The bits of a cell's state. The rest count the writes.
constexpr std::uint32_t locked = 1;
constexpr std::uint32_t present = 2;
constexpr std::uint32_t one_write = 4;

}  // namespace

/// Holds a cell's lock.
class Beliefs::Writing {
 public:
  explicit Writing(Cell& cell) : cell_(cell) {
    spin_until([&] {
      state_ = cell.state.load(std::memory_order_relaxed) & ~locked;
      return cell.state.compare_exchange_weak(state_, state_ | locked, std::memory_order_acquire);
    });
  }
  Writing(const Writing&) = delete;
  Writing& operator=(const Writing&) = delete;
  ~Writing() { cell_.state.store(state_ + one_write, std::memory_order_release); }

  [[nodiscard]] bool has_value() const { return (state_ & present) != 0; }

  void set(TruthValue value) {
    cell_.strength.store(value.strength, std::memory_order_release);
    cell_.count.store(value.count, std::memory_order_release);
    cell_.bin_count = 0;
    state_ |= present;
  }

  void clear() {
    cell_.bin_count = 0;
    state_ &= ~present;
  }

 private:
  Cell& cell_;
  std::uint32_t state_ = 0;
};

std::optional<TruthValue> Beliefs::value(AtomId atom) const {
  const Cell* cell = cells_.find(index_of(atom));
  if (cell == nullptr) return std::nullopt;
  std::uint32_t state = 0;
  TruthValue value;
  spin_until([&] {
    state = cell->state.load(std::memory_order_acquire);
    value = {cell->strength.load(std::memory_order_acquire), cell->count.load(std::memory_order_acquire)};
    return (state & locked) == 0 && state == cell->state.load(std::memory_order_relaxed);
  });
  return (state & present) != 0 ? std::optional(value) : std::nullopt;
}

bool Beliefs::histograms(AtomId atom, Histogram& primary, Histogram& instantaneous) const {
  if (!value(atom)) return false;
  Cell& cell = cells_[index_of(atom)];
  const Writing writing(cell);
  const std::size_t size = cell.bin_count;
  if (size == 0) return false;
  const float* bins = bins_[index_of(atom)].data();
  primary.assign(bins, bins + size);
  instantaneous.assign(bins + size, bins + 2 * size);
  return true;
}

void Beliefs::set(AtomId atom, TruthValue value, std::span<const float> primary,
                  std::span<const float> instantaneous) {
  Cell& cell = cells_.reach(index_of(atom));
  Writing writing(cell);
  writing.set(value);
  if (primary.empty()) return;
  std::span<float>& bins = bins_.reach(index_of(atom));
  if (bins.size() < 2 * primary.size()) bins = arena_.allocate(2 * primary.size());
  std::copy(instantaneous.begin(), instantaneous.end(),
            std::copy(primary.begin(), primary.end(), bins.begin()));
  cell.bin_count = static_cast<std::uint32_t>(primary.size());
}

void Beliefs::revise_with(AtomId atom, TruthValue evidence) {
  if (!value(atom)) return;
  Cell& cell = cells_[index_of(atom)];
  Writing writing(cell);
  if (writing.has_value()) writing.set(revise({cell.strength.load(), cell.count.load()}, evidence));
}

void Beliefs::clear(AtomId atom) {
  if (value(atom)) Writing(cells_[index_of(atom)]).clear();
}

TruthValue AtomSpace::primary(AtomId atom) const {
  const std::optional<TruthValue> concluded = conclusion(atom);
  return concluded ? *concluded : evidence(atom);
}

std::optional<TruthValue> AtomSpace::conclusion(AtomId atom) const { return parts_->beliefs.value(atom); }

void AtomSpace::set_primary(AtomId atom, TruthValue value) { parts_->beliefs.set(atom, value, {}, {}); }

void AtomSpace::set_sampled(AtomId atom, TruthValue value, std::span<const float> primary_bins,
                            std::span<const float> instantaneous_bins) {
  if (primary_bins.size() != instantaneous_bins.size()) {
    throw Error(Error::Kind::Usage, "the primary and the instantaneous histogram differ in size");
  }
  parts_->beliefs.set(atom, value, primary_bins, instantaneous_bins);
}

bool AtomSpace::sampled_histograms(AtomId atom, Histogram& primary_bins,
                                   Histogram& instantaneous_bins) const {
  return parts_->beliefs.histograms(atom, primary_bins, instantaneous_bins);
}

void AtomSpace::clear_primary(AtomId atom) { parts_->beliefs.clear(atom); }

void AtomSpace::clear_beliefs() {
  for (std::size_t id = 1; id < id_limit(); ++id) clear_primary(static_cast<AtomId>(id));
}

}  // namespace credence
