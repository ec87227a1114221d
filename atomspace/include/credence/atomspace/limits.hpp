// The stated limits. Each lies far above what real files hold; past one, input is refused at once.
#pragma once

#include <cstddef>

namespace credence::limits {

inline constexpr std::size_t name_bytes = std::size_t{1} << 20U;
inline constexpr std::size_t arity = std::size_t{1} << 24U;
inline constexpr std::size_t nesting = 1000;
inline constexpr std::size_t types = 65535;
inline constexpr std::size_t atoms = (std::size_t{1} << 31U) - 1;
inline constexpr std::size_t histogram_bins = 4096;

}  // namespace credence::limits
