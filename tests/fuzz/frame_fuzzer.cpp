// Random frames, with NaN and huge vertices. The fast path must give the bytes of the plainest one.
#include "rasterizer/renderer.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/support/random_frame.h"

namespace topleft::test {

void fuzz(std::string_view input) {
  Choices choices(std::span(reinterpret_cast<const std::uint8_t*>(input.data()), input.size()));
  const Frame frame = random_frame(choices, {.side = 72, .draws = 4, .vertices = 200, .wild = true});
  static Renderer fast({.threads = 1});
  static Renderer vector({.threads = 1, .skip_hidden_work = false});
  static Renderer scalar({.threads = 1, .isa = "scalar", .skip_hidden_work = false});
  // Under the sanitizers, the scalar kernels take many times as long as all the rest.
  Renderer& plain = input.size() % 32 == 0 ? scalar : vector;
  try {
    require(fast.render(frame).targets == plain.render(frame).targets, "the two renderers differ");
  } catch (const Error& error) {
    require(false, error.what());
  }
}

}  // namespace topleft::test
