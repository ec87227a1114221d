// Decides between the old place of a source file and its place beside the file that cites it.
#include "load/anchors.hpp"

#include <algorithm>
#include <fstream>

#include "credence/io/reader.hpp"

namespace credence {
namespace {

constexpr std::string_view anchor = "/./";

bool is_there(const std::filesystem::path& file) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(file, ignored);
}

}  // namespace

bool have_same_bytes(const std::filesystem::path& first, const std::filesystem::path& second) {
  using Bytes = std::istreambuf_iterator<char>;
  std::ifstream left(first, std::ios::binary);
  std::ifstream right(second, std::ios::binary);
  return left && right && std::equal(Bytes(left), Bytes(), Bytes(right), Bytes());
}

std::string_view file_of_source(std::string_view name) {
  const std::size_t ids = name.rfind(".metta#");
  const bool has_ids = ids != std::string_view::npos && name.find(anchor, ids) == std::string_view::npos;
  return has_ids ? name.substr(0, name.find('#', ids)) : name;
}

std::string holder_at(const std::string& path) { return path.empty() ? path : source_name_of(path); }

std::string anchored(const std::string& name, const std::string& holder) {
  if (!name.starts_with('/') || !holder.starts_with('/')) return name;
  const std::filesystem::path folder = std::filesystem::path(holder).parent_path();
  const std::filesystem::path way = std::filesystem::path(name).lexically_relative(folder);
  if ((folder / way).lexically_normal().string() != name) return name;
  return (folder / "." / way).string();
}

std::string AnchorResolver::resolve(const std::string& written) {
  const std::size_t at = written.starts_with('/') ? written.find(anchor) : std::string::npos;
  if (at == std::string::npos) return written;
  const std::size_t end = file_of_source(written).size();
  const auto [known, fresh] = located_.try_emplace(written.substr(0, end));
  if (fresh) known->second = locate(written.substr(0, at + 1), known->first.substr(at + anchor.size()));
  return known->second + written.substr(end);
}

std::string AnchorResolver::locate(const std::filesystem::path& old_folder,
                                   const std::filesystem::path& way) const {
  const std::filesystem::path before = (old_folder / way).lexically_normal();
  const std::filesystem::path beside = (holder_.parent_path() / way).lexically_normal();
  if (!holder_.is_absolute() || beside == before || !is_there(beside)) return before.string();
  // A holder that left its source behind may have landed beside a stranger of the same name.
  const bool moved_alone =
      is_there(before) && !is_there(old_folder / holder_.filename()) && !have_same_bytes(before, beside);
  return moved_alone ? before.string() : source_name_of(beside.string());
}

}  // namespace credence
