// Variants of a shader, with a part of a draw's state built in.
#pragma once

#include <cstdint>
#include <span>

#include "rasterizer/shader/shader.h"

namespace topleft::d3d11::dxbc {

struct ProgramPair {
  shader::Program vertex, pixel;
};

// The fixed-function shader can do everything, and a driver compiles much faster the part that one draw
// needs. These are the programs, given that Shader::buffers[buffer] holds `words`, less all code that then
// has no effect.
ProgramPair specialize(const Shader& shader, std::uint32_t buffer, std::span<const std::uint32_t> words);

// A pixel program that writes a clamped depth: its own, or else the interpolated one.
shader::Program clamp_depth(shader::Program pixel, float low, float high);

}  // namespace topleft::d3d11::dxbc
