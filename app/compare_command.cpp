// topleft compare: the CPU against Direct3D 11, with a cause for each pixel that differs.
#include "app/backend.h"
#include "app/commands.h"
#include "app/reporting.h"

namespace topleft::app {
namespace {

struct CompareFlags {
  std::vector<Path> inputs;
  SceneFlags scene;
  RendererOptions cpu;
  d3d11::DeviceOptions device;
  golden::Scrutiny scrutiny = golden::Scrutiny::differences;
  ReportFlags report{.folder = "topleft-report"};
};

// The arguments with which another command draws the same frame.
std::vector<std::string> scene_arguments(const Path& input, const SceneFlags& flags) {
  const auto text = [](auto number) { return json::Output(number).text(); };
  const SceneOptions& options = flags.options;
  std::vector<std::string> arguments{golden::as_argument(input)};
  if (const auto& size = flags.request.size)
    arguments.push_back(concat("--size=", size->width, "x", size->height));
  if (flags.request.time != 0) arguments.push_back("--time=" + text(flags.request.time));
  if (options.samples) arguments.push_back(concat("--samples=", *options.samples));
  if (const auto& c = options.background) {
    arguments.push_back(
        concat("--background=", text(c->r), ",", text(c->g), ",", text(c->b), ",", text(c->a)));
  }
  if (const auto& d = options.direction)
    arguments.push_back(concat("--direction=", text(d->yaw), ",", text(d->pitch)));
  if (options.model_camera) arguments.push_back("--camera=" + *options.model_camera);
  return arguments;
}

int run_compare(const CompareFlags& flags) {
  const golden::Backend cpu = golden::cpu_backend(flags.cpu);
  std::optional<golden::Backend> device;  // not started for input that cannot be read
  const auto compare = [&](std::size_t i) {
    const Path& input = flags.inputs[i];
    return golden::guarded(to_utf8(input), [&](golden::SceneResult& result) {
      const Frame frame = open_scene(input, flags.scene, flags.cpu).frame(flags.scene.request);
      if (!device) device = golden::d3d11_backend(flags.device);
      result.theirs = device->device;
      result.trace_arguments = scene_arguments(input, flags.scene);
      result.comparison = golden::compare(frame, cpu, *device, {flags.cpu.threads, flags.scrutiny});
      result.verdict = result.comparison->passed() ? golden::Verdict::passed : golden::Verdict::failed;
    });
  };
  const int status = report_scenes(flags.inputs.size(), compare, flags.report, false);
  if (status == kDifferent && device && device->device && !device->device->hardware) {
    note(
        "note: the device is software, which is known to break some of Direct3D's rules, such as those for "
        "lines");
  }
  return status;
}

}  // namespace

void add_compare_command(const Command& root) {
  const auto flags = std::make_shared<CompareFlags>();
  const Command compare =
      root.subcommand("compare", "Draw on the CPU and with Direct3D 11, and give each difference a cause");
  compare.positional("INPUT", flags->inputs, "Scene or model files");
  add_report_flags(compare, flags->report,
                   "Where report.html, report.json and junit.xml go (topleft-report)");
  compare.flag(
      "--all-pixels", [flags] { flags->scrutiny = golden::Scrutiny::all_pixels; },
      "Also hold the pixels that agree against the rules");
  add_scene_flags(compare, flags->scene);
  add_cpu_flags(compare, flags->cpu);
  add_device_flags(compare, flags->device);
  compare.examples(
      {"topleft compare scenes/cubes.json", "topleft compare scenes/*.json --require-hardware --out report"});
  compare.run([flags] { return run_compare(*flags); });
}

}  // namespace topleft::app
