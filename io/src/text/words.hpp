// Looks at text eight bytes at a time. For names and cells, which are short, that beats a call to memchr.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace credence {

inline constexpr std::size_t word_bytes = sizeof(std::uint64_t);

[[nodiscard]] constexpr std::uint64_t in_each_byte(unsigned char byte) { return 0x0101010101010101U * byte; }

/// The byte at `at` is the lowest.
[[nodiscard]] inline std::uint64_t word_at(std::string_view text, std::size_t at) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t word = 0;
  std::memcpy(&word, text.data() + at, word_bytes);
  return word;
}

/// The top bit of each byte that is below `bound`, which is at most 128.
[[nodiscard]] constexpr std::uint64_t bytes_below(std::uint64_t word, unsigned char bound) {
  return ~(((word & in_each_byte(0x7F)) + in_each_byte(0x80 - bound)) | word) & in_each_byte(0x80);
}

[[nodiscard]] constexpr std::uint64_t bytes_equal_to(std::uint64_t word, char byte) {
  return bytes_below(word ^ in_each_byte(byte), 1);
}

}  // namespace credence
