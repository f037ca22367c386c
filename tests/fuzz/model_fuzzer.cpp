// An OBJ, glTF or GLB file to a frame, which must be valid. In an OBJ, a form feed starts the file "a.mtl".
#include "rasterizer/frame/float_mode.h"
#include "rasterizer/frame/validate.h"
#include "scenes/assets/model_builder.h"
#include "scenes/assets/picture_file.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/support/scratch.h"

namespace topleft::test {
void fuzz(std::string_view input) {
  static const Scratch folder;
  static const Path kTexture = folder.write("a.png", encode_png(Image(2, 2).view()));
  const StandardFloatMode mode;
  ModelBuilder builder(folder / "model", {.srgb = input.size() % 2 == 1, .threads = 1, .max_bytes = 1 << 20});
  if (input.starts_with('{') || input.starts_with("glTF")) {
    read_gltf(std::string(input), builder);
  } else {
    const std::size_t end = std::min(input.find('\f'), input.size());
    folder.write("a.mtl", input.substr(end));
    read_obj(std::string(input.substr(0, end)), builder);
  }

  ModelView view{.background = kTransparent};
  if (!builder.model().cameras.empty()) view.camera = "";
  const Frame frame = model_frame(builder.model(), view);
  try {
    validate(frame);
  } catch (const Error& error) {
    require(false, error.what());
  }
}

}  // namespace topleft::test
