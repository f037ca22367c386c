// topleft golden check and update: a folder of scenes against stored pictures.
#include "app/commands.h"
#include "app/reporting.h"
#include "app/shared_flags.h"

namespace topleft::app {
namespace {

struct GoldenFlags {
  Path folder;
  std::string match;
  BackendFlags backend;
  ReportFlags report;
  bool replace_hardware = false;
};

golden::Backend open_backend(const BackendFlags& flags) {
  return flags.direct3d ? golden::d3d11_backend(flags.device) : golden::cpu_backend(flags.cpu);
}

// Lost scenes come last.
std::vector<std::string> chosen_scenes(const golden::GoldenFolder& folder, const GoldenFlags& flags) {
  std::vector<std::string> scenes = folder.scenes();
  for (const std::string& lost : folder.lost_scenes()) scenes.push_back(lost);
  std::erase_if(scenes,
                [&](const std::string& scene) { return scene.find(flags.match) == std::string::npos; });
  if (scenes.empty()) fail(to_utf8(flags.folder), ": no scene has \"", flags.match, "\" in its name");
  return scenes;
}

int run_check(const GoldenFlags& flags) {
  const golden::GoldenFolder folder(flags.folder);
  const std::vector<std::string> scenes = chosen_scenes(folder, flags);
  const golden::Backend backend = open_backend(flags.backend);
  const auto check = [&](std::size_t i) {
    return folder.check(scenes[i], backend, flags.backend.cpu.threads);
  };
  return report_scenes(scenes.size(), check, flags.report, true);
}

int run_update(const GoldenFlags& flags) {
  golden::GoldenFolder folder(flags.folder);
  const std::vector<std::string> scenes = chosen_scenes(folder, flags);
  const golden::Backend backend = open_backend(flags.backend);
  print("drawing with " + golden::describe(backend.device));
  int status = kDone;
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    // A shard that removed a lost scene would renumber the others' shares.
    if (!folder.has(scenes[i]) ? flags.report.shard.index != 1 : !flags.report.shard.takes(i)) continue;
    const golden::SceneResult result = golden::guarded(scenes[i], [&](golden::SceneResult&) {
      const bool changed =
          folder.update(scenes[i], backend, {flags.backend.cpu.threads, flags.replace_hardware});
      print((!folder.has(scenes[i]) ? "removed   "
             : changed              ? "updated   "
                                    : "unchanged ") +
            golden::printable(scenes[i]));
    });
    if (result.verdict != golden::Verdict::error) continue;
    note("topleft: " + golden::printable(result.message));
    status = kFailed;
  }
  return status;
}

}  // namespace

void add_golden_command(const Command& root) {
  const auto flags = std::make_shared<GoldenFlags>();
  const Command golden = root.subcommand("golden", "Hold a folder of scenes against stored pictures");
  const Command check =
      golden.subcommand("check", "Compare: exactly if the CPU drew both, by cause if a device drew one");
  const Command update =
      golden.subcommand("update", "Draw the scenes, and store their pictures in DIR/pictures");
  for (const Command& command : {check, update}) {
    command.positional("DIR", flags->folder, "A folder of scene files");
    command.option("--match", "TEXT", flags->match, "Only the scenes that have this in their name");
    add_backend_flags(command, flags->backend);
  }
  add_report_flags(check, flags->report, "Write report.html, report.json and junit.xml there");
  add_shard_flag(update, flags->report.shard);
  update.flag("--replace-hardware", flags->replace_hardware,
              "Let the CPU or a software device replace pictures that a GPU drew");
  golden.examples({"topleft golden update tests/scenes --backend d3d11 --require-hardware",
                   "topleft golden check tests/scenes --out report --shard 1/4"});
  check.examples(
      {"topleft golden check tests/scenes", "topleft golden check tests/scenes --match floor --out report"});
  update.examples({"topleft golden update tests/scenes",
                   "topleft golden update tests/scenes --backend d3d11 --require-hardware"});
  check.run([flags] { return run_check(*flags); });
  update.run([flags] { return run_update(*flags); });
}

}  // namespace topleft::app
