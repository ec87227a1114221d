// Small arrays lie on the heap, and large ones on huge pages straight from the kernel.
#include "credence/atomspace/growing_array.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <new>

#include "credence/atomspace/pages.hpp"

namespace credence {

GrowingMemory::~GrowingMemory() { bytes_ < huge_page ? std::free(data_) : void(munmap(data_, bytes_)); }

void GrowingMemory::grow(std::size_t bytes) {
  if (bytes <= bytes_) return;
  if (const std::size_t doubled = std::max(bytes, 2 * bytes_); doubled < huge_page) {
    void* moved = std::realloc(data_, doubled);
    if (moved == nullptr) throw std::bad_alloc();
    data_ = moved;
    bytes_ = doubled;
    return;
  }
  // Remapping is cheap, so small steps do, and little is reserved in vain.
  const std::size_t size = (std::max(bytes, bytes_ + bytes_ / 8) + huge_page - 1) & ~(huge_page - 1);
  void* moved =
      bytes_ < huge_page ? allocate_zeroed(size, Fill::Dense) : mremap(data_, bytes_, size, MREMAP_MAYMOVE);
  if (moved == MAP_FAILED) throw std::bad_alloc();
  if (bytes_ < huge_page && data_ != nullptr) {
    std::memcpy(moved, data_, bytes_);
    std::free(data_);
  }
  data_ = moved;
  bytes_ = size;
}

}  // namespace credence
