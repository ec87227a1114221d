#include "prolog/row_scanner.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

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

}  // namespace

/// From the end of a fact to that of the next, whose arguments it adds to the tokens. `limit` follows a line
/// end.
inline const char* RowScanner::scan_row(const char* at, const char* limit, std::string_view opening,
                                        std::size_t arity) {
  if (*at == '\r') ++at;
  if (*at++ != '\n' || at == limit) return nullptr;
  for (const char byte : opening) {
    if (*at++ != byte) return nullptr;
  }
  for (std::size_t left = arity; left-- > 0;) {
    while (*at == ' ') ++at;
    const char* end = *at == '\''            ? end_of_quoted(at)
                      : is_lower_letter(*at) ? end_of_name(at)
                                             : end_of_number(at);
    if (end == nullptr || *end != (left > 0 ? ',' : ')')) return nullptr;
    const std::uint64_t key = key_of_token(at, end - at, limit);
    __builtin_prefetch(&slots_[home_of(key)]);
    tokens_.push_back({{at, end}, key});
    at = end + 1;
  }
  return *at == '.' && (at[1] == '\n' || at[1] == '\r') ? at + 1 : nullptr;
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

std::size_t RowScanner::scan(std::string_view text, std::size_t at, std::size_t end, std::string_view opening,
                             Batch::Run& run) {
  // Whole lines only, so that no loop needs to look out for the end of the text.
  if (at >= end || (text[at] != '\n' && text[at] != '\r')) return at;
  const std::size_t last_line_end = text.rfind('\n', end - 1);
  if (last_line_end == std::string_view::npos || last_line_end <= at) return at;
  const char* const limit = text.data() + last_line_end + 1;
  if (!names_) names_ = std::make_shared<Batch>();
  run.names = names_;
  const char* done = text.data() + at;
  for (bool goes_on = true; goes_on;) {
    tokens_.clear();
    std::size_t whole = 0;
    while (whole < tokens_per_block) {
      const char* next = scan_row(done, limit, opening, run.arity);
      goes_on = next != nullptr;
      if (!goes_on) break;
      done = next;
      whole = tokens_.size();
    }
    for (const Token& token : std::span(tokens_).first(whole))
      run.cells.push_back(static_cast<AtomId>(node_of(token)));
  }
  run.cells.shrink_to_fit();
  return done - text.data();
}

}  // namespace credence::prolog
