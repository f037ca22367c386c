#include "app/reporting.h"

#include <climits>
#include <cstdio>

namespace topleft::app {

void add_shard_flag(const Command& command, golden::Shard& shard) {
  const auto parse = [&shard](const std::string& text) {
    const std::vector<std::string> parts = split(text, '/', 2, 2, "I/N, such as 1/4");
    shard.count = parse_int(parts[1], 1, INT_MAX);
    shard.index = parse_int(parts[0], 1, shard.count);
  };
  command.parsed_option("--shard", "I/N", parse, "Take the Ith of N shares of the scenes, from 1");
}

void add_report_flags(const Command& command, ReportFlags& flags, const std::string& out_help) {
  command.option("-o,--out", "DIR", flags.folder, out_help);
  command.flag("--json", flags.json, "Print JSON");
  add_shard_flag(command, flags.shard);
}

int report_scenes(std::size_t count, const std::function<golden::SceneResult(std::size_t)>& result,
                  const ReportFlags& flags, bool brief) {
  using golden::Verdict;
  golden::Report report(flags.folder.has_value());
  std::string sides;
  for (std::size_t i = 0; i < count; ++i) {
    if (!flags.shard.takes(i)) continue;
    const golden::SceneResult scene = result(i);
    report.add(scene);
    if (scene.verdict == Verdict::error) {
      note("topleft: " + golden::printable(scene.message));
    } else if (!flags.json) {
      if (scene.comparison && sides != golden::sides_text(scene)) print(sides = golden::sides_text(scene));
      const std::string text = to_text(scene);
      print(brief && scene.verdict != Verdict::failed ? text.substr(0, text.find('\n')) : text);
      std::fflush(stdout);  // keeps its order with standard error, and shows progress through a pipe
    }
  }
  const bool compared_nothing = report.count(Verdict::error) == count;
  if (flags.json || !compared_nothing) print(flags.json ? report.json() : report.summary());
  std::fflush(stdout);
  if (flags.folder) {
    const std::string suffix =
        flags.shard.count > 1 ? concat("-", flags.shard.index, "of", flags.shard.count) : "";
    const Path page = report.write(*flags.folder, suffix);
    if (!compared_nothing) note("report: " + to_utf8(page));
  }
  return report.count(Verdict::error) > 0 ? kFailed : report.count(Verdict::failed) > 0 ? kDifferent : kDone;
}

}  // namespace topleft::app
