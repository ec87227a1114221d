// Frames records, and checks that a stream is whole.
#include "storage/stream.hpp"

#include <google/protobuf/io/coded_stream.h>
#include <zlib.h>

#include "credence.pb.h"
#include "credence/atomspace/parallel.hpp"
#include "storage/block_decoder.hpp"
#include "storage/block_encoder.hpp"
#include "storage/header.hpp"

namespace credence {
namespace {

constexpr std::size_t longest_length = 5;

std::uint32_t crc_after(std::uint32_t crc, std::string_view bytes) {
  return static_cast<std::uint32_t>(crc32_z(crc, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

std::string_view take_record(std::string_view& rest) {
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const std::uint8_t*>(rest.data()),
                                               static_cast<int>(std::min(rest.size(), longest_length)));
  std::uint32_t size = 0;
  if (!input.ReadVarint32(&size) || size > rest.size() - input.CurrentPosition())
    refuse_damaged("it ends too soon");
  const std::string_view record = rest.substr(input.CurrentPosition(), size);
  rest.remove_prefix(input.CurrentPosition() + record.size());
  return record;
}

Parsed parse_records(std::string_view bytes, const RunControl& control) {
  std::string_view rest = bytes;
  StoredSettings settings = decode_header(take_record(rest));
  std::vector<std::string_view> blocks;
  std::size_t before_last = 0;
  do {
    before_last = bytes.size() - rest.size();
    blocks.push_back(take_record(rest));
  } while (!rest.empty());
  schema::Record last;
  parse_record(blocks.back(), last);
  blocks.pop_back();
  if (!last.has_end()) refuse_damaged("it has no end record");
  if (last.end().has_crc32() && last.end().crc32() != crc_after(0, bytes.substr(0, before_last)))
    refuse_damaged("its checksum is wrong");

  BlockParser parser;
  std::vector<ParsedBlock> parsed_blocks(blocks.size());
  parallel_each(blocks.size(), 1, [&](std::size_t at) { parsed_blocks[at] = parser.parse(blocks[at]); });
  Parsed parsed = decode_blocks(parsed_blocks, control);
  parsed.settings = std::move(settings);
  return parsed;
}

}  // namespace

void write_stream(const AtomSpace& space, std::span<const ExportRow> rows, const ExportOptions& options,
                  const Sink& sink) {
  std::uint32_t crc = 0;
  const auto write = [&](std::string_view record) {
    std::array<std::uint8_t, longest_length> digits{};
    const std::uint8_t* end = google::protobuf::io::CodedOutputStream::WriteVarint32ToArray(
        static_cast<std::uint32_t>(record.size()), digits.data());
    const std::string_view length(reinterpret_cast<const char*>(digits.data()), end - digits.data());
    crc = crc_after(crc_after(crc, length), record);
    sink(length);
    sink(record);
  };
  write(encode_header(with_k(options.settings, space.k())));
  for (const std::string& record :
       encode_blocks(space, rows, options.derivations, Citations(holder_at(options.path))))
    write(record);
  schema::Record end;
  end.mutable_end()->set_crc32(crc);
  write(end.SerializeAsString());
}

StoredSettings settings_of_stream(std::string_view start) { return decode_header(take_record(start)); }

Parsed parse_stream(const Document& document) {
  return in_file(document.file, [&] { return parse_records(document.text, document.options.control); });
}

}  // namespace credence
