#include "cmd/spark/driver_process.h"

#include <fcntl.h>
#include <poll.h>
#include <re2/re2.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cassert>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "cmd/data_folder.h"
#include "cmd/session/resources.h"

namespace mrclean::spark {
namespace {

constexpr std::chrono::milliseconds tick(20);
// How long Spark gets to end, after each ever firmer request.
constexpr std::chrono::seconds time_to_stop(30);

// The socket's name follows a zero byte, which puts it in the abstract namespace, so nothing is
// left on disk.
File listen_at(const std::string& name) {
  File listener(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "a socket for Spark's driver");
  sockaddr_un address{AF_UNIX, {}};
  assert(name.size() < sizeof address.sun_path);
  name.copy(address.sun_path + 1, name.size());
  const size_t size = offsetof(sockaddr_un, sun_path) + 1 + name.size();
  if (!listener.is_open() ||
      bind(listener.descriptor(), reinterpret_cast<sockaddr*>(&address), size) != 0 ||
      listen(listener.descriptor(), 1) != 0) {
    throw file_error("create", listener.name(), errno);
  }
  return listener;
}

bool is_from_this_user(const File& connection) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(connection.descriptor(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         peer.uid == geteuid();
}

std::vector<std::string> submit_words(const Settings& settings, const std::string& address) {
  const std::filesystem::path script = data_folder() / "spark/driver.py";
  if (!std::filesystem::exists(script)) {
    throw failure("the Spark driver {} is missing; install mrclean again", script.string());
  }
  std::vector<std::string> words{"spark-submit",          "--master", settings.spark_master,
                                 "--deploy-mode",         "client",   "--conf",
                                 "spark.app.name=mrclean"};
  for (const std::string& setting : settings.spark_settings) {
    words.insert(words.end(), {"--conf", setting});
  }
  words.insert(words.end(), {script, address});
  return words;
}

// Returns an errno value, or 0.
int spawn(std::vector<std::string> words, int log, pid_t& process) {
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, log, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, log, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  const int code =
      posix_spawnp(&process, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return code;
}

}  // namespace

DriverProcess::DriverProcess(const Settings& settings) {
  const std::string address = "mrclean-" + unique_suffix();
  const File listener = listen_at(address);
  if (!settings.verbose) log_ = File::temporary(Resources({}, {}).spill_folder);
  start(settings, address);
  File connection = await_connection(listener);
  const HoldSignals hold;
  channel_.emplace(std::move(connection));
}

void DriverProcess::start(const Settings& settings, const std::string& address) {
  std::vector<std::string> words = submit_words(settings, address);
  const int log = log_.is_open() ? log_.descriptor() : STDERR_FILENO;
  const HoldSignals hold;
  int code = spawn(words, log, process_);
  if (const char* home = std::getenv("SPARK_HOME"); code == ENOENT && home != nullptr) {
    words[0] = fmt::format("{}/bin/spark-submit", home);
    code = spawn(words, log, process_);
  }
  if (code == ENOENT) {
    throw failure(
        "--spark needs spark-submit, which is neither on PATH nor in $SPARK_HOME/bin. Run this "
        "where you submit other Spark jobs, or install Java and then `pip install pyspark`.");
  }
  if (code != 0) throw file_error("run", words[0], code);
}

File DriverProcess::await_connection(const File& listener) {
  while (!has_ended()) {
    pollfd waiting{listener.descriptor(), POLLIN, 0};
    if (poll(&waiting, 1, tick.count()) <= 0) continue;
    File connection(accept4(listener.descriptor(), nullptr, nullptr, SOCK_CLOEXEC),
                    listener.name());
    if (connection.is_open() && is_from_this_user(connection)) return connection;
  }
  throw early_exit_error();
}

bool DriverProcess::has_ended() {
  const HoldSignals hold;
  if (process_ != 0 && waitpid(process_, nullptr, WNOHANG) != 0) process_ = 0;
  return process_ == 0;
}

void DriverProcess::stop() {
  const auto wait_for_end = [&] {
    const auto deadline = std::chrono::steady_clock::now() + time_to_stop;
    while (!has_ended() && std::chrono::steady_clock::now() < deadline) {
      std::this_thread::sleep_for(tick);
    }
  };
  if (channel_) {
    channel_->hang_up();
    wait_for_end();
  }
  for (const int signal : {SIGTERM, SIGKILL}) {
    const HoldSignals hold;
    if (!has_ended()) kill(-process_, signal);
    wait_for_end();
  }
}

Error DriverProcess::early_exit_error() {
  constexpr size_t most_bytes = size_t{64} << 10;
  constexpr size_t most_lines = 3;
  stop();
  if (!log_.is_open()) return failure("Spark stopped early; its log is above");
  const auto size = static_cast<uint64_t>(log_.status().st_size);
  std::string text(std::min<uint64_t>(size, most_bytes), '\0');
  log_.read_at(text.data(), text.size(), size - text.size());

  const RE2 routine(R"(^(\s|$|Traceback|WARNING|\S+ \S+ (INFO|WARN) ))", RE2::Latin1);
  std::vector<std::string> lines = split(text, '\n');
  std::erase_if(lines, [&](const std::string& line) { return RE2::PartialMatch(line, routine); });
  std::string report =
      "Spark stopped early; check --spark and --spark-conf, or give -v for its log";
  for (const std::string& line : std::span(lines).last(std::min(lines.size(), most_lines))) {
    report += message("\n  {}", line);
  }
  return failure("{}", Lines{report});
}

}  // namespace mrclean::spark
