// Gives a shader its constants, textures and samplers by name, and checks that a draw gives it all it reads.
#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <functional>

#include "rasterizer/frame/error.h"
#include "rasterizer/frame/float_mode.h"
#include "rasterizer/frame/limits.h"
#include "rasterizer/shader/shader.h"

namespace topleft {
namespace {

template <class Item, class Name>
std::string listed(const std::vector<Item>& items, const Name& name_of) {
  std::string text;
  for (const Item& item : items) text += (text.empty() ? "" : ", ") + std::invoke(name_of, item);
  return text.empty() ? "none" : text;
}

const Shader& shader_of(const ShaderBinding& binding) {
  const Shader* shader = binding.shader.get();
  if (shader == nullptr) fail("the binding has no shader");
  if (binding.buffers.size() != shader->buffers.size() ||
      binding.textures.size() != shader->textures.size() ||
      binding.samplers.size() != shader->samplers.size()) {
    fail(shader->desc.name, ": the binding's lists are not as long as the shader's; make it with bind()");
  }
  return *shader;
}

template <class Resource>
std::size_t index_in(const Shader& shader, const std::vector<Resource>& list, std::string_view name,
                     char letter, const char* kind) {
  const auto register_of = [&](const Resource& resource) { return letter + std::to_string(resource.slot); };
  auto found = std::ranges::find(list, name, &Resource::name);
  if (found == list.end()) found = std::ranges::find(list, name, register_of);
  if (found != list.end()) return found - list.begin();
  fail(shader.desc.name, " has no ", kind, " \"", name, "\"; it declares ",
       listed(list, [&](const Resource& resource) {
         return concat(resource.name, " (", register_of(resource), ')');
       }));
}

// A constant, or an element of one.
struct Part {
  const ShaderConstant* constant = nullptr;
  std::size_t indexed = 0;  // how many of its dimensions have been chosen
  std::uint32_t word = 0;
};

template <class Visit>
void for_each_scalar(const Part& part, const Visit& visit) {
  const ShaderConstant& constant = *part.constant;
  if (part.indexed < constant.dimensions.size()) {
    const auto [count, stride] = constant.dimensions[part.indexed];
    for (std::uint32_t i = 0; i < count; ++i)
      for_each_scalar({&constant, part.indexed + 1, part.word + i * stride}, visit);
  } else if (!constant.members.empty()) {
    for (const ShaderConstant& member : constant.members)
      for_each_scalar({&member, 0, part.word + member.offset}, visit);
  } else {
    for (std::uint32_t row = 0; row < constant.rows; ++row) {
      for (std::uint32_t column = 0; column < constant.columns; ++column) {
        visit(ScalarPlace{part.word + row * constant.row_stride + column * constant.column_stride,
                          constant.type});
      }
    }
  }
}

std::size_t scalar_count(const Part& part) {
  std::size_t count = 0;
  for_each_scalar(part, [&](ScalarPlace) { ++count; });
  return count;
}

std::string_view take_identifier(std::string_view& path) {
  const std::string_view identifier = path.substr(0, path.find_first_of(".["));
  path.remove_prefix(identifier.size());
  return identifier;
}

// Follows the ".member" and "[index]" steps of `path`, which is the end of `name`.
Part follow(Part part, std::string_view path, std::string_view name) {
  while (!path.empty()) {
    const ShaderConstant& constant = *part.constant;
    const std::string_view whole = name.substr(0, name.size() - path.size());
    const bool array = part.indexed < constant.dimensions.size();
    if (path[0] == '.' && !array) {
      path.remove_prefix(1);
      const std::string_view wanted = take_identifier(path);
      const auto member = std::ranges::find(constant.members, wanted, &ShaderConstant::name);
      if (member == constant.members.end()) {
        fail('"', whole, "\" has no member \"", wanted, "\"; it has ",
             listed(constant.members, &ShaderConstant::name));
      }
      part = {&*member, 0, part.word + member->offset};
      continue;
    }
    if (!array) fail('"', whole, "\" is no array");
    const auto [count, stride] = constant.dimensions[part.indexed];
    std::uint32_t index = count;
    const char* end = std::from_chars(path.data() + 1, path.data() + path.size(), index).ptr;
    const std::string_view rest = path.substr(end - path.data());
    if (path[0] != '[' || !rest.starts_with(']') || index >= count) {
      fail('"', name, "\": \"", whole, "\" needs an index from [0] to [", count - 1, ']');
    }
    part = {&constant, part.indexed + 1, part.word + index * stride};
    path = rest.substr(1);
  }
  return part;
}

std::uint32_t converted(double value, ScalarType type, std::string_view name) {
  if (type == ScalarType::float32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  if (type == ScalarType::boolean) return value != 0 ? 1 : 0;
  const double lowest = type == ScalarType::int32 ? -0x1p31 : 0;
  if (value != std::floor(value) || value < lowest || value >= lowest + 0x1p32) {
    fail('"', name, "\" is ", type == ScalarType::int32 ? "an int" : "a uint or bool", ", and cannot hold ",
         value);
  }
  return static_cast<std::uint32_t>(static_cast<std::int64_t>(value));
}

template <class Number>
void write(const Part& part, std::string_view name, std::span<const Number> values,
           std::vector<std::uint32_t>& words) {
  const ShaderConstant& constant = *part.constant;
  const std::size_t count = scalar_count(part);
  const bool array = part.indexed < constant.dimensions.size();
  const std::size_t element = array ? count / constant.dimensions[part.indexed].count : count;
  const bool cropped = !array && constant.members.empty() && constant.rows > 1 && values.size() == 16;
  if (!cropped && (values.empty() || values.size() > count || values.size() % element != 0)) {
    fail('"', name, "\" takes ", count, count == 1 ? " number" : " numbers",
         array ? concat(", ", element, " for each element") : "", ", but was given ", values.size());
  }
  std::size_t next = 0;
  for_each_scalar(part, [&](ScalarPlace place) {
    const std::size_t index = cropped ? next / constant.columns * 4 + next % constant.columns : next;
    if (index < values.size()) words[place.word] = converted(values[index], place.type, name);
    ++next;
  });
}

template <class Number>
void set_numbers(ShaderBinding& binding, std::string_view name, std::span<const Number> values) {
  const StandardFloatMode mode;
  const Shader& shader = shader_of(binding);
  std::string_view path = name;
  const std::string_view variable = take_identifier(path);
  bool found = false;
  // Stages that were compiled apart may each have a constant of this name.
  for (std::size_t i = 0; i < shader.buffers.size(); ++i) {
    for (const ShaderConstant& constant : shader.buffers[i].constants) {
      if (constant.name != variable) continue;
      std::vector<std::uint32_t>& words = binding.buffers[i];
      words.resize(std::max<std::size_t>(words.size(), shader.buffers[i].words));
      write(follow({&constant, 0, constant.offset}, path, name), name, values, words);
      found = true;
    }
  }
  if (found) return;
  fail(shader.desc.name, " has no constant \"", variable, "\"; it declares ",
       listed(shader.buffers,
              [](const ShaderBuffer& buffer) { return listed(buffer.constants, &ShaderConstant::name); }));
}

void check_inputs(const Draw& draw, const Shader& shader) {
  for (const ShaderInput& input : shader.inputs) {
    const Attribute* attribute = draw.instances ? draw.instances->find(input.semantic) : nullptr;
    if (attribute == nullptr) attribute = draw.mesh->find(input.semantic);
    if (attribute == nullptr) {
      fail("the mesh lacks ", input.semantic, ": ", shader.desc.name, " reads ",
           listed(shader.inputs, &ShaderInput::semantic), ", and the mesh has ",
           listed(draw.mesh->attributes(), &Attribute::semantic),
           draw.instances
               ? "; the instances have " + listed(draw.instances->attributes(), &Attribute::semantic)
               : "");
    }
    if (attribute->integer != (input.type != ScalarType::float32)) {
      fail(shader.desc.name, " reads ", input.semantic, " as ", attribute->integer ? "floats" : "integers",
           ", but the mesh holds ", attribute->integer ? "integers" : "floats");
    }
  }
}

bool can_be_compared(const TextureSource& source, std::span<const Target> targets) {
  if (!source.texture && source.target >= std::ssize(targets)) return true;  // refused elsewhere
  const Format format = source.texture ? source.texture->format() : targets[source.target].format;
  return info(format).depth || format == Format::r16f || format == Format::r32f;
}

void check_textures(const ShaderBinding& binding, const Shader& shader, std::span<const Target> targets) {
  for (std::size_t i = 0; i < shader.textures.size(); ++i) {
    const ShaderTexture& declared = shader.textures[i];
    const TextureSource& source = binding.textures[i];
    if (!declared.used()) continue;
    if (!source.bound()) {
      fail(shader.desc.name, " reads the texture \"", declared.name, "\", which is not set; it declares ",
           listed(shader.textures, &ShaderTexture::name));
    }
    if (declared.cube != (source.texture && source.texture->is_cube())) {
      fail(shader.desc.name, " declares \"", declared.name, "\" as a ",
           declared.cube ? "TextureCube" : "Texture2D", ", but is given ",
           declared.cube ? "a 2D texture" : "a cube");
    }
    const auto compares = [&](int sampler) { return shader.samplers[sampler].comparison; };
    if (std::ranges::any_of(declared.samplers, compares) && !can_be_compared(source, targets)) {
      fail(shader.desc.name, " compares against \"", declared.name,
           "\", which needs a depth format, r16f or r32f");
    }
  }
}

}  // namespace

std::vector<ScalarPlace> places_of(const ShaderConstant& constant) {
  std::vector<ScalarPlace> places;
  for_each_scalar({&constant, 0, constant.offset}, [&](ScalarPlace place) { places.push_back(place); });
  return places;
}

ShaderBinding bind(std::shared_ptr<const Shader> shader) {
  if (!shader) fail("there is no shader to bind");
  ShaderBinding binding;
  for (const ShaderBuffer& buffer : shader->buffers) binding.buffers.emplace_back(buffer.words);
  binding.textures.resize(shader->textures.size());
  binding.samplers.resize(shader->samplers.size());
  binding.shader = std::move(shader);
  return binding;
}

void set_constant(ShaderBinding& binding, std::string_view name, std::span<const double> values) {
  set_numbers(binding, name, values);
}
void set_constant(ShaderBinding& binding, std::string_view name, std::span<const float> values) {
  set_numbers(binding, name, values);
}
void set_constant(ShaderBinding& binding, std::string_view name, double value) {
  set_constant(binding, name, std::array{value});
}
void set_constant(ShaderBinding& binding, std::string_view name, Vec2 value) {
  set_constant(binding, name, std::array{value.x, value.y});
}
void set_constant(ShaderBinding& binding, std::string_view name, Vec3 value) {
  set_constant(binding, name, std::array{value.x, value.y, value.z});
}
void set_constant(ShaderBinding& binding, std::string_view name, Vec4 value) {
  set_constant(binding, name, std::array{value.x, value.y, value.z, value.w});
}
void set_constant(ShaderBinding& binding, std::string_view name, Color value) {
  set_constant(binding, name, std::array{value.r, value.g, value.b, value.a});
}
void set_constant(ShaderBinding& binding, std::string_view name, const Matrix& value) {
  set_constant(binding, name, value.m);
}

std::size_t buffer_index(const Shader& shader, std::string_view name) {
  return index_in(shader, shader.buffers, name, 'b', "constant buffer");
}
std::size_t texture_index(const Shader& shader, std::string_view name) {
  return index_in(shader, shader.textures, name, 't', "texture");
}
std::size_t sampler_index(const Shader& shader, std::string_view name) {
  return index_in(shader, shader.samplers, name, 's', "sampler");
}

void set_buffer(ShaderBinding& binding, std::string_view name, std::span<const std::uint32_t> words) {
  words = words.first(std::min<std::size_t>(words.size(), limits::kConstantBufferWords));  // no more is read
  binding.buffers[buffer_index(shader_of(binding), name)].assign(words.begin(), words.end());
}

void set_texture(ShaderBinding& binding, std::string_view name, TextureSource source,
                 const std::optional<Sampler>& sampler) {
  const std::size_t index = texture_index(shader_of(binding), name);
  binding.textures[index] = std::move(source);
  if (!sampler) return;
  for (const int reader : binding.shader->textures[index].samplers) binding.samplers[reader] = *sampler;
}

void set_sampler(ShaderBinding& binding, std::string_view name, const Sampler& sampler) {
  binding.samplers[sampler_index(shader_of(binding), name)] = sampler;
}

void check_shader_draw(const Draw& draw, int samples, std::span<const Target> targets) {
  const Shader& shader = shader_of(draw.shader);
  check_inputs(draw, shader);
  check_textures(draw.shader, shader, targets);
  for (const Varying& varying : shader.varyings) {
    if (varying.per_sample && samples > 1) {
      fail(shader.desc.name, ": the sample modifier of ", varying.name,
           " is not supported on a multisampled target");
    }
  }
}

}  // namespace topleft
