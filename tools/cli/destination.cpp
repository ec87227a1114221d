// Picks the format and the sink of a command's results.
#include "destination.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>

namespace credence::cli {
namespace {

constexpr std::size_t rows_on_a_terminal = 40;

/// Not through stdio, which takes a Ctrl-C at a full pipe for a failure.
void write_to_standard_output(std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(STDOUT_FILENO, text.data(), text.size());
    if (written < 0 && errno != EINTR)
      throw Error(Error::Kind::System,
                  fmt::format("cannot write to standard output: {}", std::strerror(errno)));
    text.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
  }
}

}  // namespace

Destination::Destination(const Invocation& invocation) {
  const auto offered = invocation.command->formats;
  const std::string path = invocation.value("output").value_or("-");
  const auto format = invocation.value("format");
  output_.format = format ? output_format_named(*format, offered) : output_format_of(path, offered);
  if (path == "-") {
    use_standard_output(invocation.settings);
  } else {
    output_.path = path;
    output_.sink = [&file = file_.emplace(path)](std::string_view text) { file.write(text); };
  }
}

Destination::Destination(OutputFormat format, const Options& options) : output_{.format = format} {
  use_standard_output(options);
}

void Destination::use_standard_output(const Options& options) {
  output_.sink = write_to_standard_output;
  std::error_code ignored;
  if (std::filesystem::is_regular_file("/dev/stdout", ignored)) output_.path = "/dev/stdout";
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0) return;
  output_.width = size.ws_col;
  output_.rows = options.limit ? 0 : rows_on_a_terminal;
}

void Destination::commit() {
  if (file_) file_->commit();
}

}  // namespace credence::cli
