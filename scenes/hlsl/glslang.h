// HLSL to SPIR-V, through glslangValidator and a cache.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "rasterizer/shader/shader.h"
#include "scenes/hlsl/mend.h"
#include "system/files.h"

namespace topleft::hlsl {

using shader::Stage;

std::vector<std::uint32_t> compile_stage(const MendedSource& source, Stage stage, const std::string& entry);

std::vector<std::uint32_t> read_spirv(const Path& file);

}  // namespace topleft::hlsl
