// A draw's shader: where its code comes from, and what is bound to it.
#include "rasterizer/shader/shader.h"
#include "scenes/format/constants.h"
#include "scenes/format/draws.h"
#include "scenes/hlsl/hlsl.h"
#include "scenes/json/output.h"

namespace topleft::format {
namespace {

// A string, or a list of lines.
std::string read_lines(Value value) {
  if (!value.is(Kind::array)) return std::string(value.string());
  std::string text;
  for (const Value line : value.items()) text.append(line.string()).push_back('\n');
  return text;
}

std::string define_text(Value value) {
  if (value.is(Kind::string)) return std::string(value.string());
  if (value.is(Kind::boolean)) return value.boolean() ? "1" : "0";
  return json::Output(value.number()).text();
}

void for_members(Value object, const std::function<void(std::string_view, Value)>& action) {
  if (!object) return;
  for (const Member member : object.members()) member.value.blame([&] { action(member.key, member.value); });
}

// The keys of a shader that say what its code is.
class ShaderCode {
 public:
  ShaderCode(Object& object, Reader& reader)
      : code_(one_of(object, kKinds)),
        ps_file_(object["ps_file"]),
        ps_spirv_(object["ps_spirv"]),
        includes_(object["includes"]) {
    reader.read(object["vs"], options_.vertex_entry);
    reader.read(object["ps"], options_.pixel_entry);
    for_members(object["defines"], [&](std::string_view name, Value value) {
      options_.defines.push_back({std::string(name), define_text(value)});
    });
  }

  void check(const Object& object) const {
    object.require(code_.value, "file");
    if (code_.index == kVsFile) object.require(ps_file_, "ps_file");
    if (code_.index == kVsSpirv) object.require(ps_spirv_, "ps_spirv");
    if (ps_file_ && code_.index != kVsFile) ps_file_.fail("needs \"vs_file\" beside it");
    if (ps_spirv_ && code_.index != kVsSpirv) ps_spirv_.fail("needs \"vs_spirv\" beside it");
    if (includes_ && code_.index != kSource) includes_.fail("needs \"source\" beside it");
  }

  // Equal for equal code.
  std::string identity() const {
    std::string text(1, static_cast<char>(code_.index));
    const auto add = [&](std::string_view part) { text.append(part).push_back('\0'); };
    add(options_.vertex_entry);
    add(options_.pixel_entry);
    for (const Value part : {code_.value, ps_file_, ps_spirv_}) add(part ? read_lines(part) : "");
    for (const ShaderDefine& define : options_.defines) add(define.name + '=' + define.value);
    for (const ShaderFile& include : includes()) add(include.name + '\n' + include.text);
    return text;
  }

  std::shared_ptr<const Shader> make(const Loading& loading) const {
    std::shared_ptr<const Shader> shader = load(loading);
    const std::size_t words = shader->desc.vertex_spirv.size() + shader->desc.pixel_spirv.size();
    // The SPIR-V holds the source, which is kept too; each instruction also has a step in a plan.
    loading.budget.spend(code_.value,
                         8 * words + 2 * sizeof(shader::Instruction) *
                                         (shader->vertex.code.size() + shader->pixel.code.size()));
    return shader;
  }

 private:
  enum CodeKind : std::size_t { kFile, kSource, kVsFile, kVsSpirv };
  static constexpr const char* kKinds[] = {"file", "source", "vs_file", "vs_spirv"};

  std::shared_ptr<const Shader> load(const Loading& loading) const {
    const Value value = code_.value;
    return value.blame([&] {
      switch (code_.index) {
        case kFile: return load_shader(loading.file(value), options_, &loading.files);
        case kSource:
          return compile_hlsl({{"source", read_lines(value)}, includes(), options_.defines},
                              options_.vertex_entry, options_.pixel_entry);
        case kVsFile: {
          const Path vertex = loading.file(value);
          return load_spirv_shader(vertex, loading.file(ps_file_), options_);
        }
        default:
          return make_shader({"spirv", words_of(value, read_bytes(value)),
                              words_of(ps_spirv_, read_bytes(ps_spirv_)), options_.vertex_entry,
                              options_.pixel_entry});
      }
    });
  }

  std::vector<ShaderFile> includes() const {
    std::vector<ShaderFile> files;
    for_members(includes_, [&](std::string_view name, Value text) {
      files.push_back({std::string(name), read_lines(text)});
    });
    return files;
  }

  Alternative code_;
  Value ps_file_, ps_spirv_, includes_;
  HlslOptions options_;
};

bool names_buffer(const Draw& draw, std::string_view name) {
  if (declares_constant(draw, name)) return false;
  for (const ShaderBuffer& buffer : draw.shader.shader->buffers) {
    if (buffer.name == name) return true;
  }
  return name.size() > 1 && name[0] == 'b' &&
         name.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

}  // namespace

void DrawReader::read_shader(Value value, Extent target, Draw& draw) {
  Object object(value);
  const ShaderCode code(object, reader_);
  const Value constants = object["constants"], buffers = object["buffers"];
  const Value textures = object["textures"], samplers = object["samplers"];
  object.finish();
  code.check(object);
  ShaderBinding& binding = draw.shader;
  binding =
      bind(resources_.shader(code.identity(), [&](const Loading& loading) { return code.make(loading); }));

  // Whole buffers come first, so that named constants land on top of them.
  for_members(buffers, [&](std::string_view name, Value words) { read_buffer(name, words, binding); });
  for_members(constants, [&](std::string_view name, Value words) {
    if (names_buffer(draw, name)) read_buffer(name, words, binding);
  });
  for_members(constants, [&](std::string_view name, Value constant) {
    if (!names_buffer(draw, name)) read_constant(name, constant, target, reader_, draw);
  });

  for_members(textures,
              [&](std::string_view name, Value texture) { read_shader_texture(name, texture, binding); });
  for_members(samplers, [&](std::string_view name, Value keys) {
    Object sampler_keys(keys);
    Sampler sampler;
    reader_.read_sampler(sampler_keys, sampler);
    sampler_keys.finish();
    set_sampler(binding, name, sampler);
  });
}

void DrawReader::read_buffer(std::string_view name, Value value, ShaderBinding& binding) {
  std::vector<std::uint32_t> words;
  if (value.is(Kind::array)) {
    append_words(value, reader_, words);
  } else {
    Object object(value);
    const Alternative data = one_of(object, kRawDataKeys);
    object.finish();
    object.require(data.value, "words");
    if (data.index == kWords) append_words(data.value, reader_, words);
    if (data.index == kBytes) words = words_of(data.value, read_bytes(data.value));
    if (data.index == kBinary) return set_buffer(binding, name, resources_.words_of_file(data.value));
  }
  set_buffer(binding, name, words);
}

void DrawReader::read_shader_texture(std::string_view name, Value value, ShaderBinding& binding) {
  if (value.is(Kind::string)) return set_texture(binding, name, read_source(value));
  Object object(value);
  const Value texture = object["texture"];
  Sampler sampler;
  reader_.read_sampler(object, sampler);
  object.finish();
  object.require(texture, "texture");
  // A texture that sets nothing must not undo what another set on a sampler that they share.
  const bool sets_sampler = value.members().size() > 1;
  set_texture(binding, name, read_source(texture), sets_sampler ? std::optional(sampler) : std::nullopt);
}

}  // namespace topleft::format
