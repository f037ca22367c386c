# Compiles the kernels once for each instruction set. Highway's pragmas choose the instructions, not -m flags:
# with those, an inline function of the standard library could reach the link in its AVX-512 form.

set(kernel_sources
  geometry/assemble.cpp
  geometry/build_job.cpp
  geometry/cull.cpp
  geometry/project.cpp
  geometry/transform_fixed.cpp
  geometry/transform_shaded.cpp
  inspect/hooks.cpp
  inspect/write_probe.cpp
  pixel/cover.cpp
  pixel/draw_tile.cpp
  pixel/fragments.cpp
  pixel/interpolate.cpp
  pixel/late_tests.cpp
  pixel/lod.cpp
  pixel/merge.cpp
  pixel/sampler.cpp
  pixel/setup.cpp
  pixel/shade_fixed.cpp
  pixel/shade_programmed.cpp
  pixel/taps.cpp
  pixel/tile_io.cpp
  schedule/shader_runner.cpp
  schedule/worker.cpp
  shader/execute.cpp
  shader/execute_arithmetic.cpp
  shader/execute_reads.cpp
)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64|ARM64")
  set(isas neon scalar)
elseif(MSVC)
  set(isas avx2 sse4 scalar)  # Highway holds MSVC's AVX-512 to be broken
else()
  set(isas avx512 avx2 sse4 scalar)
endif()
set(TOPLEFT_ISAS "" CACHE STRING "The instruction sets to build besides scalar; empty for all")
if(TOPLEFT_ISAS)
  foreach(isa IN LISTS TOPLEFT_ISAS)
    if(NOT isa IN_LIST isas)
      message(FATAL_ERROR "TOPLEFT_ISAS has ${isa}, but this processor's are: ${isas}")
    endif()
  endforeach()
  set(isas ${TOPLEFT_ISAS} scalar)
  list(REMOVE_DUPLICATES isas)
endif()
set(highway_target_avx512 HWY_AVX3)
set(highway_target_avx2 HWY_AVX2)
set(highway_target_sse4 HWY_SSE4)
set(highway_target_neon HWY_NEON)
set(highway_target_scalar HWY_EMU128)

find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)

# Gives a target what it needs to include simd.h for one instruction set.
function(topleft_use_isa target isa)
  target_include_directories(${target} SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
  target_compile_definitions(${target} PRIVATE HWY_COMPILE_ONLY_STATIC HWY_BROKEN_EMU128=0 HWY_IS_DEBUG_BUILD=0
                             HWY_DISABLE_PCLMUL_AES HWY_BASELINE_TARGETS=${highway_target_${isa}})
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -fno-strict-aliasing)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND isa STREQUAL scalar)
    target_compile_options(${target} PRIVATE -fno-tree-vectorize)  # GCC bug 106322
  endif()
  if(isa STREQUAL neon)
    # Every AArch64 has NEON. This keeps Highway from adding a pragma for its optional crypto extension.
    target_compile_definitions(${target} PRIVATE TOOLCHAIN_MISS_SYS_AUXV_H)
  endif()
  if(MINGW)
    target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move)  # it misaligns AVX spills
  endif()
endfunction()

foreach(isa IN LISTS isas)
  add_library(topleft_kernels_${isa} OBJECT ${kernel_sources})
  topleft_configure(topleft_kernels_${isa})
  topleft_use_isa(topleft_kernels_${isa} ${isa})
  if(isa STREQUAL scalar)
    target_sources(topleft_kernels_${isa} PRIVATE inspect/shader_steps.cpp)
  else()
    # One entry a file is enough for clang-tidy and editors.
    set_target_properties(topleft_kernels_${isa} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
  target_sources(topleft_rasterizer PRIVATE $<TARGET_OBJECTS:topleft_kernels_${isa}>)
  string(TOUPPER ${isa} upper)
  target_compile_definitions(topleft_rasterizer PRIVATE TOPLEFT_HAS_${upper})
endforeach()
