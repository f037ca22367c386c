#include "app/backend.h"

#include "golden/report/formats.h"
#include "rasterizer/frame/error.h"
#include "scenes/format/draws.h"
#include "scenes/json/spelling.h"

namespace topleft::app {

Backend::Backend(const BackendFlags& flags) {
  if (flags.direct3d) {
    device_.emplace(flags.device);
    return;
  }
  // Drawing on the CPU would pass it off as what these ask for.
  const d3d11::DeviceOptions& device = flags.device;
  if (device.require_hardware || device.debug || !device.adapter.empty() ||
      device.compiler != d3d11::ShaderCompiler::automatic) {
    fail("the Direct3D options need --backend d3d11");
  }
  cpu_.emplace(flags.cpu);
}

const Rendering& Backend::render(const Frame& frame, const Path& input) {
  try {
    return cpu_ ? cpu_->render(frame) : device_->render(frame);
  } catch (const Unavailable&) {
    throw;
  } catch (const Error& error) {
    fail(to_utf8(input), ": ", error.what());
  }
}

Image Backend::view(const Frame& frame, DebugView view, int target) {
  if (!cpu_) fail("--view shows what the CPU pipeline did; for Direct3D's depth, use --target depth");
  return debug_view(*cpu_, frame, view, target);
}

std::string Backend::describe() const {
  return cpu_ ? describe_cpu(*cpu_) : "Direct3D 11 on " + d3d11::describe(device_->info());
}

void Backend::describe(json::Output& object) const {
  if (cpu_) {
    object.add("backend", "cpu").add("isa", cpu_->isa()).add("threads", cpu_->threads());
  } else {
    object.add("backend", "d3d11").add("device", golden::device_json(device_->info()));
  }
}

std::string describe_cpu(const Renderer& renderer) {
  return concat("CPU (", renderer.isa(), ", ", renderer.threads(),
                renderer.threads() == 1 ? " thread)" : " threads)");
}

int target_named(const Frame& frame, const std::string& name) {
  if (const std::optional<int> target = format::find_target(frame, name)) return *target;
  fail("--target: ", json::unknown_name("target", name, format::target_names(frame)));
}

Scene open_scene(const Path& input, const SceneFlags& scene, const RendererOptions& cpu) {
  SceneOptions options = scene.options;
  options.threads = cpu.threads;
  return Scene(input, options);
}

}  // namespace topleft::app
