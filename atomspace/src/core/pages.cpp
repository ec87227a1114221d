// Small arrays come from the heap, and large ones from mmap.
#include "credence/atomspace/pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <new>

namespace credence {
namespace {

constexpr std::size_t smallest_mapping = std::size_t{64} << 10U;
/// Fewer bytes are not worth a call to the kernel.
constexpr std::size_t smallest_discard = std::size_t{16} << 10U;
constexpr std::align_val_t cache_line{64};

std::size_t mapped_size(std::size_t bytes) {
  return bytes < huge_page ? bytes : (bytes + huge_page - 1) & ~(huge_page - 1);
}

char* map(std::size_t bytes) {
  void* memory =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return static_cast<char*>(memory);
}

/// Gives the advice for the whole pages of that size within the range.
void advise(void* memory, std::size_t bytes, std::size_t page, int advice) {
  const std::size_t lead = -reinterpret_cast<std::uintptr_t>(memory) & (page - 1);
  if (bytes >= lead + page) madvise(static_cast<char*>(memory) + lead, (bytes - lead) & ~(page - 1), advice);
}

}  // namespace

void* allocate_zeroed(std::size_t bytes, Fill fill) {
  if (bytes < smallest_mapping) return std::memset(::operator new(bytes, cache_line), 0, bytes);
  const std::size_t size = mapped_size(bytes);
  if (bytes < huge_page || fill == Fill::Sparse) return map(size);

  // Only aligned stretches get huge pages, so map one more and trim both ends.
  char* padded = map(size + huge_page);
  const std::size_t lead = -reinterpret_cast<std::uintptr_t>(padded) & (huge_page - 1);
  if (lead != 0) munmap(padded, lead);
  munmap(padded + lead + size, huge_page - lead);
  madvise(padded + lead, size, MADV_HUGEPAGE);
  return padded + lead;
}

void prefer_huge_pages(void* memory, std::size_t bytes) noexcept {
  advise(memory, bytes, huge_page, MADV_HUGEPAGE);
}

void release_zeroed(void* memory, std::size_t bytes) noexcept {
  if (bytes < smallest_mapping) {
    ::operator delete(memory, cache_line);
  } else {
    munmap(memory, mapped_size(bytes));
  }
}

void discard_pages(void* memory, std::size_t bytes) noexcept {
  if (bytes >= smallest_discard)
    advise(memory, bytes, static_cast<std::size_t>(getpagesize()), MADV_DONTNEED);
}

}  // namespace credence
