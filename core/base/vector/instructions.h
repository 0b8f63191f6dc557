#pragma once

#include <cstdint>

namespace mrclean {

// Each level includes those before it. The scalar code is the twin that tests compare with, and
// the baseline is what every processor of the platform has: SSE2 or NEON.
enum class Instructions : uint8_t { scalar, baseline, avx2, avx512 };

inline Instructions best_instructions() {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
    const bool wide = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi2");
    return wide ? Instructions::avx512 : Instructions::avx2;
  }
#endif
  return Instructions::baseline;
}

}  // namespace mrclean
