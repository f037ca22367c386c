#include "rasterizer/schedule/prepared_draw.h"

#include <algorithm>
#include <cmath>

#include "rasterizer/frame/topology.h"
#include "rasterizer/schedule/tiles.h"
#include "rasterizer/shader/shader.h"
#include "rasterizer/transformed.h"

namespace topleft {
namespace {

ViewportTransform viewport_transform(const Draw& draw, const Target& target, bool pretransformed) {
  const Viewport v = viewport_of(draw, target);
  const float shift = draw.raster.pixel_center == PixelCenter::d3d9 ? 0.5f : 0;
  ViewportTransform t{1, shift, 1, shift, 1, 0};
  if (!pretransformed) {
    t = {v.width / 2,
         v.x + v.width / 2 + shift,
         -v.height / 2,
         v.y + v.height / 2 + shift,
         v.max_depth - v.min_depth,
         v.min_depth};
  }
  const auto bound = [](int side, float scale, float offset, float direction) {
    const int centre = side / 2;
    return (static_cast<float>(centre) - offset) / scale + direction * kGuardBand / std::abs(scale);
  };
  t.min_x = bound(target.width, t.scale_x, t.offset_x, -1);
  t.max_x = bound(target.width, t.scale_x, t.offset_x, 1);
  t.min_y = bound(target.height, t.scale_y, t.offset_y, -1);
  t.max_y = bound(target.height, t.scale_y, t.offset_y, 1);
  return t;
}

bool uses(const StageFunction& function, StageSource source) {
  return function.arg0.source == source || function.arg1.source == source || function.arg2.source == source;
}

bool fits_fixed_point(const Frame& frame, const TextureStage& stage) {
  if (stage.color.op == StageOp::dot_product3 || stage.alpha.op == StageOp::dot_product3 ||
      is_bump(stage.color.op))
    return false;
  if (!stage.source.bound()) return true;
  const FormatInfo& format =
      info(stage.source.texture ? stage.source.texture->format() : frame.targets[stage.source.target].format);
  return !format.floating && !format.depth;
}

void prepare_fixed_function(const Frame& frame, const Pass& pass, PreparedDraw& p) {
  const Draw& draw = *p.draw;
  const bool lit = draw.lighting && !draw.pretransformed;
  bool specular_read = draw.specular;
  const Format format = first_target(frame, pass).format;
  p.fixed_point = format == Format::rgba8 || format == Format::bgra8;
  for (const TextureStage& stage : draw.stages) {
    p.fixed_point = p.fixed_point && fits_fixed_point(frame, stage);
    specular_read |= uses(stage.color, StageSource::specular) || uses(stage.alpha, StageSource::specular);
  }
  p.first_stage = draw.stages.empty() ? nullptr : draw.stages.data();
  p.has_diffuse = lit || draw.mesh->colors(0);
  p.has_specular = specular_read && (lit || draw.mesh->colors(1));
  p.has_vertex_fog = draw.fog && (!draw.fog->per_pixel || draw.fog->mode == FogMode::specular_alpha);
  p.varying_count = static_cast<std::uint8_t>(kTexcoordVarying + draw.stages.size());
  if (!draw.pretransformed) p.clip_from_object = draw.world * draw.view * draw.projection;
}

void prepare_tests(const Frame& frame, const Pass& pass, bool skip_hidden_work, PreparedDraw& p) {
  const Draw& draw = *p.draw;
  const Shader* shader = draw.shader.shader.get();
  const int samples = first_target(frame, pass).samples;
  const bool has_depth = pass.depth_target != kNoTarget;
  p.sample_mask = draw.sample_mask & ((1u << samples) - 1);
  p.depth_compare = draw.depth.compare;
  p.depth_test = has_depth && draw.depth.test;
  p.depth_write = p.depth_test && draw.depth.write;
  p.stencil = has_depth && draw.stencil && info(frame.targets[pass.depth_target].format).stencil;
  p.depth_biased =
      p.corners == 3 && (draw.raster.depth_bias.constant != 0 || draw.raster.depth_bias.slope != 0);

  const bool discards =
      (shader ? shader->discards : draw.alpha_test.has_value()) || (draw.alpha_to_coverage && samples > 1);
  // A centroid follows the coverage before any test.
  const bool centroid = shader && samples > 1 && std::ranges::any_of(shader->varyings, &Varying::centroid);
  if (!skip_hidden_work || centroid || (shader && shader->writes_depth)) {
    p.test_time = TestTime::late;
  } else if (discards) {
    // With these, the writes that are still to come could let a rejected pixel pass.
    const bool reversible = p.depth_write && p.depth_compare == Compare::not_equal;
    p.test_time = p.stencil || reversible ? TestTime::late : TestTime::late_with_reject;
  }

  const unsigned attached = (1u << pass.color_targets.size()) - 1;
  const unsigned written = draw.write_mask == 0 ? 0 : (shader ? shader->target_mask : 1) & attached;
  p.shades = written != 0 || p.test_time != TestTime::early;
  p.opaque =
      p.test_time == TestTime::early && written == attached && draw.write_mask == kAllChannels && !draw.blend;
}

}  // namespace

PreparedDraw prepare_draw(const Frame& frame, const Pass& pass, std::uint32_t index, bool skip_hidden_work) {
  const Draw& draw = pass.draws[index];
  const Target& target = first_target(frame, pass);
  const Viewport viewport = viewport_of(draw, target);
  PreparedDraw p{.draw = &draw,
                 .rect = drawable_rect(draw, target),
                 .index = index,
                 .query = draw.query,
                 .min_depth = std::abs(viewport.min_depth),
                 .max_depth = std::abs(viewport.max_depth)};  // no -0
  p.corners = static_cast<std::uint8_t>(corner_count(draw.topology));
  p.makes_lines = p.corners == 2 || (p.corners == 3 && draw.raster.fill == Fill::wireframe);
  p.slots = primitive_slots(draw);
  p.pretransformed = draw.pretransformed && !draw.shader.shader;
  p.viewport = viewport_transform(draw, target, p.pretransformed);
  prepare_tests(frame, pass, skip_hidden_work, p);
  if (draw.shader.shader) {
    p.varying_count = static_cast<std::uint8_t>(draw.shader.shader->varyings.size());
    p.uniform_words = draw.shader.shader->uniform_words;
  } else {
    prepare_fixed_function(frame, pass, p);
  }
  return p;
}

int texcoord_components(const TextureStage& stage) {
  if (stage.transform && stage.transform->projected) return 4;
  return stage.source.texture && stage.source.texture->is_cube() ? 3 : 2;
}

bool outside_frustum(const PreparedDraw& prepared) {
  const Draw& draw = *prepared.draw;
  if (draw.shader.shader || draw.pretransformed || prepared.corners != 3 ||
      draw.mesh->positions()->components > 3)
    return false;
  // An index out of range reads a vertex of zeros, which the bounds do not hold.
  const Mesh& mesh = *draw.mesh;
  if (mesh.indexed() &&
      (draw.base_vertex < 0 || std::uint64_t{mesh.max_index()} + draw.base_vertex >= mesh.vertex_count()))
    return false;

  const Bounds& bounds = mesh.bounds();
  const float low[4] = {bounds.min.x, bounds.min.y, bounds.min.z, 1},
              high[4] = {bounds.max.x, bounds.max.y, bounds.max.z, 1};
  // Whether a * clip[axis] + b * clip.w is negative all over the bounds, by more than rounding could undo.
  const auto beyond = [&](int axis, float a, float b) {
    float most = 0, size = 0;
    for (int i = 0; i < 4; ++i) {
      const float along = a * prepared.clip_from_object(i, axis),
                  across = b * prepared.clip_from_object(i, 3);
      most += std::max((along + across) * low[i], (along + across) * high[i]);
      size += (std::abs(along) + std::abs(across)) * std::max(-low[i], high[i]);
    }
    return most < -1e-5f * size;
  };
  const ViewportTransform& v = prepared.viewport;
  const Rect& r = prepared.rect;
  constexpr float kMargin = 1;  // pixels, for snapping and wireframe
  return beyond(0, v.scale_x, v.offset_x - r.left + kMargin) ||
         beyond(0, -v.scale_x, r.right + kMargin - v.offset_x) ||
         beyond(1, v.scale_y, v.offset_y - r.top + kMargin) ||
         beyond(1, -v.scale_y, r.bottom + kMargin - v.offset_y) ||
         (draw.raster.depth_clip && (beyond(2, 1, 0) || beyond(2, -1, 1)));
}

std::uint64_t sampled_targets(const Draw& draw) {
  std::uint64_t targets = 0;
  const auto note = [&](const TextureSource& source) {
    if (!source.texture && source.target >= 0) targets |= std::uint64_t{1} << source.target;
  };
  if (draw.shader.shader) {
    std::ranges::for_each(draw.shader.textures, note);
  } else {
    for (const TextureStage& stage : draw.stages) note(stage.source);
  }
  return targets;
}

}  // namespace topleft
