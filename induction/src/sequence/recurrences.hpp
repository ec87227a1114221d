// The simple rules by which a number follows from those before it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace credence::sequence {

using Number = std::int64_t;
using Numbers = std::vector<Number>;

struct Recurrence {
  std::string_view name;
  std::size_t order;              ///< how many terms it needs
  std::array<Number, 4> weights;  ///< from the latest term back; all 0 for a constant ratio

  [[nodiscard]] bool is_ratio() const { return weights[0] == 0; }
  /// The term after these. None where it overflows or is not whole.
  [[nodiscard]] std::optional<Number> after(std::span<const Number> terms) const;
};

inline constexpr std::array<Recurrence, 5> recurrences{{{"a constant step", 2, {2, -1}},
                                                        {"a constant ratio", 2, {}},
                                                        {"Fibonacci's rule", 2, {1, 1}},
                                                        {"a constant second difference", 3, {3, -3, 1}},
                                                        {"a constant third difference", 4, {4, -6, 4, -1}}}};

}  // namespace credence::sequence
