#include "scenes/format/draws.h"

#include <algorithm>

#include "scenes/json/spelling.h"

namespace topleft::format {
namespace {

std::uint8_t read_write_mask(Value value) {
  if (!value.is(Kind::string) || value.string().starts_with('0')) {
    return static_cast<std::uint8_t>(read_integer(value, 0, kAllChannels));
  }
  std::uint8_t mask = 0;
  for (const char letter : value.string()) {
    const std::size_t channel = kChannelLetters.find(json::lower_case(letter));
    if (channel == std::string_view::npos) value.expected("some of the letters \"rgba\"");
    mask |= 1 << channel;
  }
  return mask;
}

std::optional<TextureTransform> read_texture_transform(Object& stage, Reader& reader, bool cube) {
  const Value matrix = stage["transform"], scale = stage["uv_scale"], offset = stage["uv_offset"];
  const Value count = stage["transform_count"], projected = stage["projected"];
  if (!matrix && !scale && !offset && !count && !projected) return std::nullopt;
  TextureTransform transform;
  if (matrix) {
    if (scale || offset) matrix.fail("give either this or uv_scale and uv_offset");
    transform.matrix = reader.matrix(matrix);
  } else {
    const Vec2 factors = reader.get(scale, Vec2{1, 1}), moves = reader.get<Vec2>(offset);
    transform.matrix = scaling({factors.x, factors.y, 1});
    transform.matrix(2, 0) = moves.x;
    transform.matrix(2, 1) = moves.y;
  }
  reader.read(projected, transform.projected);
  transform.count = read_count(count, 2 + cube + transform.projected, 4);
  return transform;
}

}  // namespace

std::optional<int> find_target(const Frame& frame, std::string_view name) {
  for (std::size_t i = 0; i < frame.targets.size(); ++i) {
    if (frame.targets[i].name == name) return static_cast<int>(i);
  }
  return std::nullopt;
}

std::vector<std::string_view> target_names(const Frame& frame) {
  std::vector<std::string_view> names;
  names.reserve(frame.targets.size());
  for (const Target& target : frame.targets) names.emplace_back(target.name);
  return names;
}

void DrawReader::add(Value value, const PassContext& pass, std::vector<Draw>& draws) {
  Object object(value);
  if (const Value text = object["text"]) return draws.push_back(text_draw(object, text, pass.size));
  object.fall_back_on(pass.pass_defaults);
  object.fall_back_on(pass.scene_defaults);

  const Value mesh = object["mesh"], shader = object["shader"];
  const Geometry* const geometry = mesh ? &resources_.geometry(mesh) : nullptr;
  const std::size_t first = draws.size();
  Draw& draw = draws.emplace_back();
  if (geometry) {
    draw.mesh = geometry->mesh;
    draw.topology = geometry->topology;
    draw.pretransformed = geometry->pretransformed;
  }
  read_state(object, draw);
  reader_.read(object["world"], draw.world);
  Setting setting = pass.setting;
  setting.read(object, reader_);
  object.finish();
  object.require(mesh, "mesh");
  const std::optional<Viewport>& viewport = draw.raster.viewport;
  setting.fit(viewport ? viewport->width / viewport->height : aspect_of(pass.size));
  setting.apply(draw);

  const bool shaded = shader && !shader.is_false();
  if (geometry->model) {
    // The model's parts take the draw's place, and the draw's keys go over their materials.
    const ModelPlacement placement{.world = draw.world,
                                   .view = draw.view,
                                   .projection = draw.projection,
                                   .lighting = shaded ? nullptr : draw.lighting,
                                   .cull = object["cull"] ? std::optional(draw.raster.cull) : std::nullopt,
                                   .transparent_background = pass.transparent_background};
    const std::optional<Fog> fog = draw.fog;
    draws.pop_back();
    append_model(*geometry->model, placement, draws);
    for (std::size_t i = first; i < draws.size(); ++i) {
      read_state(object, draws[i]);
      draws[i].fog = fog;
    }
  }
  for (std::size_t i = first; shaded && i < draws.size(); ++i) read_shader(shader, pass.size, draws[i]);
}

int DrawReader::query_index(Value name) {
  const auto [entry, is_new] = queries_.try_emplace(name.string(), static_cast<int>(frame_.queries.size()));
  if (is_new) frame_.queries.emplace_back(name.string());
  return entry->second;
}

Draw DrawReader::text_draw(Object& object, Value text, Extent target) {
  TextLayout layout{.rect = {0, 0, target.width, target.height}};
  reader_.read(object["rect"], layout.rect);
  reader_.read(object["color"], layout.color);
  reader_.read(object["wrap"], layout.wrap);
  if (const Value align = object["align"]) {
    layout.horizontal = static_cast<Align>(read_choice(align, {"left", "center", "right"}));
  }
  if (const Value align = object["valign"]) {
    layout.vertical = static_cast<Align>(read_choice(align, {"top", "middle", "bottom"}));
  }
  const float size = Reader().get(object["size"], 12.0f);
  const Value font = object["font"], name = object["name"];
  object.finish();

  Draw draw = resources_.text(text, font, size).draw(layout);
  draw.name = name ? name.string() : "text";
  return draw;
}

void DrawReader::read_state(Object& object, Draw& draw) {
  reader_.read_fields(object, draw);
  reader_.read_fields(object, draw.raster);
  if (const Value mask = object["write_mask"]) draw.write_mask = read_write_mask(mask);
  if (const Value query = object["query"]) draw.query = query_index(query);
  if (object["material"] && draw.material.specular != kBlack) draw.specular = true;
  reader_.read(object["specular"], draw.specular);

  if (const Value instances = object["instances"]) {
    draw.instances = resources_.geometry(instances).mesh;
    if (!draw.instances) instances.fail("a model file cannot hold instances");
    draw.instance_count = draw.instances->vertex_count();
  }
  reader_.read(object["instance_count"], draw.instance_count);

  if (const Value stages = object["stages"]) {
    if (stages.one_or_many().size() > limits::kTextureStages) {
      stages.expected(concat("at most ", limits::kTextureStages, " stages"));
    }
    draw.stages.clear();
    for (const Value stage : stages.one_or_many()) draw.stages.push_back(read_stage(stage));
  }
}

TextureStage DrawReader::read_stage(Value value) {
  TextureStage stage;
  if (value.is(Kind::string)) {
    stage.source = read_source(value);
    return stage;
  }
  Object object(value);
  if (const Value texture = object["texture"]) stage.source = read_source(texture);
  reader_.read_sampler(object, stage.sampler);
  reader_.read_fields(object, stage);
  if (const Value texcoords = object["texcoords"]; texcoords.is(Kind::string)) {
    reader_.read(texcoords, stage.texcoord_source);
  } else if (texcoords) {
    stage.texcoord_set = static_cast<std::uint8_t>(read_integer(texcoords, 0, limits::kTextureStages - 1));
  }
  stage.transform =
      read_texture_transform(object, reader_, stage.source.texture && stage.source.texture->is_cube());
  object.finish();
  return stage;
}

TextureSource DrawReader::read_source(Value value) {
  if (auto texture = resources_.texture(value)) return {.texture = std::move(texture)};
  if (const auto target = find_target(frame_, value.string())) return {.target = *target};
  std::vector<std::string_view> names = resources_.texture_names();
  for (const std::string_view name : target_names(frame_)) names.push_back(name);
  value.fail(json::unknown_name("texture", value.string(), names));
}

}  // namespace topleft::format
