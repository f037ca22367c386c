// Requests and replies as bytes, for the pipes between topleft and its worker.
#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <string_view>

#include "d3d11_backend/job.h"

// Lists a type's members for cereal.
#define TOPLEFT_WIRE(Type, ...)               \
  template <class Archive>                    \
  void serialize(Archive& archive, Type& v) { \
    archive(__VA_ARGS__);                     \
  }

namespace topleft {

TOPLEFT_WIRE(Color, v.r, v.g, v.b, v.a)
TOPLEFT_WIRE(Rect, v.left, v.top, v.right, v.bottom)
TOPLEFT_WIRE(Viewport, v.x, v.y, v.width, v.height, v.min_depth, v.max_depth)
TOPLEFT_WIRE(DepthBias, v.constant, v.slope, v.clamp)
TOPLEFT_WIRE(DepthState, v.test, v.write, v.compare)
TOPLEFT_WIRE(StencilFace, v.compare, v.fail, v.depth_fail, v.pass)
TOPLEFT_WIRE(StencilState, v.reference, v.read_mask, v.write_mask, v.front, v.back)
TOPLEFT_WIRE(BlendEquation, v.src, v.dst, v.op)
TOPLEFT_WIRE(BlendState, v.color, v.alpha, v.constant)
TOPLEFT_WIRE(Sampler, v.min, v.mag, v.mip, v.address_u, v.address_v, v.compare, v.max_anisotropy, v.lod_bias,
             v.min_lod, v.max_lod, v.border)
TOPLEFT_WIRE(QueryResult, v.samples_passed, v.vertices, v.primitives, v.rasterized_primitives,
             v.shaded_pixels)

namespace d3d11 {

// The worker's first words. Change the number whenever a type below changes.
inline constexpr std::string_view kGreeting = "topleft worker 2\n";

TOPLEFT_WIRE(FormatSupport, v.format, v.texture, v.target, v.sample_counts)
TOPLEFT_WIRE(DeviceInfo, v.name, v.driver, v.route, v.wine, v.hardware, v.formats)
TOPLEFT_WIRE(WindowSettings, v.title, v.vsync, v.full_screen)
TOPLEFT_WIRE(WindowEvent, v.kind, v.key, v.button, v.x, v.y, v.wheel, v.shift, v.control)
TOPLEFT_WIRE(WindowInput, v.width, v.height, v.events)
TOPLEFT_WIRE(BufferUpload, v.id, v.indices, v.offset, v.bytes)
TOPLEFT_WIRE(TextureRegion, v.face, v.level, v.rect, v.pitch, v.bytes)
TOPLEFT_WIRE(TextureUpload, v.id, v.format, v.width, v.height, v.levels, v.faces, v.regions)
TOPLEFT_WIRE(Semantic, v.name, v.index)
TOPLEFT_WIRE(NamedText, v.name, v.text)
TOPLEFT_WIRE(ProgramUpload, v.id, v.inputs, v.vertex_code, v.pixel_code, v.source, v.source_name,
             v.vertex_entry, v.pixel_entry, v.includes, v.defines, v.buffer_names, v.texture_names,
             v.sampler_names)
TOPLEFT_WIRE(VertexStream, v.buffer, v.components, v.integer, v.per_instance)
TOPLEFT_WIRE(TextureView, v.texture, v.target)
TOPLEFT_WIRE(SamplerDesc, v.sampler, v.comparison)
TOPLEFT_WIRE(RasterizerDesc, v.cull, v.fill, v.front_ccw, v.depth_clip, v.bias)
TOPLEFT_WIRE(DepthStencilDesc, v.depth, v.stencil)
TOPLEFT_WIRE(BlendDesc, v.blend, v.write_mask, v.written_targets, v.alpha_to_coverage, v.sample_mask)
TOPLEFT_WIRE(DrawCall, v.program, v.streams, v.indices, v.topology, v.first, v.count, v.first_instance,
             v.instance_count, v.base_vertex, v.constants, v.textures, v.samplers, v.viewport, v.scissor,
             v.rasterizer, v.depth_stencil, v.blend, v.query)
TOPLEFT_WIRE(JobPass, v.color_targets, v.depth_target, v.clear_color, v.clear_depth, v.clear_stencil, v.draws)
TOPLEFT_WIRE(JobTarget, v.format, v.width, v.height, v.samples, v.read_back, v.read_format, v.read_pitch,
             v.depth_reader)
TOPLEFT_WIRE(Job, v.from_scratch, v.released, v.buffers, v.textures, v.programs, v.constants, v.targets,
             v.passes, v.queries, v.presented_target, v.window)
TOPLEFT_WIRE(Request, v.kind, v.adapter, v.debug, v.job)
TOPLEFT_WIRE(Reply, v.status, v.error, v.messages, v.devices, v.targets, v.queries, v.window)

}  // namespace d3d11
}  // namespace topleft

#undef TOPLEFT_WIRE
