// Picks the writer for a format.
#include "credence/atomspace/export.hpp"

#include <fmt/core.h>

#include "credence/atomspace/atomese.hpp"
#include "export/rows.hpp"

namespace credence {
namespace {

void write_atomese(const AtomSpace& space, std::span<const Row> rows, const Sink& sink) {
  const AtomeseWriter writer(space);
  std::string header;
  writer.append_header(header);
  sink(header);
  const auto print = [&](std::string& out, const Row& row) {
    if (row.concluded) return writer.append_conclusion(out, row.atom, row.statement.value);
    writer.append_statement(out, row.atom, row.statement, row.histogram);
  };
  print_rows(rows, print, sink);
}

}  // namespace

void export_base(const AtomSpace& space, const ExportOptions& options, const Sink& sink) {
  if (options.format != Format::Atomese) {
    throw Error(Error::Kind::Usage,
                fmt::format("a base cannot be written as .{}", extension_of(options.format)));
  }
  write_atomese(space, list_rows(space, options.conclusions), sink);
}

}  // namespace credence
