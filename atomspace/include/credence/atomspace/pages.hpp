// Memory for large arrays, straight from the kernel: zeroed, on huge pages, and free until it is touched.
#pragma once

#include <cstddef>
#include <cstdint>

namespace credence {

inline constexpr std::size_t huge_page = std::size_t{2} << 20U;

/// Huge pages speed up an array that is filled densely, and waste memory in one that is not.
enum class Fill : std::uint8_t { Dense, Sparse };

/// Aligned to a cache line. Throws std::bad_alloc.
[[nodiscard]] void* allocate_zeroed(std::size_t bytes, Fill fill);
void release_zeroed(void* memory, std::size_t bytes) noexcept;
/// Gives the whole pages of a range back to the kernel. It stays readable: each byte is as it was, or zero.
void discard_pages(void* memory, std::size_t bytes) noexcept;
/// For a large array from the heap that is about to be filled: it then takes far fewer page faults.
void prefer_huge_pages(void* memory, std::size_t bytes) noexcept;

template <class Vector>
void reserve_dense(Vector& vector, std::size_t size) {
  vector.reserve(size);
  prefer_huge_pages(vector.data(), size * sizeof(*vector.data()));
}

/// Empties a vector of plain items and gives its pages back. The heap would keep them, where columns, which
/// come from the kernel, cannot use them.
template <class Vector>
void give_back(Vector& vector) {
  discard_pages(vector.data(), vector.capacity() * sizeof(*vector.data()));
  vector = Vector();
}

}  // namespace credence
