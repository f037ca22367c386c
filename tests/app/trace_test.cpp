// A trace agrees with the picture, and says why each primitive came as far as it did.
#include <random>

#include "app/trace_text.h"
#include "scenes/json/object.h"
#include "tests/app/run.h"

namespace topleft::test {
namespace {

json::Value at(json::Value object, const char* key) { return json::Object(object)[key]; }

std::vector<double> numbers(json::Value list) {
  std::vector<double> values;
  for (const json::Value item : list.items()) values.push_back(item.number());
  return values;
}

// 8x8 pixels. The default mesh is the clockwise triangle (0.5, 0.5), (4.5, 0.5), (0.5, 4.5), at depth 0.5.
std::string scene_of(const std::string& draws) {
  return R"({"size": [8, 8], "textures": {"ramp": {"texels": [["#000000", "#ff0000"]], "mips": 1}},
    "defaults": {"mesh": {"pretransformed": true, "positions": [[0.5, 0.5, 0.5], [4.5, 0.5, 0.5], [0.5, 4.5, 0.5]],
                          "uvs": [[0.25, 0], [0.75, 0], [0.25, 1]]}},
    "draws": [)" +
         draws + "]}";
}

std::string output_of(const std::string& draws, std::vector<std::string> options) {
  const Scratch scratch;
  scratch.write("s.json", scene_of(draws));
  options.insert(options.begin(), {"trace", "s.json"});
  const os::Finished result = run_topleft(scratch, options);
  CHECK(result.status == (result.errors.empty() ? 0 : 2));
  return result.output + result.errors;
}

TEST_CASE("the trace's pixel is the picture's, in every shipped scene") {
  std::mt19937 random(6);
  for (const Path& path : shipped_scenes()) {
    CAPTURE(to_utf8(path));
    const Frame frame = load_frame(path, {.time = 0.7});
    const Image picture = picture_of(frame);
    int drawn = 0;
    for (int round = 0; round < 8 || (drawn == 0 && round < 200); ++round) {
      const int x = static_cast<int>(random() % picture.width),
                y = static_cast<int>(random() % picture.height);
      CAPTURE(x);
      CAPTURE(y);
      const PixelTrace trace = trace_pixel(frame, {x, y});
      CHECK(std::equal(trace.pixel.bytes.begin(), trace.pixel.bytes.end(), picture.pixel(x, y)));
      // The recorded merges lead there too: each starts from the result of the one before.
      std::optional<Color> last;
      for (const PrimitiveTrace& primitive : trace.primitives) {
        for (const PieceTrace& piece : primitive.pieces) {
          for (const MergeTrace& merge : piece.merges) {
            if (merge.target != kPictureTarget || merge.sample != 0) continue;
            CHECK(merge.destination == last.value_or(merge.destination));
            last = merge.result;
          }
        }
      }
      drawn += last.has_value();
      if (last && frame.targets[kPictureTarget].samples == 1) CHECK(*last == picture.color(x, y));
      CHECK_NOTHROW(json::Document(app::trace_json(frame, trace), "trace"));
      CHECK(app::trace_text(frame, trace).starts_with(concat("pixel ", x, ',', y)));
    }
    CHECK(drawn > 0);
    CHECK((picture_of(frame) == picture));
  }
}

TEST_CASE("each stage's numbers, worked out by hand") {
  const json::Document output(
      output_of(
          R"({"stages": [{"texture": "ramp", "filter": "linear"}], "tint": [1, 1, 1, 0.2], "blend": "add"})",
          {"--pixel", "1,2", "--json"}),
      "output");
  // A quarter of the way from the black texel to the red one.
  CHECK(numbers(at(output.root(), "color")) == std::vector<double>{64, 0, 0, 255});
  const json::Value primitive = at(output.root(), "primitives").items().front();
  CHECK(at(primitive, "fate").string() == "drawn");
  CHECK(at(primitive, "vertices").items().size() == 3);
  const json::Value piece = at(primitive, "pieces").items().front();
  CHECK(at(piece, "area").number() == 8);
  CHECK(numbers(at(piece, "barycentrics")) == std::vector<double>{0.25, 0.25, 0.5});
  // Twice the area that the centre makes with each edge, in square subpixels.
  std::vector<double> edges;
  for (const json::Value edge : at(piece, "edges").items())
    edges.push_back(at(edge, "value").number() / 65536);
  CHECK(edges == std::vector<double>{8, 4, 4});

  int reads = 0;
  for (const json::Value step : at(piece, "steps").items()) {
    if (!at(step, "texture")) continue;
    ++reads;
    CHECK(numbers(at(at(step, "texture"), "uv")) == std::vector<double>{0.375, 0.5});
    CHECK(numbers(at(at(step, "texture"), "ddx")) == std::vector<double>{0.25, 0});
    const json::Value layer = at(at(step, "texture"), "layers").items().front();
    CHECK(at(layer, "tx").number() == 0.25);
    CHECK(numbers(at(layer, "tap_weights")) == std::vector<double>{0.75, 0.25, 0, 0});
  }
  CHECK(reads == 1);
  const json::Value depth = at(at(piece, "tests").items().front(), "depth");
  CHECK((at(depth, "incoming").number() == 0.5 && at(depth, "stored").number() == 1 &&
         at(depth, "written").boolean()));
  CHECK(numbers(at(at(piece, "merges").items().front(), "destination")) == std::vector<double>{0, 0, 0, 1});
}

TEST_CASE("ties are decided by the top-left rule") {
  CHECK(has(output_of("{}", {"--pixel", "2,0"}), "edge 0 = 0: on a top or left edge, so inside"));
  const std::string diagonal = output_of("{}", {"--pixel", "2,2"});
  CHECK((has(diagonal, "edge 1 = 0: on a bottom or right edge, so outside") &&
         has(diagonal, "primitive 0: missed")));
  CHECK(has(output_of("{}", {"--pixel", "7,7"}), "no primitive touches it"));
}

TEST_CASE("rejected primitives say why") {
  const auto why = [](const std::string& draw) { return output_of(draw, {"--pixel", "1,1"}); };
  CHECK(has(why(R"({"cull": "cw"})"), "culled: it is cw on screen"));
  CHECK(has(why(R"({"scissor": [4, 4, 8, 8]})"), "primitive 0: scissored"));
  CHECK(has(why(R"({"depth": {"compare": "greater"}})"), "depth 0.5 greater 1: fails"));
  CHECK(has(why(R"({"stencil": {"reference": 3, "compare": "equal", "fail": "replace"}})"),
            "stencil 3 equal 0: fails, leaving 3"));
  CHECK(has(why(R"({"tint": [1, 1, 1, 0], "alpha_test": {}})"), "discarded by the alpha test"));
  // The fast path skips this draw by its bounds.
  CHECK(has(why(R"({"mesh": {"quad": {}}, "world": {"translate": [0, 0, 2]}})"),
            "clipped: all of it is outside: far plane"));
}

TEST_CASE("a missing primitive is found without a pixel") {
  const std::string hidden =
      output_of(R"({"mesh": {"quad": {}}}, {"name": "mine"})", {"--draw", "1", "--primitive", "0"});
  CHECK((has(hidden, "pixel 1,1") && has(hidden, "draw 1 \"mine\", primitive 0: failed the depth test")));
  const auto why = [](const std::string& positions) {
    return output_of(R"({"mesh": {"positions": )" + positions + "}}", {"--draw", "0", "--primitive", "0"});
  };
  CHECK(has(why("[[0, 0], [0.5, 0.5], [1, 1]]"), "no area"));
  CHECK(has(why(R"([[0, 0], [0, 1], ["nan", 0]])"), "NaN"));
  CHECK(has(why("[[2, 0], [2, 1], [3, 0]]"), "off the target"));
  CHECK(has(why("[[-1, 0.5], [-0.5, 40], [40, 0.5]]"), "primitive 0: drawn"));
  CHECK(has(output_of("{}", {"--draw", "1", "--primitive", "0"}), "--draw 1: "));
  CHECK(has(output_of("{}", {"--draw", "0", "--primitive", "1"}), "--primitive 1: "));
  CHECK(has(output_of("{}", {"--pixel", "8,0"}), "outside"));
  CHECK(has(output_of("{}", {}), "--pixel"));
}

TEST_CASE("a shader's instructions have their lines and values, and its discards match the picture") {
  const std::string draw = R"({"mesh": {"quad": {}}, "shader": {"source": [
      "float4 vs_main(float3 p : POSITION) : SV_Position { return float4(p, 1); }",
      "float4 ps_main(float4 p : SV_Position) : SV_Target {",
      "  if ((int(p.x) - 5) % 3 == -1) discard;",
      "  return p.y / 8;", "}"]}})";
  const std::string kept = output_of(draw, {"--pixel", "2,1"});
  CHECK_MESSAGE((has(kept, "source:4: ") && has(kept, "= 0.1875") && has(kept, "= 48 48 48 48")), kept);
  const Frame frame = frame_of(scene_of(draw));
  const Image picture = picture_of(frame);
  for (int x = 0; x < 6; ++x) {
    const bool discarded = x == 1 || x == 4;
    CHECK((trace_pixel(frame, {x, 0}).primitives.at(0).fate == Fate::discarded) == discarded);
    CHECK((rgba(picture, x, 0) == 0x000000FF) == discarded);
  }
}

TEST_CASE("any target can be traced, and --break-at without a debugger only draws") {
  CHECK(has(output_of("{}", {"--pixel", "1,1", "--target", "depth"}), "of \"depth\" = 0.5"));
  const Scratch scratch;
  scratch.write("s.json", scene_of("{}"));
  CHECK(run_topleft(scratch, {"render", "s.json", "-o", "out.png", "--break-at", "1,1,0"}).status == 0);
  CHECK(rgba(load_image(scratch / "out.png"), 1, 1) == 0xFFFFFFFF);
  CHECK(has(run_topleft(scratch, {"render", "s.json", "--break-at", "7,7"}).errors, "no primitive"));
}

}  // namespace
}  // namespace topleft::test
