// Everything that topleft asks of the operating system, on POSIX and on Windows. All text is UTF-8.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "rasterizer/frame/error.h"

namespace topleft::os {

#ifdef _WIN32
inline constexpr bool kWindows = true;
#else
inline constexpr bool kWindows = false;
#endif

// A program to run. No shell sees any of it.
struct Command {
  std::vector<std::string> arguments;  // the first is the program: a path, or a name to find on PATH
  std::vector<std::pair<std::string, std::string>> environment;  // added to ours, or replacing
  std::filesystem::path directory;                               // empty for ours
};

// A child did not answer in time.
class Timeout : public Error {
 public:
  using Error::Error;
};

class Process;

// A running program with pipes for its standard streams. It is ended when this object is destroyed, and when
// our process dies, however that happens.
class Child {
 public:
  // Throws Unavailable if the program is not found.
  explicit Child(const Command& command);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  // These throw Timeout if nothing moves for `patience`.
  // False if the child has closed its input.
  bool write(std::span<const char> bytes, std::chrono::milliseconds patience);
  // The number of bytes read, which is 0 only at the end of the child's output.
  std::size_t read_some(std::span<char> bytes, std::chrono::milliseconds patience);
  // The exit status: 128 plus the signal, if one ended it.
  int wait(std::chrono::milliseconds patience);

  void close_input();
  // What it has written to its standard error since the last call; of a long text, the start and the end.
  std::string take_errors();

 private:
  std::string name_;
  std::unique_ptr<Process> process_;
};

struct Finished {
  int status = 0;
  std::string output, errors;
};

// Runs a program to its end, with no input. Throws Unavailable if it is not found, and Timeout.
Finished run(const Command& command, std::chrono::milliseconds patience = std::chrono::seconds(60));
// Hands our standard streams to a program, and gives its exit status. On POSIX it replaces this process.
int hand_over(const std::vector<std::string>& arguments);
// Looks on PATH, unless the name has a folder in it.
std::optional<std::filesystem::path> find_program(const std::string& name);

// Held against other processes and other objects, until destroyed or until our process dies.
class FileLock {
 public:
  // Both make the file if it is missing. The first waits; the second gives null if the lock is taken.
  static std::unique_ptr<FileLock> acquire(const std::filesystem::path& file);
  static std::unique_ptr<FileLock> try_acquire(const std::filesystem::path& file);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

 private:
  FileLock(const std::filesystem::path& file, bool wait);
  std::intptr_t handle_ = -1;
  bool held_ = false;
};

// topleft's folder in the user's cache, made if missing: under XDG_CACHE_HOME, ~/.cache or LOCALAPPDATA, or,
// where that cannot be written, a private one among the temporary files.
std::filesystem::path cache_folder();
std::filesystem::path executable_path();
// Empty if not set.
std::string environment_variable(const std::string& name);
long process_id();

bool is_terminal(std::FILE* stream);
// Stops in the debugger, as a breakpoint does. Does nothing where none is attached.
void break_into_debugger();
// main()'s arguments, the program's name included. On Windows, also makes output what it is on Linux:
// UTF-8, with lines that end in LF.
std::vector<std::string> utf8_arguments(int argc, char** argv);
// Makes a write past `ulimit -f` fail as on a full disk, and not end the process. For main() to call.
void survive_file_size_limit();
// Keeps freed memory for reuse, since the first touch of a fresh page costs more than filling it. For main().
void keep_freed_memory();
// Stops Windows from translating line ends in a stream.
void set_binary_mode(std::FILE* stream);

}  // namespace topleft::os
