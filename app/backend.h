// The back end that the command line chose.
#pragma once

#include <optional>
#include <string>

#include "app/shared_flags.h"
#include "scenes/json/output.h"

namespace topleft::app {

class Backend {
 public:
  // Throws Unavailable if Direct3D is chosen and cannot run.
  explicit Backend(const BackendFlags& flags);

  // An Error gains the name of `input`, which the frame came from.
  const Rendering& render(const Frame& frame, const Path& input);

  // Only the CPU has these.
  Image view(const Frame& frame, DebugView view, int target);

  // One line that says what draws.
  std::string describe() const;
  // The same, as members of a JSON object.
  void describe(json::Output& object) const;

 private:
  std::optional<Renderer> cpu_;
  std::optional<d3d11::Device> device_;
};

// Such as "CPU (avx2, 2 threads)".
std::string describe_cpu(const Renderer& renderer);

// For --target: fails with the names that there are.
int target_named(const Frame& frame, const std::string& name);

// Decodes files on as many threads as will draw.
Scene open_scene(const Path& input, const SceneFlags& scene, const RendererOptions& cpu);

}  // namespace topleft::app
