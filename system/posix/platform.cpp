#include "system/platform.h"

#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <future>
#include <system_error>
#include <thread>

namespace topleft::os {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_call(const std::string& action) {
  const int error = errno;
  fail("cannot ", action, ": ", std::generic_category().message(error));
}

template <class Call>
auto uninterrupted(Call call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

// A pair of sockets, because writing to a closed pipe would raise SIGPIPE in the host program.
struct Pipe {
  int ours = -1, theirs = -1;

  Pipe() {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) fail_call("make a pipe");
    ours = ends[0];
    theirs = ends[1];
  }
  ~Pipe() {
    close(ours);
    close_theirs();
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;

  void close_theirs() {
    if (theirs >= 0) close(std::exchange(theirs, -1));
  }
  bool ready(short event, milliseconds patience) const {
    pollfd watched{ours, event, 0};
    return uninterrupted([&] { return poll(&watched, 1, static_cast<int>(patience.count())); }) > 0;
  }
  Moved read(std::span<char> bytes, milliseconds patience) const {
    if (!ready(POLLIN, patience)) return std::nullopt;
    return std::max<ssize_t>(0, recv(ours, bytes.data(), bytes.size(), MSG_DONTWAIT));
  }
  Moved write(std::span<const char> bytes, milliseconds patience) const {
    if (!ready(POLLOUT, patience)) return std::nullopt;
    return std::max<ssize_t>(0, send(ours, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL));
  }
};

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_of(const Command& command) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry; ++entry) entries.emplace_back(*entry);
  for (const auto& [name, value] : command.environment) {
    const std::string start = name + "=";
    std::erase_if(entries, [&](const std::string& entry) { return entry.starts_with(start); });
    entries.push_back(start + value);
  }
  return entries;
}

class PosixProcess final : public Process {
 public:
  explicit PosixProcess(const Command& command) {
    const Path program = require_program(command.arguments.at(0));
    const std::vector<std::string> environment = environment_of(command);
    std::promise<int> forked;
    std::future<int> error = forked.get_future();
    // Linux signals a child when the thread that forked it ends, so one thread stays with it for its life.
    watcher_ = std::thread([&, forked = std::move(forked)]() mutable {
      const std::vector<char*> argv = pointers_to(command.arguments), envp = pointers_to(environment);
      const pid_t parent = getpid();
      id_ = fork();
      if (id_ == 0) become(program, argv, envp, command.directory, parent);
      const bool started = id_ > 0;
      forked.set_value(started ? 0 : errno);
      if (started) watch();
    });
    if (const int code = error.get()) {
      watcher_.join();
      fail("cannot start ", command.arguments[0], ": ", std::generic_category().message(code));
    }
    for (Pipe* pipe : {&input_, &output_, &errors_}) pipe->close_theirs();
  }

  ~PosixProcess() override {
    if (!outcome.wait(milliseconds(0))) kill(id_, SIGTERM);
    if (!outcome.wait(milliseconds(1000))) kill(id_, SIGKILL);
    watcher_.join();
    waitpid(id_, nullptr, 0);
  }

  Moved write(std::span<const char> bytes, milliseconds patience) override {
    return input_.write(bytes, patience);
  }
  Moved read(std::span<char> bytes, milliseconds patience) override { return output_.read(bytes, patience); }
  void close_input() override { shutdown(input_.ours, SHUT_WR); }

 private:
  Moved read_errors(std::span<char> bytes) override { return errors_.read(bytes, milliseconds(0)); }

  // Runs between fork and exec, where nothing may allocate.
  [[noreturn]] void become(const Path& program, const std::vector<char*>& argv,
                           const std::vector<char*>& envp, const Path& directory, pid_t parent) const {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(input_.theirs, STDIN_FILENO);
    dup2(output_.theirs, STDOUT_FILENO);
    dup2(errors_.theirs, STDERR_FILENO);
    if (getppid() == parent && (directory.empty() || chdir(directory.c_str()) == 0)) {
      execve(program.c_str(), argv.data(), envp.data());
    }
    _exit(127);
  }

  // Collects standard error until the child ends; a grandchild may hold the pipe open beyond that. The child
  // is left a zombie, so that its id cannot come to mean another process.
  void watch() {
    siginfo_t end{};
    const auto ended = [&](int flags) {
      return uninterrupted([&] { return waitid(P_PID, id_, &end, WEXITED | WNOWAIT | flags); }) != 0 ||
             end.si_pid != 0;
    };
    while (!ended(WNOHANG) && drain_errors()) errors_.ready(POLLIN, milliseconds(20));
    ended(0);
    outcome.set_status(end.si_code == CLD_EXITED ? end.si_status : 128 + end.si_status);
  }

  Pipe input_, output_, errors_;
  pid_t id_ = -1;
  std::thread watcher_;
};

}  // namespace

std::unique_ptr<Process> start_process(const Command& command) {
  return std::make_unique<PosixProcess>(command);
}

bool is_program(const Path& file) {
  std::error_code ignored;
  return fs::is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0;
}

Naming write_unnamed(const Path& folder, std::string_view bytes) {
  const int opened = open(folder.empty() ? "." : folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (opened < 0) return {};
  const std::shared_ptr<const int> file(new int(opened), [](const int* descriptor) {
    close(*descriptor);
    delete descriptor;
  });
  while (!bytes.empty()) {
    const ssize_t count = uninterrupted([&] { return write(*file, bytes.data(), bytes.size()); });
    if (count <= 0) return {};
    bytes.remove_prefix(count);
  }
  return [file](const Path& name) {
    return linkat(AT_FDCWD, concat("/proc/self/fd/", *file).c_str(), AT_FDCWD, name.c_str(),
                  AT_SYMLINK_FOLLOW) == 0;
  };
}

std::array<Path, 2> cache_candidates() {
  const Path xdg = environment_variable("XDG_CACHE_HOME");
  const Path home = environment_variable("HOME");
  const Path temporary = environment_variable("TMPDIR");
  return {(xdg.is_absolute() ? xdg : home / ".cache") / "topleft",
          (temporary.is_absolute() ? temporary : "/tmp") / concat("topleft-", getuid())};
}

// Programs are run from the cache, so it must not be a folder that another user has planted.
bool make_own_folder(const Path& folder) {
  std::error_code ignored;
  fs::create_directories(folder.parent_path(), ignored);
  mkdir(folder.c_str(), 0700);
  struct stat link {};
  return lstat(folder.c_str(), &link) == 0 && link.st_uid == geteuid() && fs::is_directory(folder, ignored) &&
         access(folder.c_str(), W_OK) == 0;
}

int hand_over(const std::vector<std::string>& arguments) {
  const Path program = require_program(arguments.at(0));
  std::fflush(nullptr);
  execv(program.c_str(), pointers_to(arguments).data());
  fail_call("start " + arguments[0]);
}

FileLock::FileLock(const Path& file, bool wait)
    : handle_(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)) {
  if (handle_ < 0) fail_call("open " + file.string());
  held_ =
      uninterrupted([&] { return flock(static_cast<int>(handle_), LOCK_EX | (wait ? 0 : LOCK_NB)); }) == 0;
  if (!held_ && errno != EWOULDBLOCK) {
    close(static_cast<int>(handle_));
    fail_call("lock " + file.string());
  }
}

FileLock::~FileLock() { close(static_cast<int>(handle_)); }

Path executable_path() { return fs::read_symlink("/proc/self/exe"); }

std::string environment_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value ? value : "";
}

long process_id() { return getpid(); }

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

void break_into_debugger() {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("TracerPid:") && line != "TracerPid:\t0") std::raise(SIGTRAP);
  }
}

std::vector<std::string> utf8_arguments(int argc, char** argv) { return {argv, argv + argc}; }

void survive_file_size_limit() { std::signal(SIGXFSZ, SIG_IGN); }

void keep_freed_memory() {
#ifdef M_MMAP_THRESHOLD
  mallopt(M_MMAP_THRESHOLD, 32 << 20);  // the most that glibc allows
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
#endif
}

void set_binary_mode(std::FILE* /*stream*/) {}

}  // namespace topleft::os
