// topleft info: instruction sets, Direct3D devices and limits.
#include <iomanip>

#include "app/backend.h"
#include "app/commands.h"
#include "golden/report/formats.h"
#include "rasterizer/frame/error.h"
#include "rasterizer/frame/limits.h"
#include "rasterizer/frame/names.h"

namespace topleft::app {
namespace {

using json::Output;

struct Limit {
  const char* name;
  std::uint64_t value;
};

constexpr Limit kLimits[] = {
    {"image_side", limits::kImageSide},
    {"samples", limits::kSamples},
    {"anisotropy", limits::kAnisotropy},
    {"texture_stages", limits::kTextureStages},
    {"lights", limits::kLights},
    {"point_size", static_cast<std::uint64_t>(limits::kPointSize)},
    {"viewport_bound", static_cast<std::uint64_t>(limits::kViewportBound)},
    {"attributes", limits::kAttributes},
    {"mesh_vertices", limits::kVertices},
    {"mesh_indices", limits::kIndices},
    {"frame_draws", limits::kDraws},
    {"frame_primitives", limits::kPrimitives},
    {"frame_passes", limits::kPasses},
    {"frame_targets", limits::kTargets},
    {"frame_target_bytes", limits::kTargetBytes},
    {"pass_color_targets", limits::kColorTargets},
    {"texture_bytes", limits::kTextureBytes},
    {"shader_loop_iterations", limits::kLoopIterations},
    {"shader_instructions", limits::kShaderInstructions},
    {"shader_source_bytes", limits::kShaderSourceBytes},
    {"shader_files", limits::kShaderFiles},
    {"shader_spirv_words", limits::kSpirvWords},
    {"shader_scalars", limits::kShaderScalars},
    {"shader_nesting", limits::kShaderNesting},
    {"shader_buffer_words", limits::kConstantBufferWords},
    {"shader_buffers", limits::kConstantBuffers},
    {"shader_textures", limits::kShaderTextures},
    {"shader_samplers", limits::kShaderSamplers},
    {"file_bytes", limits::kFileBytes},
    {"model_bytes", limits::kModelBytes},
    {"obj_face_corners", limits::kPolygonCorners},
    {"gltf_depth", limits::kGltfDepth},
    {"json_depth", limits::kJsonDepth},
    {"json_values", limits::kJsonValues},
    {"scene_bytes", limits::kSceneBytes},
    {"shape_cells", limits::kShapeCells},
    {"text_size", limits::kTextSize},
    {"text_bytes", limits::kTextBytes},
};

struct InfoFlags {
  bool json = false, no_devices = false;
};

struct Devices {
  std::vector<d3d11::DeviceInfo> found;
  std::string problem;  // why there are none
};

Devices find_devices(const InfoFlags& flags) {
  if (flags.no_devices) return {.problem = "not looked for"};
  try {
    return {d3d11::list_devices({.log = note})};
  } catch (const Error& error) {
    return {.problem = error.what()};
  }
}

Output sample_counts(const d3d11::FormatSupport& support) {
  Output counts = Output::list();
  for (int count = 1; count <= limits::kSamples; count *= 2) {
    if (support.sample_counts & count) counts.push(count);
  }
  return counts;
}

void print_json(const Devices& devices) {
  Output list = Output::list(Output::kLines), limits = Output::object(Output::kLines);
  for (const d3d11::DeviceInfo& device : devices.found) {
    Output formats = Output::object(Output::kLines);
    for (const d3d11::FormatSupport& support : device.formats) {
      Output uses = Output::object().add("texture", support.texture).add("target", support.target);
      formats.add(name_of(support.format), uses.add("samples", sample_counts(support)));
    }
    list.push(golden::device_json(device).add("formats", formats));
  }
  for (const Limit& limit : kLimits) limits.add(limit.name, limit.value);
  Output info = Output::object(Output::kLines).add("version", TOPLEFT_VERSION);
  info.add("isas", Output::list_of(available_isas())).add("cores", core_count()).add("devices", list);
  if (!devices.problem.empty()) info.add("devices_problem", devices.problem);
  print(info.add("limits", limits).text());
}

void print_text(const Devices& devices) {
  std::string isas;
  for (const std::string& isa : available_isas()) isas += ' ' + isa;
  print(concat("topleft " TOPLEFT_VERSION "\n\nCPU\n  instruction sets, fastest first:", isas,
               "\n  cores: ", core_count()));
  print("\nDirect3D 11 devices");
  if (devices.found.empty()) print("  none" + (devices.problem.empty() ? "" : ": " + devices.problem));
  for (std::size_t i = 0; i < devices.found.size(); ++i) {
    std::string textures, targets;
    for (const d3d11::FormatSupport& support : devices.found[i].formats) {
      if (support.texture) textures += concat(' ', name_of(support.format));
      if (support.target) targets += concat(' ', name_of(support.format), sample_counts(support).text());
    }
    print(concat("  ", i, ": ", d3d11::describe(devices.found[i]), "\n     textures:", textures,
                 "\n     targets, with their sample counts:", targets));
  }
  print("\nLimits");
  for (const Limit& limit : kLimits) print(concat("  ", std::left, std::setw(24), limit.name, limit.value));
}

}  // namespace

void add_info_command(const Command& root) {
  auto flags = std::make_shared<InfoFlags>();
  const Command info = root.subcommand("info", "List instruction sets, Direct3D devices and limits");
  info.flag("--json", flags->json, "Print JSON");
  info.flag("--no-devices", flags->no_devices, "Do not start Direct3D, which takes seconds under Wine");
  info.examples({"topleft info", "topleft info --json --no-devices"});
  info.run([flags] {
    (flags->json ? print_json : print_text)(find_devices(*flags));
    return kDone;
  });
}

}  // namespace topleft::app
