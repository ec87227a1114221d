// The stated limits. Each lies far above what real files hold; past one, input is refused at once.
#pragma once

#include <cstddef>

namespace credence::limits {

inline constexpr std::size_t name_bytes = std::size_t{1} << 20U;
inline constexpr std::size_t arity = std::size_t{1} << 24U;
inline constexpr std::size_t nesting = 1000;
/// Of one atom in print. Shared parts could otherwise make a short file stand for an endless text.
inline constexpr std::size_t atom_bytes = std::size_t{1} << 28U;
/// Of one row of a table.
inline constexpr std::size_t row_bytes = std::size_t{64} << 20U;
/// Of one conditional table, and of all that the defaults of one BIF file stand for.
inline constexpr std::size_t table_entries = std::size_t{1} << 23U;
inline constexpr std::size_t input_bytes = std::size_t{16} << 30U;
/// Compressed input may unpack to this many bytes, plus `unpacked_ratio` times its own size.
inline constexpr std::size_t unpacked_bytes = std::size_t{256} << 20U;
inline constexpr std::size_t unpacked_ratio = 200;
inline constexpr std::size_t types = 65535;
inline constexpr std::size_t atoms = (std::size_t{1} << 31U) - 1;
/// Of one source.
inline constexpr std::size_t causes = (std::size_t{1} << 31U) - 1;
inline constexpr std::size_t histogram_bins = 4096;
/// Of one finite statement, so that no sum of counts can overflow into certainty.
inline constexpr double count = 1e100;

}  // namespace credence::limits
