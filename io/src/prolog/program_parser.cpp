// Parses a program in pieces, and then the files that it consults.
#include "prolog/program_parser.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "credence/atomspace/parallel.hpp"
#include "credence/io/byte_order_mark.hpp"
#include "load/citations.hpp"
#include "load/source_name.hpp"
#include "prolog/clause_reader.hpp"
#include "store/content_hash.hpp"
#include "text/input.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

/// Parses the text, and adds the paths of the files that it consults to `paths`.
Parsed parse_clauses(const Document& document, AtomeseScope& scope, std::vector<std::string>& paths) {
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
  for (const auto& [name, offset] : consulted) {
    const auto refuse = [&, at = offset](const std::string& message) {
      throw Error(Error::Kind::Input, message, document.locate(at));
    };
    if (document.path.empty()) refuse("only a file can consult another; load it by its name");
    const fs::path relative(name);
    if (relative.is_absolute() || std::count(relative.begin(), relative.end(), "..") != 0)
      refuse("consult reads only files in this file's folder or below it; load others by their names");
    std::string path = (fs::path(document.path).parent_path() / relative).string();
    std::error_code unreadable;
    if (!fs::is_regular_file(path, unreadable)) path += ".pl";
    if (!fs::is_regular_file(path, unreadable))
      refuse(fmt::format("there is no file {} to consult", quoted_for_message(name)));
    paths.push_back(std::move(path));
  }
  return parsed;
}

}  // namespace

Parsed parse_prolog(const Document& document, AtomeseScope& scope) {
  std::vector<std::string> paths;
  Parsed whole = parse_clauses(document, scope, paths);
  std::set<std::string> seen{document.source};
  for (std::size_t at = 0; at < paths.size() && !whole.stopped; ++at) {
    const std::string path = paths[at];
    const std::string source = source_name_of(path);
    if (!seen.insert(source).second) continue;
    Buffer text = read_input(path);
    const auto version =
        std::make_shared<FileVersion>(FileVersion{source, text_hash(text.view()), place_of(source)});
    text = decode_text(std::move(text), path);
    AtomeseScope own{scope.earlier};
    Parsed part = parse_clauses(
        {without_byte_order_mark(text.view()), path, source, document.options, document.k, path}, own, paths);
    // Its clauses are cited, so that they count once if the file is also loaded by itself.
    const std::string cited =
        Citations(document.source).write_name({.name = source, .id = version->digest, .original = version});
    for (Batch& batch : part.batches) {
      const std::uint32_t citation = batch.cite(cited, path);
      for (Batch::Claim& claim : batch.claims()) {
        if (claim.citation == 0) claim.citation = citation;
      }
    }
    whole.append(std::move(part));
  }
  return whole;
}

}  // namespace credence
