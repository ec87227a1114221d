// Picks the writer for a format.
#include "credence/io/export.hpp"

#include <fmt/format.h>

#include "credence/io/statement_writer.hpp"
#include "export/records.hpp"
#include "storage/database.hpp"
#include "storage/rows.hpp"
#include "storage/stream.hpp"

namespace credence {
namespace {

void write_text(const AtomSpace& space, std::span<const ExportRow> rows, const ExportOptions& options,
                const Sink& sink) {
  const StatementWriter writer(space, options.format, options.path);
  std::string header;
  writer.append_header(header);
  sink(header);
  const auto print = [&](std::string& out, const ExportRow& row) {
    if (row.concluded) return writer.append_conclusion(out, row.atom, row.statement.value);
    writer.append_statement(out, row.atom, row.statement, row.histogram);
  };
  print_rows(rows, print, sink);
}

void check_writable(Format format) {
  if (format != Format::Metta && format != Format::NTriples && format != Format::Turtle &&
      format != Format::Bif && format != Format::Obo && format != Format::RdfXml)
    return;
  throw Error(
      Error::Kind::Usage,
      fmt::format(
          ".{} files are only read; a base can be written as .pl, .scm, .tsv, .csv, .jsonl, .pb or .kb",
          extension_of(format)));
}

}  // namespace

void export_base(const AtomSpace& space, const ExportOptions& options, const Sink& sink) {
  check_writable(options.format);
  std::vector<ExportRow> rows = list_statements(space);
  if (options.conclusions) {
    const std::vector<ExportRow> conclusions = list_conclusions(space);
    rows.insert(rows.end(), conclusions.begin(), conclusions.end());
  }
  switch (options.format) {
    case Format::Tsv:
      return write_table(space, rows, '\t', options.path, sink);
    case Format::Csv:
      return write_table(space, rows, ',', options.path, sink);
    case Format::JsonLines:
      return write_json_lines(space, rows, options.path, sink);
    case Format::Protobuf:
      return write_stream(space, rows, options, sink);
    case Format::Store:
      return Database::write_image(space, std::move(rows), options, sink);
    default:
      return write_text(space, rows, options, sink);
  }
}

std::vector<std::string> export_losses(const AtomSpace& space, const ExportOptions& options) {
  check_writable(options.format);
  if (options.format == Format::Protobuf || options.format == Format::Store) return {};
  const bool table = options.format == Format::Tsv || options.format == Format::Csv;
  std::size_t sampled = 0;
  std::size_t other_shapes = 0;
  Histogram primary;
  Histogram instantaneous;
  for (std::size_t id = 1; id < space.id_limit(); ++id) {
    const auto atom = static_cast<AtomId>(id);
    if (options.conclusions && space.sampled_histograms(atom, primary, instantaneous)) ++sampled;
    if (table && space.has_statements(atom) && !is_triple(space, atom)) ++other_shapes;
  }

  std::vector<std::string> losses;
  const auto lose = [&](std::size_t count, std::string_view what) {
    if (count == 0) return;
    losses.push_back(fmt::format("a .{} file cannot hold {} ({} here); .kb and .pb can",
                                 extension_of(options.format), what, count));
  };
  lose(options.derivations.size(), "derivations");
  lose(sampled, "sampled histograms");
  lose(options.settings.size() - options.settings.count("k"), "settings");
  if (other_shapes != 0) {
    losses.push_back(
        fmt::format("head, relation and tail cannot hold rules, lone nodes or nested links ({} here); they "
                    "are kept as Atomese in the column 'atom'",
                    other_shapes));
  }
  return losses;
}

}  // namespace credence
