// Turns a path into bytes, and bytes into UTF-8 text.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace credence {

/// Bytes that grow without being copied, and cost nothing until they are written.
class Buffer {
 public:
  Buffer() = default;
  Buffer(Buffer&& other) noexcept { *this = std::move(other); }
  Buffer& operator=(Buffer&& other) noexcept;
  ~Buffer();

  [[nodiscard]] std::string_view view() const { return {data_, size_}; }
  [[nodiscard]] std::span<char> bytes() { return {data_, size_}; }
  /// At least `size` bytes after the end, to be filled and then claimed with `extend`.
  [[nodiscard]] std::span<char> room(std::size_t size);
  void extend(std::size_t size) { size_ += size; }

 private:
  char* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

inline constexpr std::string_view standard_input = "<stdin>";

/// A file as messages show it.
[[nodiscard]] inline std::string shown_name(const std::string& path) {
  return path == "-" ? std::string(standard_input) : path;
}

/// Whether the input has no lasting place, and gives other bytes each time: "-", a pipe, or a deleted file
/// such as a here-document.
[[nodiscard]] bool is_stream(const std::string& path);

/// All of a file, or of standard input for "-", unpacked if it is gzip.
[[nodiscard]] Buffer read_input(const std::string& path);

/// The same for a file that may be a stored base by mistake. That is refused, since only SQLite may open it.
[[nodiscard]] Buffer read_plain_input(const std::string& path);

[[nodiscard]] inline bool is_utf16(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

/// Converts UTF-16 that opens with a byte-order mark, and line ends that are a lone carriage return.
[[nodiscard]] Buffer decode_text(Buffer input, const std::string& file);

/// Refuses compressed input that has grown past the limit.
void check_unpacked_size(std::size_t packed, std::size_t unpacked, const std::string& file);

/// Throws the Error for the present `errno`: "cannot `action`: ...".
[[noreturn]] void throw_system_error(const std::string& action, const std::string& file);

}  // namespace credence
