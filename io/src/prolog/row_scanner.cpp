// Scans whole lines without looking out for the end of the text, and makes each distinct token a node once.
#include "prolog/row_scanner.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "credence/atomspace/prefetch.hpp"
#include "prolog/operators.hpp"
#include "store/content_hash.hpp"
#include "text/unicode.hpp"

namespace credence::prolog {
namespace {

/// Longer ones may pass a limit, of which the parser knows.
constexpr std::ptrdiff_t longest_numeral = 32;
constexpr std::ptrdiff_t longest_row_name = 4096;
constexpr std::size_t tokens_per_block = 64;

bool is_decimal_digit(char byte) { return static_cast<unsigned char>(byte - '0') < 10; }
bool is_lower_letter(char byte) { return static_cast<unsigned char>(byte - 'a') < 26; }
bool continues_name(char byte) {
  return is_lower_letter(static_cast<char>(byte | ' ')) || is_decimal_digit(byte) || byte == '_';
}

// A line end lies ahead of each of these, and stops it. They return null for what is not theirs.

const char* end_of_digits(const char* at) {
  if (!is_decimal_digit(*at)) return nullptr;
  while (is_decimal_digit(*++at)) continue;
  return at;
}

const char* end_of_number(const char* start) {
  const char* at = end_of_digits(*start == '-' ? start + 1 : start);
  if (at != nullptr && *at == '.') at = end_of_digits(at + 1);
  return at != nullptr && at - start <= longest_numeral ? at : nullptr;
}

const char* end_of_name(const char* start) {
  const char* at = start;
  while (continues_name(*++at)) continue;
  return at - start <= longest_row_name && find_operator({start, at}) == nullptr ? at : nullptr;
}

const char* end_of_quoted(const char* start) {
  const char* at = start + 1;
  char bits = 0;
  for (; *at != '\'' && *at != '\\' && static_cast<unsigned char>(*at) >= ' '; ++at) bits |= *at;
  const bool is_text = (bits & 0x80) == 0 || is_utf8({start, at});
  return *at == '\'' && at - start <= longest_row_name && is_text ? at + 1 : nullptr;
}

std::uint64_t key_of_token(const char* start, std::size_t size, const char* limit) {
  std::uint64_t key = 0;
  if (size > sizeof key) return text_hash({start, size});
  if (std::endian::native == std::endian::little && start + sizeof key <= limit) {
    std::memcpy(&key, start, sizeof key);
    return key & ~std::uint64_t{0} >> 8 * (sizeof key - size);
  }
  std::memcpy(&key, start, size);
  return key;
}

/// Notes where the next row of the run stands, counted from the claim that the run follows.
void place_row(FactRun& rows, std::uint32_t row, FactRun::Offset from_claim) {
  const FactRun::Offset offset{from_claim.lines - rows.first.line, from_claim.causes - rows.first.cause};
  if (rows.offsets.empty()) {
    if (offset.lines == row && offset.causes == row) return;
    for (std::uint32_t earlier = 0; earlier < row; ++earlier) rows.offsets.push_back({earlier, earlier});
  }
  rows.offsets.push_back(offset);
}

}  // namespace

inline RowScanner::Relation* RowScanner::relation_at(const char* at, Relation* likely) {
  const std::string_view opening = likely->example.opening;
  std::size_t size = 0;
  while (size < opening.size() && at[size] == opening[size]) ++size;
  if (size == opening.size()) return likely;
  while (continues_name(at[size])) ++size;
  auto found = relations_.find({at, size + 1});
  return found != relations_.end() ? &found.value() : nullptr;
}

/// Adds them to the tokens, and returns the end of the fact.
inline const char* RowScanner::scan_arguments(const char* at, std::size_t arity, std::size_t run) {
  for (std::size_t left = arity; left-- > 0;) {
    while (*at == ' ') ++at;
    const char* end = *at == '\''            ? end_of_quoted(at)
                      : is_lower_letter(*at) ? end_of_name(at)
                                             : end_of_number(at);
    if (end == nullptr || *end != (left > 0 ? ',' : ')')) return nullptr;
    const std::uint64_t key = key_of_token(at, end - at, limit_);
    prefetch_to_read(&slots_[home_of(key)]);
    tokens_.push_back({{at, end}, key, run});
    at = end + 1;
  }
  // A comment after it may be a mark, which the parser reads.
  const bool ends =
      *at == '.' && (at[1] == '\n' || at[1] == '\r' || (at[1] == ' ' && is_lower_letter(at[2])));
  return ends ? at + 1 : nullptr;
}

inline Batch::Ref RowScanner::node_of(const Token& token) {
  for (std::size_t place = home_of(token.key);; place = (place + 1) & (slots_.size() - 1)) {
    Slot& slot = slots_[place];
    if (slot.size == 0) return add_node(token, slot);
    if (slot.key == token.key && slot.size == token.text.size() &&
        (slot.size <= sizeof slot.key ||
         token.text == std::string_view(spellings_[index_of(slot.node)], slot.size)))
      return slot.node;
  }
}

Batch::Ref RowScanner::add_node(const Token& token, Slot& slot) {
  const std::string_view text = token.text;
  const Batch::Ref node = text[0] == '\''
                              ? names_->node(Type::Concept, text.substr(1, text.size() - 2))
                              : names_->node(is_lower_letter(text[0]) ? Type::Concept : Type::Number, text);
  if (text.size() > sizeof slot.key) {
    // Of two spellings of one node, only the first gets a slot.
    spellings_.resize(std::max(spellings_.size(), index_of(node) + 1));
    if (spellings_[index_of(node)] != nullptr) return node;
    spellings_[index_of(node)] = text.data();
  }
  slot = {token.key, static_cast<std::uint32_t>(text.size()), node};
  if (2 * ++used_ <= slots_.size()) return node;
  const UnfilledVector<Slot> old = std::exchange(slots_, UnfilledVector<Slot>(2 * slots_.size(), Slot{}));
  --shift_;
  for (const Slot& kept : old) {
    if (kept.size == 0) continue;
    std::size_t place = home_of(kept.key);
    while (slots_[place].size != 0) place = (place + 1) & (slots_.size() - 1);
    slots_[place] = kept;
  }
  return node;
}

void RowScanner::add_cells(std::vector<Batch::Run>& runs) {
  for (const Token& token : tokens_)
    runs[token.run].rows.cells.push_back(static_cast<AtomId>(node_of(token)));
  tokens_.clear();
}

void RowScanner::start(std::string_view text, std::size_t begin, std::size_t end) {
  relations_.clear();
  text_ = text.data();
  limit_ = text_ + begin + (text.substr(begin, end - begin).rfind('\n') + 1);
}

RowScanner::Scanned RowScanner::scan(std::size_t at, const Example& example, std::vector<Batch::Run>& runs) {
  if (text_ + at >= limit_) return {at};
  Relation* relation = &relations_.insert_or_assign(example.opening, Relation{example}).first.value();
  if (!names_) names_ = std::make_shared<Batch>();
  const std::size_t first_run = runs.size();
  const char* done = text_ + at;
  FactRun::Offset place;
  for (;;) {
    const char* start = done;
    std::uint32_t line = place.lines;
    for (; start != limit_ && (*start == '\n' || *start == '\r' || *start == ' '); ++start)
      line += *start == '\n';
    if (start == limit_ || (relation = relation_at(start, relation)) == nullptr) break;
    const auto& [opening, arity, claim] = relation->example;
    const bool has_run = relation->run > first_run;
    const std::size_t whole = tokens_.size();
    const char* next =
        scan_arguments(start + opening.size(), arity, has_run ? relation->run - 1 : runs.size());
    if (next == nullptr) {
      tokens_.resize(whole);
      break;
    }
    done = next;
    place = {line, place.causes + 1};
    if (!has_run) {
      runs.push_back({example.claim, claim, names_, {{.line = place.lines, .cause = place.causes}, arity}});
      relation->run = runs.size();
      relation->rows = 0;
    }
    place_row(runs[relation->run - 1].rows, relation->rows++, place);
    if (tokens_.size() >= tokens_per_block) add_cells(runs);
  }
  add_cells(runs);
  for (Batch::Run& run : std::span(runs).subspan(first_run)) {
    run.rows.cells.shrink_to_fit();
    run.rows.offsets.shrink_to_fit();
  }
  return {static_cast<std::size_t>(done - text_), place.lines};
}

}  // namespace credence::prolog
