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
  constexpr size_t usual_width = 80;
  winsize size{};
  const bool is_known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return is_known ? size.ws_col : usual_width;
}

bool is_in_background() {
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

// Replaces the terminal's current line.
void draw(const std::string& text) {
  constexpr std::string_view erase_to_line_end = "\033[K";
  std::fputs(fmt::format("\r{}{}", text, erase_to_line_end).c_str(), stderr);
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
  if (drawn_) draw("");
  drawn_ = false;
}

void ProgressBar::keep_drawing() {
  constexpr auto tick = std::chrono::milliseconds(100);
  constexpr auto delay = std::chrono::seconds(1);  // so that a short job shows no bar
  const auto start = Clock::now();
  auto phase_start = start;
  size_t phase = 0;
  std::unique_lock lock(mutex_);
  while (!wake_.wait_for(lock, tick, [&] { return stopped_; })) {
    const auto now = Clock::now();
    // A new phase began at some time since the last tick.
    if (phase != progress_.phase) phase_start = now - tick / 2;
    phase = progress_.phase;
    if (now - start < delay || is_in_background()) continue;
    const std::string text = line(phase, std::chrono::duration<double>(now - phase_start).count());
    draw(text.substr(0, terminal_width() - 1));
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
