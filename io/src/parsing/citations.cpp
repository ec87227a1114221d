// Writes and parses the names of cited sources.
#include "parsing/citations.hpp"

#include <fmt/format.h>

#include <charconv>
#include <optional>

#include "parsing/source_name.hpp"
#include "store/content_hash.hpp"

namespace credence {
namespace {

constexpr std::string_view tag_mark = "@@";
constexpr std::size_t id_digits = 16;
/// Version 1 names a file by the folder of the base, this, and the way from there.
constexpr std::string_view version_1_mark = "/./";

/// Takes `mark` and a hexadecimal number off the front of `text`, if they stand there.
std::optional<std::uint64_t> take_hash(std::string_view& text, std::string_view mark, std::size_t digits) {
  if (!text.starts_with(mark) || text.size() < mark.size() + digits) return std::nullopt;
  const char* end = text.data() + mark.size() + digits;
  std::uint64_t hash = 0;
  if (std::from_chars(end - digits, end, hash, 16).ptr != end) return std::nullopt;
  text.remove_prefix(mark.size() + digits);
  return hash;
}

struct TaggedName {
  std::string_view name;
  std::uint64_t id = 0;
  std::uint64_t place = 0;  ///< 0 unless it is a file, whose digest `id` then is
  std::string_view evidence_ids;
};

std::optional<TaggedName> split_tag(std::string_view written) {
  const std::size_t at = written.rfind(tag_mark);
  if (at == 0 || at == std::string_view::npos) return std::nullopt;
  std::string_view rest = written.substr(at);
  const auto id = take_hash(rest, tag_mark, id_digits);
  if (!id) return std::nullopt;
  const std::uint64_t place = take_hash(rest, "-", place_digits).value_or(0);
  if (!rest.empty() && (place == 0 || !rest.starts_with('#'))) return std::nullopt;
  return TaggedName{written.substr(0, at), *id, place, rest};
}

/// The "#4" that may end the name of a source.
std::string_view evidence_ids_in(std::string_view written) {
  if (const auto tagged = split_tag(written)) return tagged->evidence_ids;
  const std::size_t at = written.rfind(".metta#");
  if (at == std::string_view::npos || written.find(version_1_mark, at) != std::string_view::npos) return {};
  return written.substr(written.find('#', at));
}

/// An export of version 1 that went into a pipe holds plain absolute paths.
bool is_version_1_file(std::string_view written) {
  std::error_code ignored;
  return written.starts_with('/') && (written.find(version_1_mark) != std::string_view::npos ||
                                      std::filesystem::is_regular_file(written, ignored));
}

std::uint64_t id_within(std::uint64_t id, std::string_view evidence_ids) {
  return evidence_ids.empty() ? id : mix_hash(id, text_hash(evidence_ids));
}

}  // namespace

Citations::Citations(const std::string& holder) {
  std::error_code ignored;
  folder_ =
      holder.empty() ? std::filesystem::current_path(ignored) : std::filesystem::path(holder).parent_path();
}

std::string Citations::write_file(const FileVersion& file) const {
  return fmt::format("{}{}{:0{}x}-{:0{}x}", way_from(folder_, file.path), tag_mark, file.digest, id_digits,
                     file.place, place_digits);
}

std::string Citations::write_name(const Source& source) const {
  if (is_named_by_file(source))
    return write_file(*source.original) + source.name.substr(source.original->path.size());
  if (source.id == 0 && !split_tag(source.name) && !is_version_1_file(source.name)) return source.name;
  return fmt::format("{}{}{:0{}x}", source.name, tag_mark, source.id, id_digits);
}

std::string Citations::write_carrier(const Source& source) const {
  if (source.carrier_place == 0) return write_name({.name = source.carrier});
  return write_file({.path = source.carrier, .place = source.carrier_place});
}

std::string Citations::write_original(const Source& source) const {
  return source.original && !is_named_by_file(source) ? write_file(*source.original) : std::string();
}

Source Citations::read(std::string_view name, std::string_view original, const Source& carrier) {
  Source source = carrier;
  if (carrier.id != 0 && is_part_of(name, carrier.name)) {
    source.name = name;
    source.id = id_within(carrier.id, name.substr(carrier.name.size()));
    return source;
  }
  const std::string_view evidence_ids = evidence_ids_in(name);
  if (auto file = read_file(name.substr(0, name.size() - evidence_ids.size()))) {
    source.name = file->path + std::string(evidence_ids);
    source.id = id_within(file->digest != 0 ? file->digest : file->place, evidence_ids);
    source.original = std::move(file);
    return source;
  }
  const TaggedName tagged = split_tag(name).value_or(TaggedName{name});
  source.name = tagged.name;
  source.id = tagged.id;
  if (!original.empty()) source.original = read_file(original);
  return source;
}

Source Citations::read_carrier(std::string_view written) {
  const auto file = read_file(written);
  const std::string name(file ? file->path : split_tag(written).value_or(TaggedName{written}).name);
  return {.name = name, .carrier = name, .file = name, .carrier_place = file ? file->place : 0};
}

std::shared_ptr<const FileVersion> Citations::read_file(std::string_view written) {
  if (const auto known = files_.find(written); known != files_.end()) return known->second;
  FileVersion file;
  if (const auto tagged = split_tag(written)) {
    if (tagged->place == 0) return nullptr;
    file = {path_at(tagged->name, tagged->place), tagged->id, tagged->place};
  } else if (is_version_1_file(written)) {
    file.path = std::filesystem::path(written).lexically_normal();
    file.place = place_of(file.path);
    if (const std::size_t at = written.find(version_1_mark); at != std::string_view::npos)
      file.path = path_at(written.substr(at + version_1_mark.size()), file.place);
  } else {
    return nullptr;
  }
  return files_[std::string(written)] = std::make_shared<FileVersion>(std::move(file));
}

std::string Citations::path_at(std::string_view way, std::uint64_t place) const {
  if (!way.starts_with(unknown_folder)) return (folder_ / way).lexically_normal();
  // The place keeps two such files of one name apart.
  return fmt::format("{}{:0{}x}/{}", unknown_folder, place, place_digits, way.substr(unknown_folder.size()));
}

}  // namespace credence
