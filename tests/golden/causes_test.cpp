// A second back end uses one freedom, and must get that cause; then it goes too far, and must fail.
#include "rasterizer/frame/error.h"
#include "rasterizer/shader/shader.h"
#include "tests/golden/helpers.h"

namespace topleft::golden::test {
namespace {

Frame small(const std::string& draws, const std::string& members = "") {
  return frame_of(concat(R"("size": [32, 32], )", members, R"("draws": [)", draws, "]"));
}

Frame filled(const std::string& draw_members, const std::string& members = "") {
  return small(quad(0, 0, 32, 32, R"("name": "a", )" + draw_members), members);
}

Comparison changed(const Frame& frame, const std::function<void(Draw&)>& change) {
  return against(frame, in_draw("a", change));
}

// How many of the picture's pixels have the cause; -1 if anything is unexplained.
std::int64_t explained_by(Cause cause, const Comparison& comparison) {
  return comparison.passed() ? static_cast<std::int64_t>(comparison.picture().explanation.count(cause)) : -1;
}

std::function<void(Draw&)> red(double levels) {
  return [levels](Draw& draw) { draw.tint.r = static_cast<float>(levels / 255); };
}

std::string shader(const std::string& body, const std::string& members = "") {
  return concat(R"("shader": {"source": ["float k; Texture2D t; SamplerState s;",
      "struct V { float4 p : SV_Position; float2 uv : TEXCOORD0; };",
      "V vs_main(float3 p : POSITION, float2 uv : TEXCOORD0) { V v; v.p = float4(p.xy, 0.5, 1); v.uv = uv; return v; }",
      "float4 ps_main(V v) : SV_Target { )",
                body, R"( }"], "constants": {"k": 0})", members, "}");
}

Frame shaded(const std::string& body, const std::string& members = "",
             const std::string& shader_members = "") {
  return small(R"({"name": "a", "mesh": {"quad": {}}, )" + shader(body, shader_members) + "}", members);
}

std::function<void(Draw&)> constant(double k) {
  return [k](Draw& draw) { set_constant(draw.shader, "k", k); };
}

}  // namespace

TEST_CASE("flat colours near (k + 0.5) / 255 are rounding, by one level at most") {
  for (const int k : {0, 1, 63, 127, 200, 253}) {
    Frame frame = filled(R"("tint": [0, 0, 0])");
    red(k + 0.46)(frame.passes[0].draws[0]);
    const Comparison comparison = changed(frame, red(k + 0.54));
    CHECK(explained_by(Cause::rounding, comparison) == 32 * 32);
    CHECK(comparison.picture().explanation.lenient == 0);
    CHECK_FALSE(changed(frame, red(k + 1.54)).passed());
    red(k + 0.3)(frame.passes[0].draws[0]);
    CHECK_FALSE(changed(frame, red(k + 0.54)).passed());
  }
}

TEST_CASE("an LOD within the measured error is a cause, and its leniency is counted") {
  const Frame frame = filled(R"("stages": [{"texture": {"noise": {}, "size": [40, 40]}}])");
  const auto bias = [](float lod) { return [lod](Draw& draw) { draw.stages[0].sampler.lod_bias = lod; }; };
  const Comparison comparison = changed(frame, bias(0.07f));
  CHECK(explained_by(Cause::lod, comparison) > 300);
  CHECK(comparison.picture().explanation.lenient > 300);
  CHECK_FALSE(changed(frame, bias(0.2f)).passed());
  CHECK_FALSE(changed(frame, bias(-0.2f)).passed());
}

TEST_CASE("the LOD's bound holds a mip level that lies inside its range") {
  // The nominal LOD is 0.95. Level 1 is white, and both of its neighbours are black.
  const Frame frame = filled(R"("stages": [{"lod_bias": 0.95, "texture": {"size": [32, 32], "levels":
      [{"color": [0, 0, 0]}, {"color": [1, 1, 1]}, {"color": [0, 0, 0]}]}}])");
  CHECK(explained_by(Cause::lod, changed(frame, [](Draw& draw) { draw.stages[0].sampler.lod_bias = 1; })) ==
        32 * 32);
}

TEST_CASE("a coordinate on a texel boundary may read either texel, and no other") {
  const Frame frame =
      filled(R"("stages": [{"texture": {"noise": {}}, "filter": "point", "uv_offset": [0, 0]}])");
  const auto shift = [](float texels) {
    return [texels](Draw& draw) { draw.stages[0].transform.emplace().matrix(2, 0) = texels / 64; };
  };
  CHECK(explained_by(Cause::texel_tie, changed(frame, shift(-0.01f))) > 1000);
  CHECK_FALSE(changed(frame, shift(1.01f)).passed());
}

TEST_CASE("a vertex midway between subpixel steps may snap either way, and one on a step may not") {
  const auto nudge = [](Draw& draw) { move_by(draw, 0.1f / 256, 0); };
  const auto step = [](Draw& draw) { move_by(draw, 1.0f / 256, 0); };
  CHECK(explained_by(Cause::edge,
                     changed(small(quad(8.5 + 0.45 / 256, 8, 24, 24, R"("name": "a")")), nudge)) == 16);
  CHECK(changed(small(quad(8.5, 8, 24, 24, R"("name": "a")")), step)
            .picture()
            .explanation.count(Cause::unexplained) == 16);
  CHECK_FALSE(changed(small(quad(8.5 + 0.3 / 256, 8, 24, 24, R"("name": "a")")), step).passed());
}

TEST_CASE("depths within the conversion's tolerance may tie") {
  const auto two_quads = [](double steps) {
    return small(quad(0, 0, 32, 32, R"("tint": [1, 0, 0])", 13107.0 / 65535) + "," +
                     quad(0, 0, 32, 32, R"("name": "a")", (13107 + steps) / 65535),
                 R"("depth_format": "d16", )");
  };
  const auto deeper = [](float steps) { return [steps](Draw& draw) { move_by(draw, 0, 0, steps / 65535); }; };
  CHECK(explained_by(Cause::depth_tie, changed(two_quads(0.46), deeper(0.2f))) == 32 * 32);
  CHECK_FALSE(changed(two_quads(0.2), deeper(0.5f)).passed());
}

TEST_CASE("a float's constant bias has no limit only where depth grows without one") {
  Frame frame = small(R"({"name": "a", "cull": "none", "depth_bias": {"constant": 10},
      "mesh": {"positions": [[-0.8, -0.7, 0.3, 1], [0.8, -0.6, 0.3, 1], [0, 2, -1, -0.5]]}})");
  const auto larger = [](Draw& draw) { draw.raster.depth_bias.constant = 100000; };
  CHECK_FALSE(changed(frame, larger).passed());
  frame.passes[0].draws[0].raster.depth_clip = false;
  CHECK(changed(frame, larger).passed());
}

TEST_CASE("depth and stencil are compared where the colours agree") {
  const Frame frame = filled(R"("stencil": {"reference": 5, "pass": "replace"})");
  for (const Comparison& comparison : {changed(frame, [](Draw& draw) { move_by(draw, 0, 0, 1e-6f); }),
                                       changed(frame, [](Draw& draw) { draw.stencil->reference = 6; })}) {
    CHECK(comparison.picture().explanation.count(Cause::same) == 32 * 32);
    CHECK(comparison.count(Cause::unexplained) == 32 * 32);
  }
}

TEST_CASE("a block's colours may be off by 3% of the distance between its endpoints") {
  // Endpoints 0x8410 and 0x0000, and every texel a third of the way from the first: (88, 87, 88).
  const Frame frame = filled(R"("stages": [{"filter": "point",
      "texture": {"format": "bc1", "size": [4, 4], "mips": 1, "bytes": "10840000aaaaaaaa"}}])");
  CHECK(explained_by(Cause::block_decoding, changed(frame, red(255.0 * 84 / 88))) == 32 * 32);
  CHECK_FALSE(changed(frame, red(255.0 * 81 / 88)).passed());
}

TEST_CASE("anisotropic taps are free, but not their centre or their mip level") {
  const Frame frame =
      filled(R"("stages": [{"texture": {"noise": {}, "size": [32, 128]}, "max_anisotropy": 4}])");
  CHECK(explained_by(Cause::anisotropy, changed(frame, [](Draw& draw) {
                       draw.stages[0].sampler = kLinearSampler;  // one tap
                     })) > 900);
  CHECK_FALSE(changed(frame, [](Draw& draw) {
                draw.stages[0].transform.emplace().matrix(2, 0) = 0.5f / 32;
              }).passed());
  CHECK_FALSE(changed(frame, [](Draw& draw) { draw.stages[0].sampler.max_anisotropy = 1; }).passed());
}

TEST_CASE("alpha to coverage may be one sample off") {
  const Frame frame = filled(R"("alpha_to_coverage": true, "write_mask": "rgb", "tint": [1, 1, 1, 0.5])",
                             R"("samples": 8, )");
  const auto samples = [](std::uint32_t mask) {
    return [mask](Draw& draw) {
      draw.alpha_to_coverage = false;
      draw.sample_mask = mask;
    };
  };
  CHECK(explained_by(Cause::alpha_to_coverage, changed(frame, samples(0b11111000))) > 0);
  CHECK_FALSE(changed(frame, samples(0b01111110)).passed());
}

TEST_CASE("alpha to coverage may take any samples") {
  // Only samples 0, 1, 2 and 5 are drawn, and the other side's pattern leaves out just those.
  const Frame frame =
      filled(R"("alpha_to_coverage": true, "sample_mask": 39, "depth": false, "write_mask": "rgb",
                                "tint": [1, 1, 1, 0.6])",
             R"("samples": 8, )");
  CHECK(explained_by(Cause::alpha_to_coverage, changed(frame, [](Draw& draw) { draw.sample_mask = 0; })) ==
        32 * 32);
}

TEST_CASE("one wrong sample shows through the resolve") {
  const Frame frame = filled(R"("tint": [0.2, 0.2, 0.2])", R"("samples": 8, )");
  CHECK_FALSE(changed(frame, [](Draw& draw) { draw.sample_mask = 0x7F; }).passed());
}

TEST_CASE("shader precision is a cause only as far as the instructions' tolerances reach") {
  // sin may be off by 0.0008, which is 20 levels here.
  const Frame frame = shaded("return float4((sin(v.uv.x * 0.004) + k) * 100 + 0.3, 0, 0, 1);");
  CHECK(explained_by(Cause::shader_precision, changed(frame, constant(0.0005))) == 32 * 32);
  CHECK_FALSE(changed(frame, constant(0.0012)).passed());
  CHECK_FALSE(changed(shaded("return float4((v.uv.x * 0.004 + k) * 100 + 0.3, 0, 0, 1);"), constant(0.0005))
                  .passed());
}

TEST_CASE("a shader's texture reads have the sampler's bounds") {
  const Frame frame = shaded("return t.SampleBias(s, v.uv, k);", "",
                             R"(, "textures": {"t": {"texture": {"noise": {}, "size": [40, 40]}}})");
  CHECK(explained_by(Cause::lod, changed(frame, constant(0.07))) > 300);
  CHECK_FALSE(changed(frame, constant(1)).passed());
}

TEST_CASE("a discard by the remainder of a negative number has no allowance") {
  const Frame frame = shaded("if ((int(v.p.x) - 16) % 4 == int(k) - 1) discard; return 1;");
  CHECK(compare(frame, cpu_backend(), cpu_backend(), {.scrutiny = Scrutiny::all_pixels}).passed());
  // Columns 3, 7, 11 and 15 have the remainder -1, and 19, 23, 27 and 31 have 3.
  CHECK(changed(frame, constant(4)).picture().explanation.count(Cause::unexplained) == 8 * 32);
}

TEST_CASE("each pass is compared from the other side's earlier targets") {
  // The second pass multiplies a difference of one level by four, and the third draws over the first's
  // target.
  const std::string amplify = R"("stages": [{"texture": "t", "filter": "point", "color": "modulate_4x"}])";
  Frame frame = frame_of(R"("size": [32, 32], "targets": {"t": {}}, "passes": [
      {"target": "t", "draws": [)" +
                         quad(0, 0, 32, 32, R"("name": "a")") + R"(]},
      {"draws": [)" + quad(0, 0, 32, 32, amplify) +
                         R"(]},
      {"target": "t", "draws": [)" +
                         quad(0, 0, 32, 32, R"("tint": [0, 1, 0])") + R"(]}], "draws": [])");
  red(20.46)(frame.passes[0].draws[0]);
  const Comparison rounded = changed(frame, red(20.54));
  CHECK(rounded.passed());
  CHECK(rounded.count(Cause::rounding) == 32 * 32);
  CHECK(rounded.picture().ours.pixel(5, 5)[0] == 84);

  const Comparison wrong = changed(frame, red(30));
  CHECK(wrong.count(Cause::unexplained) == 32 * 32);
  CHECK(wrong.picture().explanation.count(Cause::same) == 32 * 32);
  REQUIRE(wrong.divergence);
  CHECK(wrong.divergence->draw == DrawId{0, 0});
}

TEST_CASE("an occlusion query may differ by the samples that snapping leaves open") {
  const std::string hidden = R"("name": "a", "query": "q", "write_mask": "", "depth": false)";
  const auto step = [](Draw& draw) { move_by(draw, 0.7f / 256, 0); };
  const Comparison open = changed(small(quad(8.5 + 0.45 / 256, 8, 24, 24, hidden)), step);
  CHECK(open.queries[0].ours.samples_passed - open.queries[0].theirs.samples_passed == 16);
  CHECK(open.passed());
  CHECK(changed(small(quad(8.5, 8, 24, 24, hidden)), step).unexplained_queries() == 1);
}

TEST_CASE("the number of threads changes no cause") {
  const Frame frame = frame_of(R"("size": [96, 96], "camera": {"eye": [0, 1, -3]},
      "draws": [{"name": "a", "mesh": {"torus": {}}, "stages": [{"texture": {"noise": {}}}]}])");
  const Backend other = altered(in_draw("a", [](Draw& draw) { draw.stages[0].sampler.lod_bias = 0.25f; }));
  const auto causes = [&](int threads) {
    return compare(frame, cpu_backend(), other, {threads}).picture().explanation.causes;
  };
  CHECK(causes(1) == causes(3));
}

}  // namespace topleft::golden::test
