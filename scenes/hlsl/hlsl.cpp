#include "scenes/hlsl/hlsl.h"

#include "scenes/hlsl/glslang.h"
#include "scenes/hlsl/source.h"

namespace topleft {

std::shared_ptr<const Shader> load_shader(const Path& file, const HlslOptions& options,
                                          std::vector<Path>* files_read) {
  if (extension_of(file) == ".spv") {
    if (files_read != nullptr) files_read->push_back(file);
    return load_spirv_shader(file, file, options);
  }
  HlslSource source = hlsl::read_source(file, files_read);
  source.defines = options.defines;
  return compile_hlsl(source, options.vertex_entry, options.pixel_entry);
}

std::shared_ptr<const Shader> load_spirv_shader(const Path& vertex, const Path& pixel,
                                                const HlslOptions& options) {
  return make_shader({.name = vertex == pixel ? to_utf8(vertex) : to_utf8(vertex) + " and " + to_utf8(pixel),
                      .vertex_spirv = hlsl::read_spirv(vertex),
                      .pixel_spirv = hlsl::read_spirv(pixel),
                      .vertex_entry = options.vertex_entry,
                      .pixel_entry = options.pixel_entry});
}

std::shared_ptr<const Shader> compile_hlsl(const HlslSource& source, const std::string& vertex_entry,
                                           const std::string& pixel_entry) {
  const hlsl::MendedSource mended(source, {vertex_entry, pixel_entry});
  return make_shader({.name = source.file.name,
                      .vertex_spirv = hlsl::compile_stage(mended, hlsl::Stage::vertex, vertex_entry),
                      .pixel_spirv = hlsl::compile_stage(mended, hlsl::Stage::pixel, pixel_entry),
                      .vertex_entry = vertex_entry,
                      .pixel_entry = pixel_entry,
                      .hlsl = source});
}

}  // namespace topleft
