#include "cli/console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "aesim/error.hpp"

namespace aesim::cli {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";

void to_stderr(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

[[noreturn]] void cannot_print() {
  throw Error(std::string("cannot write to standard output: ") + std::strerror(errno));
}

}  // namespace

void print(std::string_view text) {
  if (!text.empty() && std::fwrite(text.data(), text.size(), 1, stdout) != 1) cannot_print();
}

void flush_results() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) cannot_print();
}

void say(std::string_view line) {
  std::fflush(stdout);  // keeps the order where both go to one place
  to_stderr(std::string(line) + "\n");
}

bool use_color() {
  const char* no_color = std::getenv("NO_COLOR");
  return ::isatty(STDOUT_FILENO) != 0 && (no_color == nullptr || *no_color == '\0');
}

Progress::Progress(std::string what)
    : what_(std::move(what)), terminal_(::isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (drawn_) to_stderr(kEraseLine);
}

void Progress::show(std::uint64_t done, std::uint64_t total, std::string_view detail) {
  if (!terminal_ || total == 0) return;
  const auto now = std::chrono::steady_clock::now();
  if (now - last_ < std::chrono::milliseconds(100)) return;
  last_ = now;
  drawn_ = true;
  to_stderr(fmt::format("{}{} {}% {}", kEraseLine, what_, 100 * done / total, detail));
}

}  // namespace aesim::cli
