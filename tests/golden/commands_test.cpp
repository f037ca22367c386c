// diff, compare and golden, run as a user runs them.
#include <map>

#include "scenes/assets/picture_file.h"
#include "system/system.h"
#include "tests/golden/helpers.h"

namespace topleft::golden::test {
namespace {

struct Shell : Scratch {
  os::Finished run(std::vector<std::string> arguments, const std::string& wine = "") const {
    arguments.insert(arguments.begin(), TOPLEFT_PROGRAM);
    os::Command command{arguments, {}, folder};
    if (!wine.empty()) command.environment = {{"TOPLEFT_WINE", wine}};
    return os::run(command);
  }
  // As on a disk with room for 1 KB in each file.
  os::Finished run_short_of_space(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"sh", "-c", R"(ulimit -f 2; exec "$@")", "sh", TOPLEFT_PROGRAM});
    return os::run({arguments, {}, folder});
  }
  std::map<Path, std::string> all_files() const {
    std::map<Path, std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (entry.is_regular_file()) files[entry.path()] = read_file(entry.path());
    }
    return files;
  }
  int status(const std::vector<std::string>& arguments) const { return run(arguments).status; }
  void write_scene(const std::string& name) const {
    write(name, R"({"size": [16, 16], "draws": [{"mesh": {"quad": {"size": [1, 1]}}}]})");
  }
};

}  // namespace

TEST_CASE_FIXTURE(Shell, "diff's exit status says matching, different or failed") {
  Image image(4, 4);
  write("a.png", encode_png(image.view()));
  image.pixel(1, 2)[3] = 3;
  write("b.png", encode_png(image.view()));
  write("wide.png", encode_png(Image(5, 4).view()));
  CHECK(status({"diff", "a.png", "a.png"}) == 0);
  const os::Finished different = run({"diff", "a.png", "b.png", "--heat-map", "heat.png"});
  CHECK(different.status == 1);
  CHECK(contains(different.output, "3 levels at 1,2: (0, 0, 0, 0) against (0, 0, 0, 3)"));
  CHECK(contains(read_file(*this / "heat.png"), "PNG"));
  CHECK(contains(run({"diff", "a.png", "b.png", "--json"}).output, R"("differing": 1)"));
  CHECK(status({"diff", "a.png", "b.png", "--levels", "3"}) == 0);
  CHECK(status({"diff", "a.png", "b.png", "--outliers", "1", "--max", "2"}) == 1);
  CHECK(status({"diff", "a.png", "wide.png"}) == 1);
  CHECK(status({"diff", "a.png", "absent.png"}) == 2);
  CHECK(status({"diff", "a.png", "b.png", "--levels", "-1"}) == 2);
  CHECK(status({"diff", "a.png", "b.png", "--heat-map", "./b.png"}) == 2);
}

TEST_CASE_FIXTURE(Shell, "golden updates and checks a folder in shards") {
  CHECK(status({"golden", "check", "."}) == 2);
  for (const char* name : {"g/a.json", "g/b.json", "g/c.json"}) write_scene(name);
  CHECK(status({"golden", "update", "g", "--shard", "1/2"}) == 0);
  CHECK(contains(run({"golden", "check", "g", "--shard", "1/2"}).output, "2 scenes: 2 passed"));
  CHECK(status({"golden", "check", "g", "--shard", "2/2", "--out", "r"}) == 1);
  CHECK(contains(read_file(*this / "r/junit-2of2.xml"), "<failure"));
  CHECK(status({"golden", "update", "g", "--shard", "2/2"}) == 0);
  CHECK(status({"golden", "check", "g", "--out", "g/r"}) == 0);
  CHECK(status({"golden", "check", "g"}) == 0);
  CHECK(status({"golden", "check", "g", "--shard", "3/2"}) == 2);
  CHECK(status({"golden", "check", "g", "--match", "nothing"}) == 2);

  write("g/b.json", "{");
  const os::Finished broken = run({"golden", "check", "g"});
  CHECK(broken.status == 2);
  CHECK(contains(broken.errors, "b.json"));
  CHECK(contains(broken.output, "2 passed"));
}

TEST_CASE_FIXTURE(Shell, "a full disk leaves pictures, manifest and report as they were" *
                             doctest::skip(os::kWindows)) {
  // The first target's picture fits, and the noise does not.
  const auto write_seed = [&](int seed) {
    write("g/a.json", concat(R"({"size": [64, 64], "targets": {"t": {"size": [1, 1]}},
        "passes": [{"target": "t", "clear": {"color": [0.)",
                             seed, R"(, 0, 0]}, "draws": []}],
        "draws": [{"mesh": {"quad": {}}, "stages": [{"texture": {"noise": {"seed": )",
                             seed, "}}}]}]}"));
  };
  write_seed(1);
  REQUIRE(status({"golden", "update", "g"}) == 0);
  REQUIRE(status({"golden", "check", "g", "--out", "r"}) == 0);
  write_seed(2);
  const auto before = all_files();
  for (const os::Finished& full : {run_short_of_space({"golden", "update", "g"}),
                                   run_short_of_space({"golden", "check", "g", "--out", "r"})}) {
    CHECK(full.status == 2);
    CHECK(contains(full.errors, "cannot write"));
  }
  CHECK(all_files() == before);
}

TEST_CASE_FIXTURE(Shell, "odd names of scenes stay text" * doctest::skip(os::kWindows)) {
  for (const char* name : {"-a b", "it's \"<b>\" & $x", "größe 日本", "back\\slash"})
    write_scene(concat("g/", name, ".json"));
  CHECK(status({"golden", "update", "g"}) == 0);
  CHECK(contains(run({"golden", "check", "g", "--out", "r"}).output, "4 scenes: 4 passed"));
  CHECK(contains(read_file(*this / "r/report.html"), "größe 日本"));
  CHECK_FALSE(contains(read_file(*this / "r/report.html"), "<b>"));

  write_scene("g/\x1B[31m \xE9.json");
  const std::string refusal = run({"golden", "update", "g"}).errors;
  CHECK((contains(refusal, "not UTF-8") && !contains(refusal, "\x1B")));
  CHECK(contains(run({"golden", "check", "g"}).output, "5 scenes: 4 passed"));
}

TEST_CASE_FIXTURE(Shell, "compare tells bad input from a missing back end" * doctest::skip(os::kWindows)) {
  write_scene("a.json");
  CHECK(run({"compare", "absent.json"}, "/no/such/wine").status == 2);
  CHECK(run({"compare", "a.json"}, "/no/such/wine").status == 3);
}

}  // namespace topleft::golden::test
