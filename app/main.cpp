// The topleft command.
#include <cstdlib>

#include "app/commands.h"
#include "system/system.h"

namespace topleft::app {
namespace {

constexpr const char* kStatuses =
    "Exit status: 0 done or matching, 1 pictures differ, 2 bad input or failure, 3 back end not available.";

void declare_commands(const Command& root) {
  add_render_command(root);
  add_compare_command(root);
  add_diff_command(root);
  add_golden_command(root);
  add_bench_command(root);
  add_trace_command(root);
  add_view_command(root);
  add_info_command(root);
  root.examples(
      {"topleft render scenes/cubes.json -o cubes.png", "topleft compare scenes/cubes.json --out report",
       "topleft trace scenes/cubes.json --pixel 320,240", "topleft render --help"},
      kStatuses);
}

// OpenMP's runtime calls exit(1) when it cannot start a thread, and 1 would mean that pictures differ.
bool main_has_returned = false;
void fail_if_cut_short() {
  if (!main_has_returned) std::_Exit(kFailed);
}

}  // namespace
}  // namespace topleft::app

int main(int argc, char** argv) {
  using namespace topleft;
  os::survive_file_size_limit();
  os::keep_freed_memory();
  std::atexit(app::fail_if_cut_short);
  const std::vector<std::string> arguments = os::utf8_arguments(argc, argv);
  const int status = app::run_program("topleft", "A software rasterizer with Direct3D's rules.",
                                      {arguments.begin() + 1, arguments.end()}, app::declare_commands);
  app::main_has_returned = true;
  return status;
}
