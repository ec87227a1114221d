// The instruction sets that the kernels are built for: AVX-512, AVX2, NEON and a portable fallback. Each more
// would cost compile time and a run of the tests, and SVE's vectors cannot be members of a class.
#pragma once

#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
