#include "cmd/session/progress_bar.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

namespace mrclean {
namespace {

using Clock = std::chrono::steady_clock;

size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string size_text(double bytes) {
  return bytes < 1e9 ? fmt::format("{:.0f} MB", bytes / 1e6)
                     : fmt::format("{:.1f} GB", bytes / 1e9);
}

}  // namespace

bool ProgressBar::has_terminal(bool output_is_standard, bool input_is_standard) {
  const char* terminal = std::getenv("TERM");
  if (isatty(STDERR_FILENO) == 0 || (terminal != nullptr && terminal == std::string_view("dumb"))) {
    return false;
  }
  // Whatever reads our pipe may well print to the same terminal.
  struct stat out {};
  const bool to_file =
      fstat(STDOUT_FILENO, &out) == 0 && !S_ISFIFO(out.st_mode) && isatty(STDOUT_FILENO) == 0;
  return (!output_is_standard || to_file) && !(input_is_standard && isatty(STDIN_FILENO) != 0);
}

ProgressBar::ProgressBar(const Progress& progress, size_t phases)
    : progress_(progress),
      phases_(phases),
      on_signal_([this] { erase(); }),
      thread_([this] { keep_drawing(); }) {}

ProgressBar::~ProgressBar() {
  erase();
  thread_.join();
}

void ProgressBar::erase() {
  const std::lock_guard lock(mutex_);
  stopped_ = true;
  wake_.notify_all();
  if (std::exchange(drawn_, false)) std::fputs("\r\033[K", stderr);
}

void ProgressBar::keep_drawing() {
  constexpr auto tick = std::chrono::milliseconds(100);
  constexpr auto patience = std::chrono::seconds(1);
  const auto start = Clock::now();
  auto phase_start = start;
  size_t phase = 0;
  std::unique_lock lock(mutex_);
  while (!wake_.wait_for(lock, tick, [&] { return stopped_; })) {
    const auto now = Clock::now();
    if (phase != progress_.phase) phase_start = now - tick / 2;
    phase = progress_.phase;
    const pid_t foreground = tcgetpgrp(STDERR_FILENO);
    if (now - start < patience || (foreground > 0 && foreground != getpgrp())) continue;
    const std::string text = line(phase, std::chrono::duration<double>(now - phase_start).count());
    std::fputs(fmt::format("\r{}\033[K", text.substr(0, terminal_width() - 1)).c_str(), stderr);
    drawn_ = true;
  }
}

std::string ProgressBar::line(size_t phase, double seconds) const {
  constexpr size_t bar_width = 24;
  const auto bytes = static_cast<double>(progress_.bytes);
  const double done = std::min(progress_.done.load(), 1.0);
  const std::string name =
      fmt::format("{}{}", phase == 0 ? "reading" : "merging",
                  phases_ > 1 ? fmt::format(" ({}/{})", phase + 1, phases_) : "");
  const std::string rate = size_text(bytes / seconds) + "/s";
  if (done <= 0) return fmt::format("{}  {}  {}", name, size_text(bytes), rate);
  const auto left = static_cast<uint64_t>(seconds * (1 - done) / done) + 1;
  return fmt::format("{}  [{:{}}] {:3.0f}%  {}  {}:{:02} left", name,
                     std::string(static_cast<size_t>(done * bar_width), '#'), bar_width, done * 100,
                     rate, left / 60, left % 60);
}

}  // namespace mrclean
