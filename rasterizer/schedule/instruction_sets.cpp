// Run-time dispatch. Highway's own is global, and needs its shared library.
#include "rasterizer/schedule/worker.h"

#if defined(_MSC_VER)
#include <intrin.h>
#endif

namespace topleft {

namespace N_AVX3 {
std::unique_ptr<Worker> make_worker();
}
namespace N_AVX2 {
std::unique_ptr<Worker> make_worker();
}
namespace N_SSE4 {
std::unique_ptr<Worker> make_worker();
}
namespace N_NEON {
std::unique_ptr<Worker> make_worker();
}
namespace N_EMU128 {
std::unique_ptr<Worker> make_worker();
}

namespace {

struct Processor {
  bool sse4 = false, avx2 = false, avx512 = false;
};

[[maybe_unused]] Processor this_processor() {
#if defined(_M_X64) && defined(_MSC_VER)
  int basic[4], extended[4];
  __cpuid(basic, 1);
  __cpuidex(extended, 7, 0);
  constexpr int kSse42 = 1 << 20, kSavesRegisters = 1 << 27, kAvx2AndBmi2 = 1 << 5 | 1 << 8;
  return {.sse4 = (basic[2] & kSse42) != 0,
          .avx2 = (basic[2] & kSavesRegisters) && (_xgetbv(0) & 6) == 6 &&
                  (extended[1] & kAvx2AndBmi2) == kAvx2AndBmi2};
#elif defined(__x86_64__) || defined(__i386__)
  return {.sse4 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt"),
          .avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
                  __builtin_cpu_supports("fma"),
          .avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                    __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw")};
#else
  return {};
#endif
}

}  // namespace

std::vector<InstructionSet> instruction_sets() {
  std::vector<InstructionSet> sets;
#if defined(TOPLEFT_HAS_AVX512)
  if (this_processor().avx512) sets.push_back({"avx512", N_AVX3::make_worker});
#endif
#if defined(TOPLEFT_HAS_AVX2)
  if (this_processor().avx2) sets.push_back({"avx2", N_AVX2::make_worker});
#endif
#if defined(TOPLEFT_HAS_SSE4)
  if (this_processor().sse4) sets.push_back({"sse4", N_SSE4::make_worker});
#endif
#if defined(TOPLEFT_HAS_NEON)
  sets.push_back({"neon", N_NEON::make_worker});
#endif
  sets.push_back({"scalar", N_EMU128::make_worker});
  return sets;
}

}  // namespace topleft
