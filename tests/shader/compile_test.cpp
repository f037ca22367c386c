// Source files, refusals, the optimiser's results, and SPIR-V from elsewhere.
#include <algorithm>
#include <cmath>
#include <random>

#include "rasterizer/shader/plan.h"
#include "scenes/hlsl/hlsl.h"
#include "system/files.h"
#include "system/system.h"
#include "tests/shader/support.h"
#include "tests/support/scratch.h"

namespace topleft::test {
namespace {

constexpr const char* kVertex =
    "float4 vs_main(uint id : SV_VertexID) : SV_Position { return float4((id & 1) * 4.0 - 1, 1 - (id >> 1) * "
    "4.0, 0, 1); }\n";

std::string refusal(const std::string& text) {
  return error_of([&] { compile(text); });
}

TEST_SUITE_BEGIN("compiler");

TEST_CASE("includes and defines, in files as Windows saves them") {
  const Scratch scratch;
  const Path folder = scratch / "caf\xC3\xA9 shaders";
  const Path main = folder / "main.hlsl";
  write_file(main, concat("\xEF\xBB\xBF#include \"Lib\\Outer.hlsli\"\r\n  # include <lib/inner.hlsli>\r\n#if "
                          "0\r\n#include \"absent\"\r\n#endif\r\n",
                          kVertex, "float4 shade() : SV_Target { return outer() + EXTRA; }"));
  write_file(folder / "lib/outer.hlsli", "#include \"inner.hlsli\"\nfloat outer() { return 10 * inner(); }");
  write_file(folder / "lib/inner.hlsli", "#pragma once\nfloat inner() { return 2; }");
  const HlslOptions options{.pixel_entry = "shade", .defines = {{"EXTRA", "(1 + 2)"}}};
  std::vector<Path> read;
  CHECK(draw(bind(load_shader(main, options, &read))).color(0, 0).r == 23);
  CHECK(read.size() == 3);

  // The cache must notice a change in an include.
  write_file(folder / "lib/inner.hlsli", "#pragma once\nfloat inner() { return 4; }");
  CHECK(draw(bind(load_shader(main, options))).color(0, 0).r == 43);

  write_file(folder / "lib/inner.hlsli", "#pragma once\n\nfloat inner() { return mistake; }");
  const std::string message = error_of([&] { load_shader(main, options); });
  check_contains(message, "caf\xC3\xA9 shaders/");
  check_contains(message, "lib/inner.hlsli:3: ");
  check_contains(message, "mistake");
  check_contains(error_of([&] { load_shader(folder / "absent.hlsl"); }), "absent.hlsl");
}

TEST_CASE("HLSL in UTF-16 or Latin-1, with includes that include each other") {
  const Scratch folder;
  std::string wide = "\xFF\xFE";
  for (const char letter : std::string("#ifndef A\r\n#define A 5 // \xA9\r\n#include \"b.h\"\r\n#endif"))
    wide += {letter, '\0'};
  folder.write("a.h", wide);
  folder.write("b.h", "#include \"a.h\"\n#define B 2 // \xA9");
  const Path main = folder.write("main.hlsl", concat("#include \"a.h\"\n#include \"a.h\"\n", kVertex,
                                                     "float4 ps_main() : SV_Target { return A * B; }"));
  CHECK(draw(bind(load_shader(main))).color(0, 0).r == 10);
  check_contains(error_of([&] { load_shader(folder.write("main.cso", std::string("DXBC\0\1", 6))); }),
                 "bytecode");
}

TEST_CASE("the compiler's errors") {
  CHECK(refusal("\nfloat4 ps_main() : SV_Target { return 1 }") == "test.hlsl:2: expected ';'");
  check_contains(refusal("float\xC2\xA0x;"), "test.hlsl:1: a character that is not ASCII");
  CHECK(refusal("#error not yet") == "test.hlsl:1: not yet");
  check_contains(
      refusal("void f(inout float x) {}\nfloat4 ps_main() : SV_Target { int i = 1; f(i); return i; }"),
      "test.hlsl:2: glslang compiles this line wrongly");
  check_contains(refusal("\n\nfloat4 ps_main() : SV_Target { return 1 +; }"), "test.hlsl:3: ");
  check_contains(refusal("\n#include \"absent.h\""), "test.hlsl:2: ");
  check_contains(refusal("\n#include \"absent.h\""), "absent.h");
  CHECK(refusal("") == "test.hlsl: there is no function \"ps_main\"");
}

TEST_CASE("what topleft lacks is refused by name and line") {
  const auto in_body = [](const char* declarations, const char* expression) {
    return refusal(concat(declarations,
                          " SamplerState s;\nfloat4 ps_main(float2 uv : TEXCOORD0) : SV_Target {\n  return ",
                          expression, ";\n}"));
  };
  CHECK(in_body("Texture3D t;", "t.Sample(s, uv.xyy)") == "test.hlsl:3: Texture3D is not supported");
  CHECK(in_body("Texture2DArray t;", "t.Sample(s, uv.xyy)") ==
        "test.hlsl:3: Texture2DArray is not supported");
  CHECK(in_body("Texture2DMS<float4> t;", "t.Load(int2(uv), 0)") ==
        "test.hlsl:3: Texture2DMS is not supported");
  CHECK(in_body("RWTexture2D<float4> t;", "t[uint2(uv)]") == "test.hlsl:3: RWTexture2D is not supported");
  CHECK(in_body("Texture2D<uint4> t;", "t[uint2(uv)]") ==
        "test.hlsl:3: a texture of integers is not supported");
  CHECK(in_body("", "(float)((double)uv.x * 2)") == "test.hlsl:3: double is not supported");
  CHECK(in_body("Texture2D t;", "t.CalculateLevelOfDetail(s, uv)") ==
        "test.hlsl:3: CalculateLevelOfDetail is not supported");
  check_contains(in_body("StructuredBuffer<float4> b;", "b[0]"), "test.hlsl:3: a structured");
  check_contains(in_body("Texture2D t[2];", "t[uv.x].Sample(s, uv)"), "test.hlsl:3: choosing a texture");
  check_contains(in_body("Texture2D t;", "t.Sample(s, uv, int2(9, 0))"), "test.hlsl:3: ");
  check_contains(in_body("Texture2D t; sampler2D old;", "tex2D(old, uv)"),
                 "test.hlsl:3: Direct3D 9's sampler2D");
  CHECK(in_body("Texture3D unused;", "1") == "no error");

  CHECK(refusal("\nfloat4 ps_main(uint id : SV_PrimitiveID) : SV_Target { return id; }") ==
        "test.hlsl:2: SV_PRIMITIVEID as an input of a pixel shader is not supported");
  check_contains(refusal("uint4 ps_main() : SV_Target { return 1; }"), "test.hlsl:1: an integer SV_TARGET0");
  check_contains(refusal("float4 ps_main() : COLOR { return 1; }"), "use SV_Target");
  check_contains(refusal("[earlydepthstencil] float4 ps_main() : SV_Target { return 1; }"),
                 "earlydepthstencil");
  check_contains(refusal("Texture2D t; SamplerState s; void ps_main() {}\nfloat4 vs_main() : SV_Position { "
                         "return ddx(t.Sample(s, 0)); }"),
                 "test.hlsl:2: ");
}

TEST_CASE("stages that do not fit") {
  CHECK(refusal("float4 ps_main(float4 c : COLOR) : SV_Target { return c; }") ==
        "test.hlsl: the vertex shader does not write COLOR0; it writes SV_POSITION0, TEXCOORD0");
  check_contains(refusal("float4 ps_main(float4 c : TEXCOORD) : SV_Target { return c; }"),
                 "reads TEXCOORD0.z");
  check_contains(refusal("float4 ps_main(int c : TEXCOORD) : SV_Target { return c; }"),
                 "a float in one stage");
  check_contains(refusal("float4 vs_main() : POSITION { return 0; } void ps_main() {}"),
                 "does not write SV_POSITION0");
}

TEST_CASE("a remainder may stand where a constant is needed") {
  const auto shader = compile(R"(
    static const int kCount = 7 % 4;
    float table[kCount];
    #if 5 % 2
    float4 ps_main(float4 p : SV_Position) : SV_Target {
      switch ((int)p.x % 2) { case 4 % 2: return table[2] + 7.5 % 2.0; }
      return 0;
    }
    #endif
  )");
  CHECK(shader->buffers[0].words == 12);
  CHECK(draw(bind(shader)).color(0, 0).r == 1.5f);
  check_contains(refusal("#define MOD(a, b) (a % b)\nfloat t[MOD(7, 4)];\n"
                         "float4 ps_main() : SV_Target { return MOD(7.5, 2.0); }"),
                 "test.hlsl:1: a % of floats");
  check_contains(refusal("static const float kA = 7.5, kB = 2;\nfloat t[(int)(kA % kB)]; void ps_main() {}"),
                 "test.hlsl:2: a % of floats");
}

TEST_CASE("an effect's techniques and states are skipped, and a cbuffer's statics take no room") {
  const auto shader = compile(R"(
    RasterizerState NoCull { CullMode = None; };
    cbuffer B { static const int kCount = 2; float4 a[kCount]; };
    float4 ps_main(uniform float gain) : SV_Target { return a[1] + kCount + gain; }
    technique11 T { pass P0 { SetPixelShader(CompileShader(ps_5_0, ps_main(1))); } })");
  ShaderBinding binding = bind(shader);
  set_constant(binding, "gain", 3);
  CHECK(draw(binding).color(0, 0).r == 5);
  CHECK(shader->buffers[buffer_index(*shader, "B")].words == 8);
}

TEST_CASE("a shader that would explode when inlined is refused") {
  std::string text = "float f0(float x) { return sin(x); }\n";
  for (int i = 1; i < 40; ++i)
    text += concat("float f", i, "(float x) { return f", i - 1, "(f", i - 1, "(x)); }\n");
  check_contains(refusal(text + "float4 ps_main(float2 uv : TEXCOORD) : SV_Target { return f39(uv.x); }"),
                 "the shader ");
}

TEST_CASE("the optimiser shares, hoists and fuses") {
  const auto shader = compile(R"(
    float3 direction; float angle;
    float4 ps_main(float2 uv : TEXCOORD) : SV_Target {
      float dead = exp(uv.x);
      float3 light = normalize(direction) * cos(angle);
      float first = saturate(dot(uv.xyx, light)), second = uv.x > 0.5 ? sin(uv.y) : 1 + 2 * sin(uv.y);
      return float4(first, first, first, second);
    })");
  const auto count = [&](shader::Op op) {
    return std::ranges::count(shader->pixel.code, op, &shader::Instruction::op);
  };
  CHECK(count(shader::Op::exp2) == 0);
  CHECK(count(shader::Op::sin) == 1);
  CHECK(count(shader::Op::if_any) == 0);
  // The saturated dot product; the sine; 1 + 2 * that; the comparison with its select.
  CHECK(shader->pixel_plan->per_batch.size() == 4);
  CHECK(shader->pixel_plan->carried_cells == 3);
}

constexpr const char* kBusy = R"(
  struct Light { float3 color; float range; };
  cbuffer B { float4x4 m; Light lights[3]; int count; };
  Texture2D t; SamplerState s;
  static const float kTable[6] = {1, 2, 4, 8, 16, 32};
  float walk(float x) {
    for (int i = 0; i < count; ++i) { x = x * 1.5 + lights[i].range; if (x > 6) return x; if (x > 4) break; }
    return -x;
  }
  float4 ps_main(float4 p : SV_Position, float2 uv : TEXCOORD0) : SV_Target {
    float last; int n = p.x;
    do { last = sqrt(n + 1.0); n -= 3; } while (n > 0);
    switch ((int)p.x % 3) { case 0: last += 1; break; case 1: if (p.x > 6) discard; }
    return float4(walk(p.x / 2), last, kTable[p.x % 6], t.Sample(s, mul(uv.xyxy, m).xy).r);
  })";

ShaderBinding bind_busy(std::shared_ptr<const Shader> shader) {
  ShaderBinding binding = bind(std::move(shader));
  set_constant(binding, "count", 3);
  set_constant(binding, "lights[1].range", 0.5);
  set_texture(binding, "t", {make_texture(Image(2, 2))});
  return binding;
}

TEST_CASE("optimised SPIR-V files, with phis and values that outlive loops, draw the same") {
  const Scratch folder;
  const auto plain = compile(kBusy);
  write_file(folder / "in.hlsl", plain->desc.hlsl->file.text);
  for (const std::string stage : {"vert", "frag"}) {
    const os::Finished finished =
        os::run({.arguments = {"glslangValidator", "-D", "-V", "-fhlsl_functionality1", "-S", stage, "-e",
                               stage == "vert" ? "vs_main" : "ps_main", "in.hlsl", "-o", stage + ".spv"},
                 .directory = folder.folder});
    REQUIRE(finished.status == 0);
  }
  const Image expected = draw(bind_busy(plain), 12);
  const Image actual = draw(bind_busy(load_spirv_shader(folder / "vert.spv", folder / "frag.spv")), 12);
  check_color(expected.color(2, 0), {-4.96875f, std::sqrt(3.f), 4, 0}, 1e-6f);
  for (int x = 0; x < 12; ++x) check_color(actual.color(x, 0), expected.color(x, 0), 1e-5f);
  check_contains(error_of([&] { load_shader(folder / "vert.spv"); }), "no pixel entry point");
  write_file(folder / "text.spv", "this is no SPIR-V at all");
  check_contains(error_of([&] { load_shader(folder / "text.spv"); }), "not a SPIR-V module");
}

TEST_CASE("damaged SPIR-V is refused or runs, and never crashes") {
  const ShaderDesc whole = compile(kBusy)->desc;
  std::mt19937 random(5);
  int refused = 0, accepted = 0;
  for (int round = 0; round < 1500; ++round) {
    ShaderDesc desc = whole;
    std::vector<std::uint32_t>& words = desc.pixel_spirv;
    std::uint32_t& word = words[random() % words.size()];
    word = round % 3 == 0   ? word ^ 1u << random() % 32
           : round % 3 == 1 ? word + random() % 5 - 2
                            : random() % words[3];
    if (round % 100 == 0) words.resize(random() % words.size());
    const std::string error = error_of([&] {
      const auto shader = make_shader(desc);
      if (round % 8 == 0) draw(bind_busy(shader), 4);
    });
    ++(error == "no error" ? accepted : refused);
  }
  CHECK(refused > 100);
  CHECK(accepted > 100);
}

TEST_SUITE_END();

}  // namespace
}  // namespace topleft::test
