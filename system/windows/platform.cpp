#include "system/platform.h"

#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <fcntl.h>
#include <io.h>
#include <windows.h>
// After windows.h.
#include <shellapi.h>

#include <algorithm>
#include <system_error>
#include <thread>

namespace topleft::os {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_call(const std::string& action) {
  fail("cannot ", action, ": ", std::system_category().message(static_cast<int>(GetLastError())));
}

struct Close {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, Close>;

// NOLINTNEXTLINE(performance-no-int-to-ptr): a handle is a number that has the type of a pointer.
HANDLE as_handle(std::intptr_t number) { return reinterpret_cast<HANDLE>(number); }

std::wstring wide(const std::string& text) { return path_from_utf8(text).wstring(); }

// The inverse of CommandLineToArgvW: backslashes double only where a quote follows them.
std::wstring command_line(const std::vector<std::string>& arguments) {
  std::wstring line;
  for (const std::string& argument : arguments) {
    line += line.empty() ? L"\"" : L" \"";
    std::size_t backslashes = 0;
    for (const wchar_t c : wide(argument)) {
      if (c == L'"') line.append(backslashes + 1, L'\\');
      backslashes = c == L'\\' ? backslashes + 1 : 0;
      line += c;
    }
    line.append(backslashes, L'\\') += L'"';
  }
  return line;
}

std::wstring environment_block(const Command& command) {
  std::wstring block;
  for (const auto& [name, value] : command.environment) block += wide(concat(name, "=", value)) + L'\0';
  wchar_t* ours = GetEnvironmentStringsW();
  for (const wchar_t* entry = ours; *entry; entry += wcslen(entry) + 1) {
    const auto replaces = [&](const auto& variable) {
      const std::wstring start = wide(variable.first + "=");
      return _wcsnicmp(entry, start.c_str(), start.size()) == 0;
    };
    if (std::ranges::none_of(command.environment, replaces)) block += std::wstring(entry) + L'\0';
  }
  FreeEnvironmentStringsW(ours);
  return block + L'\0';
}

struct Started {
  Handle job, handle;  // closing the job ends the process

  int wait() const {
    DWORD status = 0;
    WaitForSingleObject(handle.get(), INFINITE);
    GetExitCodeProcess(handle.get(), &status);
    return static_cast<int>(status);
  }
};

Started start(const Command& command, HANDLE input, HANDLE output, HANDLE errors) {
  const Path program = require_program(command.arguments.at(0));
  Started process{Handle(CreateJobObjectW(nullptr, nullptr))};
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  SetInformationJobObject(process.job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);

  STARTUPINFOW startup{.cb = sizeof startup,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = input,
                       .hStdOutput = output,
                       .hStdError = errors};
  PROCESS_INFORMATION created{};
  if (!CreateProcessW(program.c_str(), command_line(command.arguments).data(), nullptr, nullptr, TRUE,
                      CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT, environment_block(command).data(),
                      command.directory.empty() ? nullptr : command.directory.c_str(), &startup, &created)) {
    fail_call("start " + command.arguments[0]);
  }
  process.handle.reset(created.hProcess);
  AssignProcessToJobObject(process.job.get(), created.hProcess);
  ResumeThread(Handle(created.hThread).get());
  return process;
}

// Named, because anonymous pipes cannot time out.
struct Pipe {
  Handle ours, theirs;

  Pipe() {
    const std::wstring name = wide(concat(R"(\\.\pipe\topleft-)", process_id(), "-", this));
    ours.reset(CreateNamedPipeW(name.c_str(),
                                PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                PIPE_REJECT_REMOTE_CLIENTS, 1, 1 << 16, 1 << 16, 0, nullptr));
    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    theirs.reset(
        CreateFileW(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, &inherited, OPEN_EXISTING, 0, nullptr));
    if (ours.get() == INVALID_HANDLE_VALUE || theirs.get() == INVALID_HANDLE_VALUE) fail_call("make a pipe");
  }

  // Calls ReadFile or WriteFile.
  template <class Call, class Byte>
  Moved transfer(Call call, std::span<Byte> bytes, milliseconds patience) const {
    const Handle done(CreateEventW(nullptr, TRUE, FALSE, nullptr));
    OVERLAPPED overlapped{};
    overlapped.hEvent = done.get();
    const auto size = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), 1 << 16));
    if (!call(ours.get(), bytes.data(), size, nullptr, &overlapped) && GetLastError() != ERROR_IO_PENDING) {
      return 0;
    }
    const bool late = WaitForSingleObject(done.get(), static_cast<DWORD>(patience.count())) != WAIT_OBJECT_0;
    if (late) CancelIoEx(ours.get(), &overlapped);
    DWORD moved = 0;
    if (!GetOverlappedResult(ours.get(), &overlapped, &moved, TRUE) && late) return std::nullopt;
    return moved;
  }
};

class WindowsProcess final : public Process {
 public:
  explicit WindowsProcess(const Command& command)
      : started_(start(command, input_.theirs.get(), output_.theirs.get(), errors_.theirs.get())) {
    for (Pipe* pipe : {&input_, &output_, &errors_}) pipe->theirs.reset();
    watcher_ = std::thread([this] {
      while (WaitForSingleObject(started_.handle.get(), 10) == WAIT_TIMEOUT) drain_errors();
      outcome.set_status(started_.wait());
    });
  }

  ~WindowsProcess() override {
    TerminateJobObject(started_.job.get(), 1);
    watcher_.join();
  }

  Moved write(std::span<const char> bytes, milliseconds patience) override {
    return input_.transfer(WriteFile, bytes, patience);
  }
  Moved read(std::span<char> bytes, milliseconds patience) override {
    return output_.transfer(ReadFile, bytes, patience);
  }
  void close_input() override { input_.ours.reset(); }

 private:
  Moved read_errors(std::span<char> bytes) override {
    return errors_.transfer(ReadFile, bytes, milliseconds(0));
  }

  Pipe input_, output_, errors_;
  Started started_;
  std::thread watcher_;
};

}  // namespace

std::unique_ptr<Process> start_process(const Command& command) {
  return std::make_unique<WindowsProcess>(command);
}

bool is_program(const Path& file) {
  std::error_code ignored;
  return fs::is_regular_file(file, ignored);
}

Naming write_unnamed(const Path& /*folder*/, std::string_view /*bytes*/) { return {}; }

std::array<Path, 2> cache_candidates() {
  return {path_from_utf8(environment_variable("LOCALAPPDATA")) / "topleft",
          fs::temp_directory_path() / "topleft"};
}

bool make_own_folder(const Path& folder) {
  std::error_code ignored;
  fs::create_directories(folder, ignored);
  return fs::is_directory(folder, ignored);
}

int hand_over(const std::vector<std::string>& arguments) {
  return start({arguments}, GetStdHandle(STD_INPUT_HANDLE), GetStdHandle(STD_OUTPUT_HANDLE),
               GetStdHandle(STD_ERROR_HANDLE))
      .wait();
}

FileLock::FileLock(const Path& file, bool wait) {
  HANDLE handle = CreateFileW(file.c_str(), GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                              nullptr, OPEN_ALWAYS, 0, nullptr);
  if (handle == INVALID_HANDLE_VALUE) fail_call("open " + to_utf8(file));
  handle_ = reinterpret_cast<std::intptr_t>(handle);
  OVERLAPPED start{};
  held_ =
      LockFileEx(handle, LOCKFILE_EXCLUSIVE_LOCK | (wait ? 0 : LOCKFILE_FAIL_IMMEDIATELY), 0, 1, 0, &start);
}

FileLock::~FileLock() { CloseHandle(as_handle(handle_)); }

Path executable_path() {
  std::wstring path(32768, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
  return path;
}

std::string environment_variable(const std::string& name) {
  std::wstring value(32768, L'\0');
  value.resize(GetEnvironmentVariableW(wide(name).c_str(), value.data(), static_cast<DWORD>(value.size())));
  return to_utf8(value);
}

long process_id() { return static_cast<long>(GetCurrentProcessId()); }

bool is_terminal(std::FILE* stream) {
  DWORD mode = 0;
  return GetConsoleMode(as_handle(_get_osfhandle(_fileno(stream))), &mode);
}

void break_into_debugger() {
  if (IsDebuggerPresent()) __debugbreak();
}

std::vector<std::string> utf8_arguments(int /*argc*/, char** /*argv*/) {
  SetConsoleOutputCP(CP_UTF8);
  set_binary_mode(stdout);
  set_binary_mode(stderr);
  int count = 0;
  wchar_t** words = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> arguments;
  for (const wchar_t* word : std::span(words, count)) arguments.push_back(to_utf8(word));
  LocalFree(words);
  return arguments;
}

void survive_file_size_limit() {}

void keep_freed_memory() {}

void set_binary_mode(std::FILE* stream) { _setmode(_fileno(stream), _O_BINARY); }

}  // namespace topleft::os
