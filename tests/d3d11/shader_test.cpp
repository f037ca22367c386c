// Users' shaders, through the bytecode writer and through D3DCompile.
#include <cmath>

#include "rasterizer/frame/limits.h"
#include "scenes/hlsl/hlsl.h"
#include "tests/d3d11/support.h"

namespace topleft::d3d11::test {
namespace {

constexpr const char* kPlainVertex = "float4 vs_main(float4 p : POSITION) : SV_Position { return p; }\n";

Draw shaded_quad(const std::string& source) {
  Draw draw = screen_quad();
  draw.shader = bind(compile_hlsl({{"test.hlsl", source}}));
  return draw;
}

// A pixel shader's body, with the constants `f` and `u`, which no compiler can see.
Draw computing(const std::string& body, Vec4 f = {}, Vec4 u = {}, const std::string& declarations = "") {
  Draw draw = shaded_quad(concat(kPlainVertex, "float4 f; uint4 u;", declarations,
                                 "float4 ps_main(float4 p : SV_Position) : SV_Target {", body, "}"));
  set_constant(draw.shader, "f", f);
  set_constant(draw.shader, "u", u);
  return draw;
}

// Of the last pixel of a 2x2 float target, to four digits.
std::string floats_of(const Draw& draw) {
  Frame frame(2, 2);
  frame.targets[0].format = Format::rgba32f;
  frame.add(draw);
  const Color c = device().render(frame).picture().color(1, 1);
  const auto shown = [](float value) { return std::round(value * 1000.0) / 1000 + 0.0; };
  return concat(shown(c.r), ' ', shown(c.g), ' ', shown(c.b), ' ', shown(c.a));
}

TEST_CASE("cases that GLSL leaves undefined have Direct3D's results") {
  CHECK(floats_of(computing("return float4(u.x / u.y == ~0u, u.x % u.y == ~0u, u.x << u.z, u.x >> u.z);", {},
                            {6, 0, 33})) == "1 1 12 3");
  CHECK(floats_of(
            computing("return float4(int(f.x) == 0x7FFFFFFF, uint(-f.x), int(f.y / f.y), uint(f.x) == ~0u);",
                      {1e20f})) == "1 0 0 1");
  CHECK(floats_of(computing("return rows[u.x] + rows[u.y] + 1;", {}, {2, 100000}, "float4 rows[2];")) ==
        "1 1 1 1");
}

TEST_CASE("loops, branches and constant arrays") {
  CHECK(floats_of(computing(
            "static const float t[6] = {1, 2, 4, 8, 16, 32}; float4 s = 0;"
            "for (uint i = 0; i < u.x; ++i) { if (i & 1) s.x += t[i]; else s.y -= t[i]; } return s;",
            {}, {6})) == "42 -21 0 0");
}

TEST_CASE("an endless loop ends") {
  CHECK(floats_of(computing("float n = 0; while (f.x == 0) n += 1; return float4(1, 2, 3, n < 0);")) ==
        "1 2 3 0");
}

TEST_CASE("a loop runs up to the CPU's limit, and no further") {
  const auto finishes = [](int rounds) {
    const Draw draw = computing("float n = 0; while (n < f.x) n += 1; return n == f.x;", {1.0f * rounds});
    return floats_of(draw) == "1 1 1 1";
  };
  // Only hardware shows that the limit is ours: llvmpipe has one of its own, just below.
  CHECK(finishes(limits::kLoopIterations - (device().info().hardware ? 0 : 2)));
  CHECK_FALSE(finishes(limits::kLoopIterations + 1));
}

TEST_CASE("system values") {
  Draw draw = shaded_quad(R"(
    float4 vs_main(float4 p : POSITION) : SV_Position { return p * 4; }
    float4 ps_main(float4 p : SV_Position, bool front : SV_IsFrontFace) : SV_Target {
      return float4(p.x + 10 * p.y, p.zw, front ? ddy(p.y) : -1);
    })");
  CHECK(floats_of(draw) == "16.5 0.5 4 1");
  draw.raster.front_ccw = true;
  CHECK(floats_of(draw) == "16.5 0.5 4 -1");
}

TEST_CASE("varyings are perspective-correct when w is chosen by a condition") {
  // The last pixel lies three quarters of the way from w = 1 to w = 3, which is half of the way in space.
  CHECK(floats_of(shaded_quad(R"(
    void vs_main(float4 p : POSITION, float2 uv : UV, out float4 position : SV_Position, out float u : U) {
      float w = uv.x == 0 ? 1 : 3 / uv.x;
      position = float4(p.xyz * w, w);
      u = uv.x;
    }
    float4 ps_main(float4 p : SV_Position, float u : U) : SV_Target { return u; })")) == "0.5 0.5 0.5 0.5");
}

TEST_CASE("a viewport clamps the depth that a shader writes") {
  Frame frame(1, 1);
  frame.targets[1].read_back = true;
  frame.add(shaded_quad(concat(kPlainVertex, "float ps_main() : SV_Depth { return 0.75; }")))
      .raster.viewport = {0, 0, 1, 1, 0.25f, 0.5f};
  CHECK(device().render(frame).targets[1].color(0, 0).r == 0.5f);
}

TEST_CASE("vertex and instance ids, and attributes of instances") {
  Draw draw = shaded_quad(R"(
    struct V { float4 p : SV_Position; nointerpolation int3 ids : IDS; };
    V vs_main(float4 p : POSITION, int extra : EXTRA, uint vertex : SV_VertexID, uint instance : SV_InstanceID) {
      V v = {p, int3(vertex, instance, extra)};
      return v;
    }
    float4 ps_main(V v) : SV_Target { return float4(v.ids, 1); })");
  const std::int32_t extras[] = {5, 6, -7};
  draw.instances = make_mesh({{{"EXTRA", VertexFormat::int1, std::as_bytes(std::span(extras))}}});
  draw.instance_count = 3;
  const Vec2 corners[] = {{}, {}, {-1, 1}, {5, 1}, {-1, -5}};
  const std::uint32_t indices[] = {1, 2, 3};
  draw.mesh = make_mesh({{element("POSITION", corners)}, indices});
  draw.base_vertex = 1;
  CHECK(floats_of(draw) == "1 2 -7 1");
  draw.mesh = make_mesh({{element("POSITION", corners)}});
  draw.first = 2;
  CHECK(floats_of(draw) == "0 2 -7 1");
}

TEST_CASE("texture instructions") {
  const std::string declarations = "Texture2D t; SamplerState s; SamplerComparisonState c;";
  Image image(4, 1, Format::d32f);
  for (int x = 0; x < 4; ++x) encode_pixel(Format::d32f, {0.125f * (x + 1)}, image.pixel(x, 0));
  const auto read = [&](const std::string& body) {
    Draw draw = computing(body, {0.25f, 0.5f, 0.2f}, {2}, declarations);
    set_texture(draw.shader, "t", {make_texture(image, 1)}, kLinearSampler);
    return floats_of(draw);
  };
  CHECK(read("return t.Gather(s, f.xy);") == "0.125 0.25 0.25 0.125");
  CHECK(read("return float4(t.Load(int3(u.x, 0, 0)).x, t.SampleLevel(s, f.xy, 0, int2(2, 0)).x * 2,"
             "t.SampleGrad(s, f.xy, 0, 0).x * 2, t.SampleBias(s, f.xy, 1, int2(-2, 0)).x * 2);") ==
        "0.375 0.875 0.375 0.875");
  CHECK(
      read("uint w, h, n; t.GetDimensions(0, w, h, n); return float4(w, h, n, t.SampleCmp(c, f.xy, f.z));") ==
      "4 1 1 0.5");
  CHECK(read("return t.GatherCmp(c, f.xy, f.z) + t.SampleCmpLevelZero(c, f.xy, f.z);") == "0.5 1.5 1.5 0.5");
}

TEST_CASE("several targets, depth output and discard") {
  Frame frame(2, 1);
  frame.targets[1].read_back = true;
  for (const char* name : {"unwritten", "third"})
    frame.targets.push_back({name, 2, 1, Format::r32f, 1, true});
  frame.passes[0].color_targets = {0, 2, 3};
  frame.passes[0].clear_color = {0.25f, 0, 0, 1};
  frame.add(shaded_quad(concat(kPlainVertex, R"(
    void ps_main(float4 p : SV_Position, out float4 a : SV_Target0, out float4 b : SV_Target2, out float d : SV_Depth) {
      clip(1 - p.x);
      a = 1; b = ddx(p.x) * 7; d = 0.75;
    })")));
  const Rendering& result = device().render(frame);
  const auto reds = [&](int target) {
    return concat(result.targets[target].color(0, 0).r, ' ', result.targets[target].color(1, 0).r);
  };
  CHECK(reds(1) == "0.75 1");
  CHECK(reds(2) == "0.25 0.25");
  CHECK(reds(3) == "7 0.25");
}

TEST_CASE("D3DCompile gets the source with its includes and defines, and resources are found by name") {
  const HlslSource source{{"main.hlsl", R"(
    #include "colors.hlsli"
    Texture2D picture : register(t5);
    SamplerState nearest : register(s3);
    void vs_main(float4 p : POSITION, float2 uv : UV, float3 unused : NORMAL, out float4 position : SV_Position,
                 out float2 place : TEXCOORD) { position = p; place = uv; }
    float4 ps_main(float4 p : SV_Position, float2 place : TEXCOORD) : SV_Target {
      return picture.Sample(nearest, place) * tint * SCALE;
    })"},
                          {{"colors.hlsli", "cbuffer Colors : register(b7) { float4 tint; };\n"}},
                          {{"SCALE", "2.0"}}};
  Frame frame(2, 1);
  frame.targets[1].read_back = true;
  Draw& draw = frame.add(screen_quad());
  draw.shader = bind(compile_hlsl(source));
  set_constant(draw.shader, "tint", Vec4{1, 0.5f, 0, 0.5f});
  set_texture(draw.shader, "picture", {make_texture(row_of({{0, 0, 0, 0}, {10, 20, 30, 40}}))},
              kPointSampler);
  Device compiling = open_or_skip({.compiler = ShaderCompiler::d3dcompile});
  CHECK(compiling.info().shader_compiler == "d3dcompile");
  CHECK(rgba_at(compiling.render(frame).picture(), 1, 0) == Rgba{20, 20, 0, 40});
}

}  // namespace
}  // namespace topleft::d3d11::test
