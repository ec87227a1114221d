// Reads the marks of an export. A comment that only looks like one is passed over.
#include "formats/export_marks.hpp"

#include "credence/io/times.hpp"
#include "formats/lexer.hpp"
#include "text/numbers.hpp"

namespace credence {
namespace {

/// Takes `mark` and the digits after it off the front of `text`. Empty if they do not stand there.
std::string_view take_marked_number(std::string_view mark, std::string_view& text) {
  if (!text.starts_with(mark)) return {};
  text.remove_prefix(mark.size());
  const std::string_view number = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(number.size());
  return number;
}

std::optional<std::string> leading_string(std::string_view text) {
  try {
    Lexer lexer(text, 0, Lexer::Dialect::Scheme);
    if (lexer.peek() != Token::String) return std::nullopt;
    return std::string(lexer.take_string());
  } catch (const Fault&) {
    return std::nullopt;
  }
}

}  // namespace

void read_header_mark(std::string_view comment, std::size_t offset, const Document& document,
                      const Stretch& stretch, AtomeseScope& scope, Piece& piece) {
  std::string_view text = comment.substr(1, comment.find('\r') - 1);
  if (text.starts_with(k_mark)) {
    text.remove_prefix(k_mark.size());
    const std::optional<double> k = parse_number(text);
    if (!k || *k <= 0 || *k > limits::count) return;
    parse_only_in_order(stretch, piece);
    scope.k = k;
    if (*k != document.k) piece.warn(offset, note_on_k(text));
  } else if (const std::string_view number = take_marked_number(source_mark, text); !number.empty()) {
    const std::optional<std::string> name = leading_string(text);
    if (!name) return;
    parse_only_in_order(stretch, piece);
    scope.sources.insert_or_assign(std::string(number), *name);
    scope.k.reset();  // another export begins
  }
}

void apply_trailing_mark(std::string_view comment, const AtomeseScope& scope, Batch& batch,
                         std::size_t first_claim) {
  std::string_view text = comment.substr(1);
  const std::span<Batch::Claim> claims = std::span(batch.claims()).subspan(first_claim);
  if (text.starts_with(conclusion_mark)) {
    for (Batch::Claim& made : claims) made.role = Batch::Role::Concluded;
    return;
  }
  if (const std::size_t mark = text.find(time_mark); mark != std::string_view::npos) {
    const std::string_view written = text.substr(mark + time_mark.size());
    const Time time = parse_time(written.substr(0, written.find_last_not_of(" \t\r") + 1));
    for (Batch::Claim& made : claims) made.time = time;
  }
  // A line that was copied out of its export belongs to the file that holds it now.
  const auto source = scope.sources.find(take_marked_number(from_mark, text));
  if (source == scope.sources.end()) return;
  const std::uint32_t citation = batch.cite(source->second);
  const std::string_view cause = take_marked_number(cause_mark, text);
  for (Batch::Claim& made : claims) {
    made.citation = citation;
    if (made.cause != 0 && !cause.empty()) made.cause = parse_cause_number(cause);
  }
}

}  // namespace credence
