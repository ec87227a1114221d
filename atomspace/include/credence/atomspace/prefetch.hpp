// Prefetches that the optimiser keeps. GCC takes a function that only prefetches for one without effects, and
// deletes the calls to it. The empty `asm` counts as an effect.
#pragma once

namespace credence {

[[gnu::always_inline]] inline void prefetch_to_read(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");
}

[[gnu::always_inline]] inline void prefetch_to_write(const void* address) {
  __builtin_prefetch(address, 1);
  asm volatile("");
}

}  // namespace credence
