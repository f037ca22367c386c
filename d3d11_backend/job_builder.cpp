#include "d3d11_backend/job_builder.h"

#include <algorithm>

#include "d3d11_backend/fixed_function.h"
#include "d3d11_backend/index_list.h"
#include "rasterizer/frame/topology.h"

namespace topleft::d3d11 {
namespace {

void set_states(const Draw& draw, const Target& target, const Viewports& viewports, DrawCall& call) {
  const RasterState& raster = draw.raster;
  call.viewport = viewports.given;
  call.scissor = drawable_rect(draw, target);
  // OpenGL ignores the sample mask of a target that has one sample.
  if (call.scissor.empty() || (target.samples == 1 && (draw.sample_mask & 1) == 0)) call.scissor = {};
  call.rasterizer.depth_clip = viewports.depth_clip;
  if (corner_count(draw.topology) == 3) {
    call.rasterizer = {raster.cull, raster.fill, raster.front_ccw, viewports.depth_clip, raster.depth_bias};
  }
  call.depth_stencil = {draw.depth, draw.stencil};
  call.blend = {draw.blend, draw.write_mask,
                draw.shader.shader ? draw.shader.shader->target_mask : std::uint8_t{1},
                draw.alpha_to_coverage && target.samples > 1, draw.sample_mask};
  call.query = draw.query;
}

// Where a device stores a format with more or other channels, the border must still read as the format would.
void fit_border(Color& border, Format format) {
  if (format == Format::l8) border.a = 1;
  if (format == Format::a8) border.r = border.a;  // Wine keeps it in red, which Direct3D ignores
}

Image depth_image(const Target& target, const JobTarget& sent, const Bytes& bytes) {
  Image image(target.width, target.height, target.format);
  std::vector<Color> row(target.width);
  const std::size_t stencil_byte = target.format == Format::d24s8 ? 3 : 4;
  for (int y = 0; y < target.height; ++y) {
    decode_row(sent.read_format, &bytes[std::size_t{sent.read_pitch} * y], row);
    encode_row(target.format, row, image.pixel(0, y));
    for (int x = 0; sent.read_format == Format::rg32f && x < target.width; ++x) {
      image.pixel(x, y)[stencil_byte] = static_cast<std::uint8_t>(row[x].g);
    }
  }
  return image;
}

}  // namespace

Job JobBuilder::build(const Frame& frame) {
  frame_ = &frame;
  job_ = {.queries = static_cast<std::uint32_t>(frame.queries.size())};
  last_constants_.clear();
  query_corrections_.assign(frame.queries.size(), {});
  resources_.begin(job_);
  programs_.begin(job_);

  for (const Target& target : frame.targets) job_.targets.push_back(job_target(target));
  job_.targets[kPictureTarget].read_back = true;
  targets_ = job_.targets;
  for (const Pass& pass : frame.passes) {
    JobPass& out = job_.passes.emplace_back(JobPass{pass.color_targets, pass.depth_target, pass.clear_color,
                                                    pass.clear_depth, pass.clear_stencil});
    out.draws.reserve(pass.draws.size());
    for (const Draw& draw : pass.draws) {
      try {
        add_draw(draw, first_target(frame, pass), out);
      } catch (const Error& error) {
        fail("pass ", &pass - frame.passes.data(), ", draw ", &draw - pass.draws.data(),
             draw.name.empty() ? "" : " (" + draw.name + ")", ": ", error.what());
      }
    }
  }
  return std::move(job_);
}

JobTarget JobBuilder::job_target(const Target& target) {
  const FormatInfo& format = info(target.format);
  if ((support(target.format).sample_counts & target.samples) == 0) {
    fail("target '", target.name, "': ", device_.name, " cannot draw to ", format.name, " with ",
         target.samples, target.samples == 1 ? " sample" : " samples");
  }
  const Format read_format = format.stencil ? Format::rg32f : format.depth ? Format::r32f : target.format;
  // Wine's own compiler would refuse the depth reader.
  const ShaderCompiler compiler = device_.wine.empty() ? programs_.compiler() : ShaderCompiler::builtin;
  return {target.format,
          target.width,
          target.height,
          target.samples,
          target.read_back,
          read_format,
          static_cast<std::uint32_t>(row_bytes(read_format, target.width)),
          format.depth && (target.read_back || target.samples > 1)
              ? programs_.depth_reader(target.samples > 1, format.stencil, compiler)
              : 0};
}

void JobBuilder::add_draw(const Draw& draw, const Target& target, JobPass& pass) {
  if (element_count(draw) == 0 || draw.instance_count == 0) return;
  const std::shared_ptr<const Shader>& user = draw.shader.shader;
  const Shader& shader = user ? *user : programs_.fixed_shader();
  const Viewports viewports = choose_viewports(draw, target, device_);
  const LinkedProgram& program =
      user ? programs_.user(user, viewports.shader_clamp)
           : programs_.fixed(fixed_constants(kSwitches, *frame_, draw, viewports), viewports.shader_clamp);
  check_shader(shader, program.linkage, target);

  DrawCall call{.program = program.id};
  set_states(draw, target, viewports, call);
  set_geometry(draw, shader, program.linkage, call);
  set_textures(draw, shader, program.linkage, call);
  for (const std::uint32_t index : program.linkage.buffers) {
    const ShaderBuffer& buffer = shader.buffers[index];
    Words words = user ? draw.shader.buffers[index]
                       : fixed_constants(static_cast<FixedBuffer>(buffer.slot), *frame_, draw, viewports);
    words.resize(buffer.words);
    call.constants.push_back(add_constants(call.constants.size(), std::move(words)));
  }

  if (call.count == 0 || call.instance_count == 0) return;
  // Quads use up instancing, so a draw's own instances become draws.
  for (std::uint32_t i = 1; has_point_quads(draw) && i < draw.instance_count; ++i) pass.draws.push_back(call);
  pass.draws.push_back(std::move(call));
}

void JobBuilder::check_shader(const Shader& shader, const dxbc::Linkage& linkage,
                              const Target& target) const {
  if (device_.wine.empty()) return;
  constexpr std::size_t kWineStreams = 16;
  if (linkage.inputs.size() > kWineStreams)
    fail("Wine cannot feed a shader more than ", kWineStreams, " inputs");
  for (const std::uint32_t index : linkage.varyings) {
    const Varying& varying = shader.varyings[index];
    if (varying.centroid && target.samples > 1 && device_.route == "wine-opengl") {
      fail("Wine over OpenGL lacks centroid interpolation, which ", varying.name, " asks for");
    }
  }
}

void JobBuilder::set_geometry(const Draw& draw, const Shader& shader, const dxbc::Linkage& linkage,
                              DrawCall& call) {
  const bool quads = has_point_quads(draw), indexed = draw.mesh->indexed();
  for (const std::uint32_t index : linkage.inputs) {
    const ShaderInput& input = shader.inputs[index];
    const bool per_instance = draw.shader.shader && draw.instances && draw.instances->find(input.semantic);
    const std::shared_ptr<const Mesh>& mesh = per_instance ? draw.instances : draw.mesh;
    const Attribute& attribute =
        draw.shader.shader ? *mesh->find(input.semantic) : fixed_attribute(draw, input);
    call.streams.push_back(
        {quads && indexed ? resources_.gathered(draw, attribute).id : resources_.vertices(mesh, attribute),
         static_cast<std::uint8_t>(attribute.components), attribute.integer, per_instance || quads});
  }

  const std::uint32_t vertices = element_count(draw) - count_cuts(draw);
  std::uint64_t sent_vertices = vertices, extra_primitives = 0;
  call.topology = draw.topology == Topology::triangle_fan ? Topology::triangle_list : draw.topology;
  call.instance_count = draw.instance_count;
  if (quads) {
    call.topology = Topology::triangle_strip;
    call.count = 4;
    call.first_instance = indexed ? 0 : draw.first;
    call.instance_count = vertices;
    sent_vertices = std::uint64_t{vertices} * 4;
    extra_primitives = vertices;
  } else if (needs_index_list(draw)) {
    const ResourceCache::Derived& list =
        resources_.index_list(draw, draw.shader.shader && shader.reads_vertex_id);
    call.indices = list.id;
    call.count = list.count;
    call.base_vertex = list.base_vertex;
    sent_vertices = list.count - list.cuts;
  } else {
    call.indices = indexed ? resources_.indices(draw.mesh) : 0;
    call.first = draw.first;
    call.count = element_count(draw);
    call.base_vertex = indexed ? draw.base_vertex : 0;
  }
  if (draw.query >= 0) {
    query_corrections_[draw.query].vertices += (vertices - sent_vertices) * draw.instance_count;
    query_corrections_[draw.query].primitives -= extra_primitives * draw.instance_count;
  }
}

void JobBuilder::set_textures(const Draw& draw, const Shader& shader, const dxbc::Linkage& linkage,
                              DrawCall& call) {
  const bool user = draw.shader.shader != nullptr;
  const TextureStage no_stage;
  const auto stage = [&](const ShaderResource& resource) -> const TextureStage& {
    return stage_of(resource) < draw.stages.size() ? draw.stages[stage_of(resource)] : no_stage;
  };
  for (const std::uint32_t index : linkage.samplers) {
    const ShaderSampler& sampler = shader.samplers[index];
    call.samplers.push_back(
        {user ? draw.shader.samplers[index] : stage(sampler).sampler, sampler.comparison});
  }
  for (const std::uint32_t index : linkage.textures) {
    const ShaderTexture& declared = shader.textures[index];
    const TextureSource& source = user ? draw.shader.textures[index] : stage(declared).source;
    TextureView& view = call.textures.emplace_back();
    if (!source.bound() || declared.cube != (source.texture && source.texture->is_cube())) continue;

    const FormatInfo& format = info(format_of(*frame_, source));
    if (source.texture && !support(format.format).texture)
      fail(device_.name, " cannot sample ", format.name, " textures");
    view = source.texture ? TextureView{.texture = resources_.texture(source.texture)}
                          : TextureView{.target = source.target};
    for (const int sampler : declared.samplers) {
      if (!std::ranges::binary_search(linkage.samplers, sampler)) continue;
      fit_border(call.samplers[dxbc::register_of(linkage.samplers, sampler)].sampler.border, format.format);
      if (shader.samplers[sampler].comparison && !format.depth && device_.route == "wine-opengl") {
        fail("Wine over OpenGL compares only with depth formats, and '", declared.name, "' is ", format.name);
      }
    }
  }
}

// Neighbouring draws mostly share their lights and stages, which then travel and are bound once.
std::uint32_t JobBuilder::add_constants(std::size_t place, Words words) {
  const bool known = place < last_constants_.size();
  if (known && job_.constants[last_constants_[place]] == words) return last_constants_[place];
  if (!known) last_constants_.emplace_back();
  job_.constants.push_back(std::move(words));
  return last_constants_[place] = static_cast<std::uint32_t>(job_.constants.size() - 1);
}

Rendering JobBuilder::finish(const Frame& frame, Reply reply) const {
  Rendering result{std::vector<Image>(frame.targets.size()), std::move(reply.queries)};
  for (std::size_t i = 0; i < frame.targets.size(); ++i) {
    const Target& target = frame.targets[i];
    Image& image = result.targets[i];
    if (!targets_[i].read_back) continue;
    if (info(target.format).depth) {
      image = depth_image(target, targets_[i], reply.targets[i]);
    } else {
      image.width = target.width;
      image.height = target.height;
      image.format = target.format;
      image.bytes = std::move(reply.targets[i]);
    }
  }
  for (std::size_t i = 0; i < result.queries.size(); ++i) {
    result.queries[i].vertices += query_corrections_[i].vertices;
    result.queries[i].primitives += query_corrections_[i].primitives;
  }
  return result;
}

}  // namespace topleft::d3d11
