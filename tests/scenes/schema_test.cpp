// Keeps docs/scene.schema.json in step with the reader, and the manual's examples with both.
#include <rapidjson/schema.h>
#include <rapidjson/stringbuffer.h>

#include <map>
#include <set>

#include "rasterizer/frame/names.h"
#include "tests/scenes/support.h"

namespace topleft::test {
namespace {

using Words = std::set<std::string>;

rapidjson::Document parse(const std::string& text) {
  rapidjson::Document document;
  document.Parse<rapidjson::kParseCommentsFlag | rapidjson::kParseTrailingCommasFlag>(text.c_str());
  REQUIRE(!document.HasParseError());
  return document;
}

const rapidjson::Document& schema() {
  static const rapidjson::Document kSchema = parse(read_file(source_path("docs/scene.schema.json")));
  return kSchema;
}

bool conforms(const std::string& scene) {
  static const rapidjson::SchemaDocument kRules(schema());
  rapidjson::SchemaValidator validator(kRules);
  return parse(scene).Accept(validator);
}

// Where each object of the schema stands in a scene: inside another, at the @.
const std::map<std::string, std::pair<std::string, std::string>> kPlaces = {
    {"draw", {"", R"("draws": [{"mesh": {"quad": {}}, @}])"}},
    {"text", {"", R"("draws": [{"text": "", @}])"}},
    {"pass", {"", R"("passes": [{@}])"}},
    {"target", {"", R"("draws": [], "targets": {"t": {@}})"}},
    {"clear", {"", R"("clear": {@})"}},
    {"mesh", {"", R"("draws": [], "meshes": {"m": {@}})"}},
    {"texture", {"", R"("draws": [], "textures": {"t": {@}})"}},
    {"texture_part", {"texture", R"("levels": [{@}])"}},
    {"checker", {"texture", R"("checker": {@})"}},
    {"gradient", {"texture", R"("gradient": {@})"}},
    {"noise", {"texture", R"("noise": {@})"}},
    {"cube", {"mesh", R"("cube": {@})"}},
    {"sphere", {"mesh", R"("sphere": {@})"}},
    {"torus", {"mesh", R"("torus": {@})"}},
    {"grid", {"mesh", R"("grid": {@})"}},
    {"typed_attribute", {"mesh", R"("positions": {@})"}},
    {"vertex_buffer", {"mesh", R"("vertices": {@})"}},
    {"element", {"vertex_buffer", R"("words": [], "elements": [{@}])"}},
    {"transform", {"draw", R"("world": {@})"}},
    {"moving", {"transform", R"("rotate_x": {@})"}},
    {"rotate", {"transform", R"("rotate": {@})"}},
    {"look_at", {"transform", R"("look_at": {@})"}},
    {"perspective", {"transform", R"("perspective": {@})"}},
    {"ortho", {"transform", R"("ortho": {@})"}},
    {"camera", {"draw", R"("camera": {@})"}},
    {"light", {"draw", R"("lights": [{@}])"}},
    {"lighting", {"draw", R"("lighting": {@})"}},
    {"fog", {"draw", R"("fog": {@})"}},
    {"viewport", {"draw", R"("viewport": {@})"}},
    {"depth", {"draw", R"("depth": {@})"}},
    {"depth_bias", {"draw", R"("depth_bias": {@})"}},
    {"stencil", {"draw", R"("stencil": {@})"}},
    {"stencil_face", {"stencil", R"("front": {@})"}},
    {"blend", {"draw", R"("blend": {@})"}},
    {"blend_equation", {"blend", R"("alpha": {@})"}},
    {"material", {"draw", R"("material": {@})"}},
    {"alpha_test", {"draw", R"("alpha_test": {@})"}},
    {"points", {"draw", R"("points": {@})"}},
    {"stage", {"draw", R"("stages": [{@}])"}},
    {"stage_function", {"stage", R"("color": {@})"}},
    {"bump", {"stage", R"("bump": {@})"}},
    {"shader", {"draw", R"("shader": {"source": ["float4 vs_main() : SV_Position { return 0; }",
                                                 "float4 ps_main() : SV_Target { return 0; }"], @})"}},
    {"sampler", {"shader", R"("samplers": {"s0": {@}})"}},
    {"shader_texture", {"shader", R"("textures": {"t0": {@}})"}},
    {"raw_data", {"shader", R"("buffers": {"b0": {@}})"}},
};

std::string scene_around(const std::string& object, const std::string& keys) {
  if (object.empty()) return '{' + keys + '}';
  auto [parent, place] = kPlaces.at(object);
  return scene_around(parent, place.replace(place.find('@'), 1, keys));
}

// What the reader lists when it meets a name that is like none of its own.
Words listed_by_reader(const std::string& object, const std::string& keys) {
  const std::string error = error_of(scene_around(object, keys));
  Words words;
  std::size_t open = error.find("expected one of ");
  while ((open = error.find('"', open)) != std::string::npos) {
    const std::size_t close = error.find('"', open + 1);
    words.insert(error.substr(open + 1, close - open - 1));
    open = close + 1;
  }
  return words;
}

Words keys_of(const rapidjson::Value& definition) {
  Words keys;
  for (const auto& property : definition["properties"].GetObject()) keys.insert(property.name.GetString());
  return keys;
}

Words values_of(const rapidjson::Value& definition) {
  Words values;
  for (const auto& value : definition["enum"].GetArray()) values.insert(value.GetString());
  return values;
}

TEST_CASE("each object has the same keys in the schema and the reader, and the manual names them") {
  const std::string stray = R"("??????": 1)", manual = read_file(source_path("docs/scenes.md"));
  CHECK(keys_of(schema()) == listed_by_reader("", stray));
  std::size_t objects = 0;
  for (const auto& definition : schema()["definitions"].GetObject()) {
    if (!definition.value.HasMember("properties")) continue;
    ++objects;
    const std::string name = definition.name.GetString();
    CAPTURE(name);
    Words keys = keys_of(definition.value);
    for (const std::string& key : keys)
      CHECK_MESSAGE((has(manual, '`' + key + '`') || has(manual, '"' + key + '"')), key);
    if (name == "draw") keys.insert("text");  // which makes it the other kind
    CHECK(keys == listed_by_reader(name, stray));
  }
  CHECK(objects == kPlaces.size());
}

TEST_CASE("each state has the same names in the schema and the reader") {
  const std::map<std::string, Names> tables = {{"topology", names_of(Topology{})},
                                               {"cull", names_of(Cull{})},
                                               {"fill", names_of(Fill{})},
                                               {"pixel_center", names_of(PixelCenter{})},
                                               {"compare", names_of(Compare{})},
                                               {"stencil_op", names_of(StencilOp{})},
                                               {"blend_factor", names_of(BlendFactor{})},
                                               {"blend_op", names_of(BlendOp{})},
                                               {"filter", names_of(Filter{})},
                                               {"mip_filter", names_of(MipFilter{})},
                                               {"address", names_of(Address{})},
                                               {"light_type", names_of(LightType{})},
                                               {"color_source", names_of(ColorSource{})},
                                               {"stage_op", names_of(StageOp{})},
                                               {"stage_source", names_of(StageSource{})},
                                               {"texcoord_source", names_of(TexcoordSource{})},
                                               {"fog_mode", names_of(FogMode{})},
                                               {"shade", names_of(Shade{})},
                                               {"format", names_of(Format{})},
                                               {"vertex_format", names_of(VertexFormat{})}};
  const rapidjson::Value& definitions = schema()["definitions"];
  for (const auto& table : tables) {
    CHECK_MESSAGE(
        values_of(definitions[table.first.c_str()]) == Words(table.second.begin(), table.second.end()),
        table.first);
  }
  CHECK(values_of(definitions["color_format"]) == listed_by_reader("", R"("format": "??????")"));
  CHECK(values_of(definitions["depth_format"]) == listed_by_reader("", R"("depth_format": "??????")"));
  CHECK(values_of(definitions["sampler"]["properties"]["filter"]) ==
        listed_by_reader("stage", R"("filter": "??????")"));
  CHECK(values_of(definitions["text"]["properties"]["align"]) ==
        listed_by_reader("text", R"("align": "??????")"));
  CHECK(values_of(definitions["text"]["properties"]["valign"]) ==
        listed_by_reader("text", R"("valign": "??????")"));
}

TEST_CASE("the schema accepts the shipped scenes and a saved one, and refuses mistakes") {
  for (const Path& path : shipped_scenes()) CHECK_MESSAGE(conforms(read_file(path)), to_utf8(path));
  CHECK(conforms(scene_text(load_frame(source_path("scenes/topologies.json")))));
  CHECK(conforms(scene_with_draw(R"("cull": "cw")")));
  CHECK(!conforms(scene_with_draw(R"("cull": "sideways")")));
  CHECK(!conforms(scene_with_draw(R"("world": [{"scale": [1, 2]}])")));
  CHECK(!conforms("{}"));
}

TEST_CASE("the manual's whole scenes load and conform") {
  const std::string manual = read_file(source_path("docs/scenes.md")), opening = "```jsonc\n{\n";
  int examples = 0;
  for (std::size_t at = 0; (at = manual.find(opening, at)) != std::string::npos; ++examples) {
    at += opening.size() - 2;
    const std::string example = manual.substr(at, manual.find("```", at) - at);
    CHECK(error_of(example) == "");
    CHECK(conforms(example));
  }
  CHECK(examples >= 2);
}

TEST_CASE("the manual's mesh loads, and its shaded draw conforms") {
  const std::string manual = read_file(source_path("docs/scenes.md"));
  const auto example = [&](const std::string& start) {
    const std::size_t at = manual.find("```jsonc\n" + start);
    REQUIRE(at != std::string::npos);
    const std::size_t first = manual.find('{', at);
    return manual.substr(first, manual.find("```", first) - first);
  };
  CHECK(error_of(R"({"draws": [{"mesh": )" + example(R"({"vertices")") + "}]}") == "");
  CHECK(conforms(R"({"draws": [)" + example(R"({"mesh")") + "]}"));
}

}  // namespace
}  // namespace topleft::test
