// The instruction sets that the kernels are built for: AVX-512, AVX2, NEON and a portable fallback. SVE's
// vectors cannot be members of a class.
#pragma once

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
