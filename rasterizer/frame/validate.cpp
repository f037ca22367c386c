#include "rasterizer/frame/validate.h"

#include <algorithm>
#include <cmath>

#include "rasterizer/frame/error.h"
#include "rasterizer/frame/limits.h"
#include "rasterizer/frame/topology.h"
#include "rasterizer/shader/shader.h"

namespace topleft {
namespace {

bool within(float value, float low, float high) { return value >= low && value <= high; }

std::string label(const char* kind, std::size_t index, const std::string& name) {
  return name.empty() ? concat(kind, " ", index) : concat(kind, " ", index, " (", name, ")");
}

// Runs `check`, and puts where() before the message of its error.
template <class Where, class Check>
void checking(const Where& where, const Check& check) {
  try {
    check();
  } catch (const Error& error) {
    fail(where(), ": ", error.what());
  }
}

void check_target(const Target& target, bool is_picture) {
  const FormatInfo& format = info(target.format);
  check_image_size(target.width, target.height);
  if (!format.color_target && !format.depth) fail(format.name, " cannot be drawn to");
  if (is_picture && format.depth) fail("the picture needs a colour format, not ", format.name);
  if (target.samples != 1 && target.samples != 2 && target.samples != 4 && target.samples != 8)
    fail("there can be 1, 2, 4 or 8 samples, not ", target.samples);
}

const Target& target_at(const Frame& frame, int index) {
  if (index < 0 || index >= std::ssize(frame.targets)) fail("there is no target ", index);
  return frame.targets[index];
}

void check_pass(const Frame& frame, const Pass& pass) {
  if (pass.color_targets.empty() && pass.depth_target == kNoTarget) fail("it has no target");
  if (std::ssize(pass.color_targets) > limits::kColorTargets)
    fail("it has more than ", limits::kColorTargets, " colour targets");
  const auto check_attached = [&](int index, bool as_depth) {
    const Target& target = target_at(frame, index);
    if (info(target.format).depth != as_depth)
      fail("target \"", target.name, "\" is ", info(target.format).name, ", which cannot hold ",
           as_depth ? "depth" : "colour");
    const Target& first = first_target(frame, pass);
    if (target.width != first.width || target.height != first.height || target.samples != first.samples) {
      fail("targets \"", first.name, "\" and \"", target.name, "\" differ in size or samples");
    }
  };
  for (const int index : pass.color_targets) {
    check_attached(index, false);
    if (std::ranges::count(pass.color_targets, index) > 1)
      fail("it lists target \"", frame.targets[index].name, "\" twice");
  }
  if (pass.depth_target != kNoTarget) check_attached(pass.depth_target, true);
}

void check_source(const Frame& frame, std::size_t pass, const TextureSource& source) {
  if (source.texture || source.target < 0) return;
  const Target& target = target_at(frame, source.target);
  const auto draws_it = [&](const Pass& other) { return draws_to(other, source.target); };
  if (draws_it(frame.passes[pass])) fail("it samples target \"", target.name, "\" while drawing to it");
  if (std::none_of(frame.passes.begin(), frame.passes.begin() + pass, draws_it))
    fail("it samples target \"", target.name, "\", which no earlier pass draws");
}

void check_sampler(const Sampler& sampler) {
  if (sampler.max_anisotropy < 1 || sampler.max_anisotropy > limits::kAnisotropy)
    fail("anisotropy must be from 1 to ", limits::kAnisotropy);
  if (!within(sampler.lod_bias, -16, 16)) fail("the LOD bias must be from -16 to 16");
  if (std::isnan(sampler.min_lod) || std::isnan(sampler.max_lod)) fail("a LOD clamp is not a number");
}

void check_raster(const RasterState& raster) {
  if (!std::isfinite(raster.depth_bias.slope) || !std::isfinite(raster.depth_bias.clamp))
    fail("the depth bias is not finite");
  if (!raster.viewport) return;
  const Viewport& v = *raster.viewport;
  constexpr float kBound = limits::kViewportBound;
  if (!(v.width >= 0 && v.height >= 0)) fail("the viewport's size is negative");
  if (!(v.x >= -kBound - 1 && v.y >= -kBound - 1 && v.x + v.width <= kBound && v.y + v.height <= kBound))
    fail("the viewport reaches more than ", kBound, " pixels from the origin");
  if (!within(v.min_depth, 0, v.max_depth) || !(v.max_depth <= 1))
    fail("the viewport's depths must lie from 0 to 1, the least first");
}

void check_stage(const TextureStage& stage, bool pretransformed) {
  check_sampler(stage.sampler);
  if (is_color_only(stage.alpha.op)) fail("a stage's alpha uses an operation that is for colour only");
  if (stage.texcoord_set >= limits::kTextureStages)
    fail("there are ", limits::kTextureStages, " sets of texture coordinates, counted from 0");
  if (pretransformed && stage.texcoord_source != TexcoordSource::mesh)
    fail("pre-transformed vertices cannot generate texture coordinates");
  if (stage.transform &&
      (stage.transform->count < (stage.transform->projected ? 2 : 1) || stage.transform->count > 4)) {
    fail("a texture transform keeps 1 to 4 components, and at least 2 if it is projected");
  }
}

void check_fixed_function(const Draw& draw) {
  if (!draw.mesh->positions()) fail("its mesh has no POSITION");
  if (draw.instances) fail("instance data needs a shader to read it");
  if (std::ssize(draw.stages) > limits::kTextureStages)
    fail("it has more than ", limits::kTextureStages, " texture stages");
  for (const TextureStage& stage : draw.stages) check_stage(stage, draw.pretransformed);
  if (draw.lighting && std::ssize(draw.lighting->lights) > limits::kLights)
    fail("it has more than ", limits::kLights, " lights");
  if (!within(draw.points.min_size, 0, draw.points.max_size) ||
      !(draw.points.max_size <= limits::kPointSize)) {
    fail("the limits of the point size must lie from 0 to ", limits::kPointSize, ", the least first");
  }
}

std::uint64_t primitive_bound(const Draw& draw) {
  return std::uint64_t{primitive_slots(draw)} * draw.instance_count;
}

void check_draw(const Frame& frame, std::size_t pass, const Draw& draw) {
  if (!draw.mesh) fail("it has no mesh");
  const Mesh& mesh = *draw.mesh;
  const std::uint64_t elements = mesh.indexed() ? mesh.indices().size() : mesh.vertex_count();
  const std::uint64_t end = std::uint64_t{draw.first} + (draw.count == kAllElements ? 0 : draw.count);
  if (end > elements)
    fail("its range ends at ", end, ", but the mesh has ", elements,
         mesh.indexed() ? " indices" : " vertices");
  validate_primitive_count(primitive_bound(draw));
  if (draw.query < -1 || draw.query >= std::ssize(frame.queries)) fail("there is no query ", draw.query);
  if (draw.write_mask > kAllChannels) fail("the write mask has more than four channels");
  const int depth_target = frame.passes[pass].depth_target;
  if (draw.stencil && (depth_target == kNoTarget || !info(frame.targets[depth_target].format).stencil))
    fail("stencil needs a depth target of format d24s8 or d32fs8");
  check_raster(draw.raster);

  if (draw.shader.shader) {
    check_shader_draw(draw, first_target(frame, frame.passes[pass]).samples, frame.targets);
    for (const TextureSource& source : draw.shader.textures) check_source(frame, pass, source);
    std::ranges::for_each(draw.shader.samplers, check_sampler);
  } else {
    check_fixed_function(draw);
    for (const TextureStage& stage : draw.stages) check_source(frame, pass, stage.source);
  }
}

}  // namespace

void validate_targets_and_passes(const Frame& frame) {
  if (frame.targets.empty() || std::ssize(frame.targets) > limits::kTargets)
    fail("a frame has from 1 to ", limits::kTargets, " targets");
  if (std::ssize(frame.passes) > limits::kPasses) fail("a frame has at most ", limits::kPasses, " passes");
  std::uint64_t bytes = 0, draws = 0;
  for (std::size_t t = 0; t < frame.targets.size(); ++t) {
    const Target& target = frame.targets[t];
    checking([&] { return label("target", t, target.name); },
             [&] { check_target(target, t == kPictureTarget); });
    bytes += std::uint64_t{1} * target.width * target.height * target.samples *
             std::max(4, info(target.format).bytes);
  }
  if (bytes > limits::kTargetBytes)
    fail("the targets need ", bytes >> 20, " MB, and the limit is ", limits::kTargetBytes >> 20, " MB");
  for (std::size_t p = 0; p < frame.passes.size(); ++p) {
    checking([&] { return label("pass", p, frame.passes[p].name); },
             [&] { check_pass(frame, frame.passes[p]); });
    draws += frame.passes[p].draws.size();
  }
  if (draws > limits::kDraws) fail("a frame has at most ", limits::kDraws, " draws");
}

void validate_draw(const Frame& frame, std::size_t pass, std::size_t draw) {
  const Draw& checked = frame.passes[pass].draws[draw];
  checking(
      [&] {
        return concat(label("pass", pass, frame.passes[pass].name), ", ", label("draw", draw, checked.name));
      },
      [&] { check_draw(frame, pass, checked); });
}

void validate_primitive_count(std::uint64_t count) {
  if (count > limits::kPrimitives)
    fail("there are ", count, " primitives, and the limit is ", limits::kPrimitives);
}

void validate(const Frame& frame) {
  validate_targets_and_passes(frame);
  std::uint64_t primitives = 0;
  for (std::size_t p = 0; p < frame.passes.size(); ++p) {
    for (std::size_t d = 0; d < frame.passes[p].draws.size(); ++d) {
      validate_draw(frame, p, d);
      primitives += primitive_bound(frame.passes[p].draws[d]);
    }
  }
  validate_primitive_count(primitives);
}

}  // namespace topleft
