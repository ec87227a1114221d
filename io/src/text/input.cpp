// Reads, unpacks and decodes input.
#include "text/input.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <iconv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <system_error>

#include "credence/atomspace/error.hpp"
#include "credence/atomspace/limits.hpp"
#include "credence/atomspace/parallel.hpp"
#include "text/descriptor.hpp"
#include "text/file_start.hpp"

namespace credence {
namespace {

constexpr std::size_t step_bytes = std::size_t{1} << 20U;

void check_input_size(std::size_t size, const std::string& file) {
  if (size <= limits::input_bytes) return;
  throw Error(Error::Kind::Limit,
              fmt::format("the input is larger than {} GiB; split it", limits::input_bytes >> 30U), {file});
}

/// Copying from the page cache is a good part of a fast load, so the workers share it.
Buffer read_regular(int descriptor, std::size_t size, const std::string& file) {
  check_input_size(size, file);
  Buffer buffer;
  char* bytes = buffer.room(size).data();
  parallel_ranges(size, 8 * step_bytes, [&](std::size_t at, std::size_t end) {
    while (at < end) {
      const ssize_t got = pread(descriptor, bytes + at, end - at, static_cast<off_t>(at));
      if (got == 0) throw Error(Error::Kind::System, "the file shrank while it was being read", {file});
      if (got < 0 && errno != EINTR) throw_system_error("read", file);
      at += static_cast<std::size_t>(std::max<ssize_t>(got, 0));
    }
  });
  buffer.extend(size);
  return buffer;
}

Buffer read_stream(int descriptor, bool endless, const std::string& file) {
  for (Buffer buffer;;) {
    const ssize_t got = read(descriptor, buffer.room(step_bytes).data(), step_bytes);
    if (got == 0) return buffer;
    if (got < 0 && errno != EINTR) throw_system_error("read", file);
    if (endless) throw Error(Error::Kind::Input, "this is a device, not a knowledge file", {file});
    buffer.extend(static_cast<std::size_t>(std::max<ssize_t>(got, 0)));
    check_input_size(buffer.view().size(), file);
  }
}

bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1f\x8b"); }

Buffer gunzip(std::string_view packed, const std::string& file) {
  z_stream stream{};
  if (inflateInit2(&stream, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> closer(&stream, inflateEnd);
  Buffer buffer;
  for (std::string_view rest = packed;;) {
    const auto offered = static_cast<uInt>(std::min(rest.size(), step_bytes));
    stream.next_in = reinterpret_cast<const Bytef*>(rest.data());
    stream.avail_in = offered;
    stream.next_out = reinterpret_cast<Bytef*>(buffer.room(step_bytes).data());
    stream.avail_out = step_bytes;
    const int status = inflate(&stream, Z_NO_FLUSH);
    rest.remove_prefix(offered - stream.avail_in);
    buffer.extend(step_bytes - stream.avail_out);
    check_unpacked_size(packed.size() - rest.size(), buffer.view().size(), file);
    if (status == Z_STREAM_END) {
      // Another member may follow, or the zeros with which archivers pad a block.
      if (rest.find_first_not_of('\0') == std::string_view::npos) return buffer;
      inflateReset(&stream);
    } else if (status != Z_OK) {
      throw Error(Error::Kind::Input,
                  status == Z_BUF_ERROR ? "the gzip data is cut off" : "the gzip data is damaged", {file});
    }
  }
}

/// Two characters of ASCII, in either byte order.
bool is_unmarked_utf16(std::string_view bytes) {
  const auto zero = [&](std::size_t at) { return bytes[at] == '\0'; };
  return bytes.size() >= 4 && zero(0) != zero(1) && zero(0) == zero(2) && zero(1) == zero(3);
}

Buffer from_utf16(std::span<char> input, const std::string& file) {
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) throw_system_error("convert from UTF-16", file);
  const std::unique_ptr<void, decltype(&iconv_close)> closer(converter, iconv_close);
  Buffer buffer;
  const std::span<char> room = buffer.room(input.size() / 2 * 3);
  char* from = input.data();
  char* to = room.data();
  std::size_t unread = input.size();
  std::size_t unused = room.size();
  iconv(converter, &from, &unread, &to, &unused);
  if (unread != 0) {
    const auto line = static_cast<std::uint32_t>(std::count(room.data(), to, '\n') + 1);
    throw Error(Error::Kind::Input, "the UTF-16 text is damaged or cut off", {file, line});
  }
  buffer.extend(room.size() - unused);
  return buffer;
}

}  // namespace

Buffer& Buffer::operator=(Buffer&& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  std::swap(capacity_, other.capacity_);
  return *this;
}

Buffer::~Buffer() {
  if (data_ != nullptr) munmap(data_, capacity_);
}

std::span<char> Buffer::room(std::size_t size) {
  if (size_ + size > capacity_) {
    const std::size_t capacity = std::max(size_ + size, capacity_ + capacity_ / 4);
    void* data = data_ == nullptr
                     ? mmap(nullptr, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                     : mremap(data_, capacity_, capacity, MREMAP_MAYMOVE);
    if (data == MAP_FAILED) throw std::bad_alloc();
    if (capacity > 4 * step_bytes) madvise(data, capacity, MADV_HUGEPAGE);
    data_ = static_cast<char*>(data);
    capacity_ = capacity;
  }
  return {data_ + size_, capacity_ - size_};
}

bool is_stream(const std::string& path) {
  struct stat status {};
  return path == "-" ||
         (stat(path.c_str(), &status) == 0 && (!S_ISREG(status.st_mode) || status.st_nlink == 0));
}

Buffer read_input(const std::string& path) {
  const std::string file = shown_name(path);
  const Descriptor input(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!input.is_open() || fstat(input.number(), &status) != 0) throw_system_error("open", file);
  const bool whole_file = path != "-" && S_ISREG(status.st_mode) && status.st_size > 0;
  Buffer buffer =
      whole_file ? read_regular(input.number(), static_cast<std::size_t>(status.st_size), file)
                 : read_stream(input.number(), S_ISCHR(status.st_mode) && isatty(input.number()) == 0, file);
  return is_gzip(buffer.view()) ? gunzip(buffer.view(), file) : std::move(buffer);
}

Buffer read_plain_input(const std::string& path) {
  if (is_database_file(path)) throw Error(Error::Kind::Input, "this is a stored base, not text", {path});
  return read_input(path);
}

Buffer decode_text(Buffer input, const std::string& file) {
  if (is_utf16(input.view())) input = from_utf16(input.bytes(), file);
  if (is_unmarked_utf16(input.view())) {
    throw Error(Error::Kind::Input,
                "this looks like UTF-16 without a byte-order mark; save the file as UTF-8", {file, 1});
  }
  if (input.view().find('\n') == std::string_view::npos) {
    std::replace(input.bytes().begin(), input.bytes().end(), '\r', '\n');
  }
  return input;
}

void check_unpacked_size(std::size_t packed, std::size_t unpacked, const std::string& file) {
  check_input_size(unpacked, file);
  if (unpacked <= limits::unpacked_bytes + limits::unpacked_ratio * packed) return;
  throw Error(Error::Kind::Limit,
              fmt::format("the unpacked size passes the limit of {} MiB plus {} times the packed size",
                          limits::unpacked_bytes >> 20U, limits::unpacked_ratio),
              {file});
}

void throw_system_error(const std::string& action, const std::string& file) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(Error::Kind::System, fmt::format("cannot {}: {}", action, cause), {file});
}

}  // namespace credence
