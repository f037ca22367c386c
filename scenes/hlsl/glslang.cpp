#include "scenes/hlsl/glslang.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cstring>
#include <spirv/unified1/spirv.hpp>

#include "scenes/hlsl/source.h"
#include "system/system.h"

namespace topleft::hlsl {
namespace {

using Words = std::vector<std::uint32_t>;

// What the compiler is given. It runs in a folder of its own, so that the user's file names need not suit it.
struct Job {
  std::string name, entry;  // for messages
  std::vector<std::string> options;
  std::vector<std::string> texts;  // of 0.hlsl, which is the main file, 1.hlsl and so on
};

std::string compiler_name() {
  const std::string chosen = os::environment_variable("TOPLEFT_GLSLANG");
  return chosen.empty() ? "glslangValidator" : chosen;
}

std::string numbered_name(std::size_t index) { return concat(index, ".hlsl"); }

// A #line directive holds no escapes.
std::string quotable(std::string name) {
  std::ranges::replace_if(
      name, [](char letter) { return letter == '"' || letter == '\\' || letter == '\n'; }, '_');
  return name;
}

// glslang would follow a circle of includes until memory ran out. With include guards, a file is open twice
// at most.
std::string with_depth_check(const std::string& text, std::size_t index) {
  const std::string open = concat("TOPLEFT_OPEN_", index), twice = concat("TOPLEFT_TWICE_", index);
  return concat("#ifdef ", twice, "\n#line 1\n#error it includes itself and has no include guard\n#else\n",
                "#ifdef ", open, "\n#define ", twice, "\n#endif\n#define ", open, '\n', text,  //
                "\n#ifndef ", twice, "\n#undef ", open, "\n#endif\n#undef ", twice, "\n#endif\n");
}

// `index` is 0 for the main file, and counts the includes from 1.
std::string prepared_text(const HlslSource& source, std::size_t index, std::string text) {
  text = rewrite_directives(text, "include", [&](std::string_view rest) {
    const std::string name = included_name(rest).value_or(std::string(rest));
    const auto found = std::ranges::find(source.includes, name, &ShaderFile::name);
    if (found != source.includes.end())
      return concat("#include \"", numbered_name(found - source.includes.begin() + 1), '"');
    return concat("#error cannot include \"", quotable(name), '"');
  });
  // glslang ignores #pragma once.
  bool once = false;
  text = rewrite_directives(text, "pragma", [&](std::string_view rest) -> std::optional<std::string> {
    if (!rest.starts_with("once")) return std::nullopt;
    once = true;
    return "";
  });
  const std::string& name = index == 0 ? source.file.name : source.includes[index - 1].name;
  const std::string first_line = concat("#line 1 \"", quotable(name), "\"\n");
  text.insert(0, first_line);
  if (index == 0) return text;
  if (!once) return first_line + with_depth_check(text, index);
  return concat("#ifndef TOPLEFT_ONCE_", index, "\n#define TOPLEFT_ONCE_", index, '\n', text, "\n#endif\n");
}

Job make_job(const MendedSource& mended, Stage stage, const std::string& entry,
             const std::vector<bool>& late) {
  const HlslSource& source = mended.original();
  // -Od, because glslang's optimiser folds with Vulkan's meanings and drops what is declared but not used.
  // Registers are shifted by one, so that 0 means that the source names none.
  Job job{source.file.name,
          entry,
          {"-D", "-V", "-g", "-Od", "--hlsl-offsets", "-fhlsl_functionality1", "--sub", "1", "--stb", "1",
           "--ssb", "1", "-S", stage == Stage::vertex ? "vert" : "frag", "-e", entry}};
  for (const auto& [name, value] : source.defines) {
    if (name.empty() || (name + value).find_first_of("\r\n") != std::string::npos) {
      fail(source.file.name, ": a define needs a name, and must fit on one line");
    }
    job.options.push_back(concat("-D", name, '=', value));
  }
  for (std::string& text : mended.texts(late))
    job.texts.push_back(prepared_text(source, job.texts.size(), std::move(text)));
  job.texts[0].insert(0, mended.prelude());
  return job;
}

std::string cache_name(const Job& job) {
  std::string all = compiler_name() + '\0';
  for (const auto* list : {&job.options, &job.texts}) {
    for (const std::string& part : *list) all += part + '\0';
  }
  const XXH128_hash_t hash = XXH3_128bits(all.data(), all.size());
  return concat(std::hex, hash.high64, '-', hash.low64, ".spv");
}

class ScratchFolder {
 public:
  explicit ScratchFolder(const Path& parent) {
    remove_abandoned(parent);
    for (int i = 0;; ++i) {
      path = parent / concat(kPrefix, os::process_id(), '-', i);
      std::error_code error;
      if (create_directories(path, error)) return;
      if (error) fail("cannot make ", to_utf8(path), ": ", error.message());
    }
  }
  ~ScratchFolder() {
    std::error_code ignored;
    remove_all(path, ignored);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  Path path;

 private:
  static constexpr const char* kPrefix = "compiling-";

  // A program that is interrupted leaves its folder behind.
  static void remove_abandoned(const Path& parent) {
    namespace fs = std::filesystem;
    const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours(1);
    std::error_code ignored;
    for (fs::directory_iterator entry(parent, ignored), end; entry != end; entry.increment(ignored)) {
      if (to_utf8(entry->path().filename()).starts_with(kPrefix) &&
          entry->last_write_time(ignored) < long_ago)
        remove_all(entry->path(), ignored);
    }
  }
};

// The first line of the compiler's output that starts with `label`, without that.
std::optional<std::string> first_message(const std::string& output, std::string_view label) {
  const std::size_t found = output.find(label);
  if (found == std::string::npos) return std::nullopt;
  const std::size_t start = found + label.size();
  std::string line = output.substr(start, output.find_first_of("\r\n", start) - start);
  return line.erase(line.find_last_not_of(' ') + 1);
}

// glslang words its errors as "FILE:LINE: 'token' : problem".
std::string plainly(std::string message) {
  constexpr std::string_view kExpected = " : Expected";
  const std::size_t token = message.find(": '");
  if (token == std::string::npos) return message;
  if (message.find("'<bad token>'") != std::string::npos)
    return message.substr(0, token) +
           ": a character that is not ASCII, such as a no-break space, is not in a comment";
  if (message.ends_with(kExpected)) {
    message.resize(message.size() - kExpected.size());
    return message.insert(token + 2, "expected ");
  }
  for (const std::string_view noise : {"'' : ", "'#error' : "}) {
    if (message.compare(token + 2, noise.size(), noise) == 0) message.erase(token + 2, noise.size());
  }
  return message;
}

// The compiler has found fault with the source.
class Rejected : public Error {
 public:
  using Error::Error;
};

void check_compiler_output(const Job& job, const os::Finished& finished) {
  const std::string output = finished.output + finished.errors, start = job.name + ": " + compiler_name();
  if (const auto error = first_message(output, "ERROR: "))
    throw Rejected(error->starts_with("Linking") ? job.name + ": " + *error : plainly(*error));
  if (output.find("Entry point not found") != std::string::npos)
    fail(job.name, ": there is no function \"", job.entry, '"');
  // These are only remarks to glslang, which goes on to write wrong code.
  for (const char* label : {"error: ", "Missing functionality: "}) {
    if (const auto remark = first_message(output, label))
      fail(start, " cannot compile ", job.entry, ": ", *remark);
  }
  if (output.find("bad_alloc") != std::string::npos) fail(start, " ran out of memory on ", job.entry);
  if (finished.status != 0)
    throw Rejected(concat(start, " crashed on ", job.entry, " (status ", finished.status, ')'));
}

// glslang does not notice a full disk.
std::optional<Words> read_if_whole(const Path& file) {
  constexpr std::uint32_t kFunctionEnd = 1 << 16 | spv::OpFunctionEnd;
  std::error_code error;
  const std::uintmax_t size = file_size(file, error);
  if (error || size == 0 || size % 4 != 0) return std::nullopt;
  Words words = read_spirv(file);
  return words.back() == kFunctionEnd ? std::optional(std::move(words)) : std::nullopt;
}

Words run_compiler(const Job& job) {
  const std::optional<Path> program = os::find_program(compiler_name());
  if (!program) {
    fail(job.name, ": compiling HLSL needs the program ", compiler_name(),
         " (Debian's glslang-tools, or the Vulkan SDK)");
  }
  const ScratchFolder scratch(os::cache_folder());
  for (std::size_t i = 0; i < job.texts.size(); ++i)
    write_file(scratch.path / numbered_name(i), job.texts[i]);

  os::Command command{.arguments = job.options, .directory = scratch.path};
  command.arguments.insert(command.arguments.begin(), to_utf8(absolute(*program)));
  command.arguments.insert(command.arguments.end(), {numbered_name(0), "-o", "out.spv"});
  check_compiler_output(job, os::run(command));
  std::optional<Words> words = read_if_whole(scratch.path / "out.spv");
  if (!words)
    fail(job.name, ": the compiler could not write to ", to_utf8(scratch.path), "; is the disk full?");
  return std::move(*words);
}

// Makes each % late, except those that an array's size, a case label or an #if needs early. Halving finds
// them.
Words compile_with_late_remainders(const MendedSource& source, Stage stage, const std::string& entry) {
  std::vector<bool> late(source.remainder_count(), true);
  const auto compile = [&] { return run_compiler(make_job(source, stage, entry, late)); };
  try {
    return compile();
  } catch (const Rejected&) {
    if (late.empty()) throw;
  }
  late.flip();
  Words words = compile();
  for (std::vector<std::pair<std::size_t, std::size_t>> ranges{{0, late.size()}}; !ranges.empty();) {
    const auto [first, end] = ranges.back();
    ranges.pop_back();
    std::fill_n(late.begin() + first, end - first, true);
    try {
      words = compile();
    } catch (const Rejected&) {
      std::fill_n(late.begin() + first, end - first, false);
      const std::size_t middle = (first + end) / 2;
      if (middle != first) ranges.insert(ranges.end(), {{first, middle}, {middle, end}});
    }
  }
  source.check_early_remainders(late);
  return words;
}

// Undoes the shift of registers.
void restore_registers(Words& words) {
  constexpr std::size_t kHeaderWords = 5;
  constexpr std::uint32_t kDecorateWithOperand = 4 << 16 | spv::OpDecorate;
  for (std::size_t i = kHeaderWords; i + 3 < words.size(); i += std::max(words[i] >> 16, 1u)) {
    if (words[i] != kDecorateWithOperand || words[i + 2] != spv::DecorationBinding) continue;
    if (words[i + 3] == 0) {
      words[i + 2] = spv::DecorationDescriptorSet;  // which nothing reads
    } else {
      --words[i + 3];
    }
  }
}

}  // namespace

std::vector<std::uint32_t> read_spirv(const Path& file) {
  const std::string bytes = read_file(file, 4 * std::uint64_t{limits::kSpirvWords});
  if (bytes.empty() || bytes.size() % 4 != 0) fail(to_utf8(file), ": not a SPIR-V module");
  std::vector<std::uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

std::vector<std::uint32_t> compile_stage(const MendedSource& source, Stage stage, const std::string& entry) {
  const Job job = make_job(source, stage, entry, std::vector<bool>(source.remainder_count()));
  const Path cached = os::cache_folder() / "shaders" / cache_name(job);
  if (std::optional<Words> words = read_if_whole(cached)) return std::move(*words);

  Words words = compile_with_late_remainders(source, stage, entry);
  restore_registers(words);
  try {
    write_file(cached, {reinterpret_cast<const char*>(words.data()), 4 * words.size()});
  } catch (const Error&) {  // the next run compiles it again
  }
  return words;
}

}  // namespace topleft::hlsl
