// Parses a program in pieces, and then the files that it consults.
#include "load/program_parser.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <set>

#include "credence/atomspace/parallel.hpp"
#include "credence/io/byte_order_mark.hpp"
#include "load/dispatch.hpp"
#include "parsing/citations.hpp"
#include "parsing/source_name.hpp"
#include "prolog/clause_reader.hpp"
#include "store/content_hash.hpp"
#include "text/input.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

/// Parses the text, and adds the files that it consults or loads to `files`, each by its path.
Parsed parse_clauses(const Document& document, AtomeseScope& scope, std::vector<prolog::Consulted>& files) {
  namespace fs = std::filesystem;
  std::vector<prolog::Consulted> consulted;
  std::vector<prolog::RowScanner> rows(document.options.leaves_rows ? worker_count() : 0);
  Parsed parsed = parse_in_pieces(document, 0, [&](const Stretch& stretch) {
    Piece piece;
    prolog::ClauseReader(document, scope, stretch, piece, consulted,
                         rows.empty() ? nullptr : &rows[worker_index()])
        .run();
    return piece;
  });
  for (prolog::Consulted& file : consulted) {
    const std::string_view verb = file.options ? "load" : "consult";
    const auto refuse = [&](const std::string& message) {
      throw Error(Error::Kind::Input, message, document.locate(file.offset));
    };
    if (document.path.empty()) refuse(fmt::format("only a file can {} another; load it by its name", verb));
    const fs::path relative(file.name);
    if (relative.is_absolute() || std::count(relative.begin(), relative.end(), "..") != 0)
      refuse(fmt::format("{} reads only files in this file's folder or below it; load others by their names",
                         verb));
    std::string path = (fs::path(document.path).parent_path() / relative).string();
    std::error_code unreadable;
    if (!fs::is_regular_file(path, unreadable)) path += ".pl";
    if (!fs::is_regular_file(path, unreadable))
      refuse(fmt::format("there is no file {} to {}", quoted_for_message(file.name), verb));
    file.name = std::move(path);
    files.push_back(std::move(file));
  }
  return parsed;
}

/// Its claims are cited, so that they count once if the file is also loaded by itself.
Parsed parse_other_file(const prolog::Consulted& file, const Document& program, const AtomeseScope& scope,
                        std::vector<prolog::Consulted>& files, std::set<std::string>& programs) {
  const std::string& path = file.name;
  const std::string source = source_name_of(path);
  if (programs.contains(source)) return {};
  Buffer text = read_plain_input(path);
  const auto version =
      std::make_shared<FileVersion>(FileVersion{source, text_hash(text.view()), place_of(source)});
  text = decode_text(std::move(text), path);
  const Document document{without_byte_order_mark(text.view()),           path,      source,
                          file.options ? *file.options : program.options, program.k, path};
  const Format format = file.options ? format_of_text(path, document) : Format::Prolog;
  if (format == Format::Store || format == Format::Protobuf)
    throw Error(Error::Kind::Input, "a program cannot load a stored base; name it beside the program",
                {path});
  if (format == Format::Prolog) programs.insert(source);
  AtomeseScope own{scope.earlier};
  Parsed part =
      format == Format::Prolog ? parse_clauses(document, own, files) : parse_document(document, format, own);
  const std::string cited =
      Citations(program.source).write_name({.name = source, .id = version->digest, .original = version});
  for (Batch& batch : part.batches) {
    const std::uint32_t citation = batch.cite(cited, path);
    for (Batch::Claim& claim : batch.claims()) {
      if (claim.citation == 0) claim.citation = citation;
    }
  }
  // Those that only the directive maps are no flags, and were checked with its file.
  std::erase_if(part.mapped_relations, [&](const std::string& relation) {
    return !program.options.relation_types.contains(relation);
  });
  return part;
}

}  // namespace

Parsed parse_prolog(const Document& document, AtomeseScope& scope) {
  std::vector<prolog::Consulted> files;
  Parsed whole = parse_clauses(document, scope, files);
  // A table may be loaded again by another directive, with other options. A program is read once.
  std::set<std::string> programs{document.source};
  for (std::size_t at = 0; at < files.size() && !whole.stopped; ++at) {
    const prolog::Consulted file = files[at];
    whole.append(parse_other_file(file, document, scope, files, programs));
  }
  return whole;
}

}  // namespace credence
